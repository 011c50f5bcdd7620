import { addTo } from "../../json/lists.js";
import { childPointer } from "../../json/pointer.js";
import { deepEqual, isContainer, isEmpty, isObject, type JsonObject, tryParseJson } from "../../json/values.js";
import { readContainerText, startsLikeContainer } from "../../syntax/argument-text.js";
import { foldKey } from "../../syntax/key-spelling.js";
import { Unreadable } from "../../syntax/readings.js";
import { withoutClosers, withoutTokens } from "../../syntax/strip-markup.js";
import { isConditionGroupName, isFilterName, LONGEST_NAME } from "./field-names.js";

const MAX_TEXT_DEPTH = 32;
const MARKDOWN_LINK = /\[([^[\]]+)\]\([^()]+\)/g;

interface Position {
  /** A JSON Pointer. */
  path: string;
  /** The nearest field's name; for an item, that of its list. */
  name: string;
  /** That name in the form that all its spellings share. */
  folded: string;
  /** The position of the container that this is in. */
  parent: Position | undefined;
  /** The lists and the encodings as text between that field and here. */
  nesting: string;
  /** The pointer of the outermost filter that this is, or is in. */
  filter: string | undefined;
}

/** A scalar or an empty container. */
export interface Leaf extends Position {
  value: unknown;
}

export interface Difference {
  /** Sent, and gone or changed from one kind of nothing to another. */
  lost: Leaf[];
  /** Never sent. */
  added: Leaf[];
}

const ROOT: Position = { path: "", name: "", folded: "", parent: undefined, nesting: "", filter: undefined };

function childOf(parent: Position, key: string): Position {
  const path = childPointer(parent.path, key);
  let { name, folded, nesting, filter } = parent;
  // A key such as `where.ids[0]` takes several steps at once.
  for (const step of key.split(/[.[\]]+/).filter(Boolean)) {
    if (/^\d+$/.test(step)) {
      nesting += "[]";
      continue;
    }
    if (filter === undefined && isConditionGroupName(name)) filter = parent.path || path;
    name = step.slice(0, LONGEST_NAME);
    [folded, nesting] = [foldKey(name), ""];
    if (filter === undefined && isFilterName(name)) filter = path;
  }
  return { path, name, folded, parent, nesting, filter };
}

function leafAt({ path, name, folded, parent, nesting, filter }: Position, value: unknown): Leaf {
  const isEmptyGroup = filter === undefined && isContainer(value) && isConditionGroupName(name);
  return { path, name, folded, parent, nesting, filter: isEmptyGroup ? path : filter, value };
}

/** The array or object that a string spells. */
function spelledContainer(value: unknown, { name }: Position): unknown {
  if (typeof value !== "string" || !startsLikeContainer(value)) return undefined;
  const reading = readContainerText(withoutClosers(value, name), MAX_TEXT_DEPTH);
  return reading instanceof Unreadable ? undefined : reading.value;
}

function collectLeaves(value: unknown, at: Position, leaves: Leaf[]): void {
  if (value === undefined) return;
  const spelled = spelledContainer(value, at);
  if (spelled) collectLeaves(spelled, { ...at, nesting: `${at.nesting}""` }, leaves);
  else if (!isContainer(value) || Object.keys(value).length === 0) leaves.push(leafAt(at, value));
  else for (const [key, member] of Object.entries(value)) collectLeaves(member, childOf(at, key), leaves);
}

const isValued = (value: unknown): boolean => !isContainer(value) && !isEmpty(value);

/** Goes down both values as far as they have the same form, and collects the leaves of whatever differs. */
function collectChanges(sent: unknown, repaired: unknown, at: Position, into: Difference): void {
  if (isValued(sent) && isValued(repaired) && !spelledContainer(sent, at)) return;
  const isSameForm = Array.isArray(sent)
    ? Array.isArray(repaired) && sent.length === repaired.length
    : isObject(sent) && isObject(repaired);
  if (!isSameForm) {
    collectLeaves(sent, at, into.lost);
    collectLeaves(repaired, at, into.added);
    return;
  }
  const [before, after] = [sent as JsonObject, repaired as JsonObject];
  for (const key of Object.keys(before)) {
    const arrived = Object.hasOwn(after, key) ? after[key] : undefined;
    if (before[key] !== arrived) collectChanges(before[key], arrived, childOf(at, key), into);
  }
  for (const key of Object.keys(after))
    if (!Object.hasOwn(before, key)) collectLeaves(after[key], childOf(at, key), into.added);
}

/** `[]`, `{}`, `[{}]`, `"{}"`, `""` and `[""]` all differ: to a tool, one may mean nothing and another everything. */
function formOf({ value, nesting }: Leaf): string {
  if (isValued(value)) return "value";
  return JSON.stringify(value) + (isContainer(value) ? nesting : nesting.replaceAll('""', ""));
}

const byName = (leaf: Leaf): string => `${leaf.folded} ${formOf(leaf)}`;

/** The word `"null"` is not null, nor `"''"` the empty string: the second of each may switch a filter off. */
function byValue(leaf: Leaf): string | undefined {
  // Text that spells an empty container is a value too, such as the `{}` that an edit replaces.
  if (!isValued(leaf.value)) return isContainer(leaf.value) && !leaf.nesting.includes('""') ? undefined : formOf(leaf);
  // A value may be renamed and lose its markup in one repair.
  const text = withoutTokens(String(leaf.value)).replace(MARKDOWN_LINK, "$1").toLowerCase();
  return `value ${text.replace(/[\s"'`_-]/g, "")}`;
}

/** A condition that has left its filter no longer limits anything. A whole filter may be renamed, as `query` to `q`. */
function hasLeftFilter(sent: Leaf, arrived: Leaf): boolean {
  return sent.filter !== undefined && arrived.filter === undefined && !isFilterName(sent.name);
}

/** Strikes out the leaves that have only moved, which have the same key on both sides. */
function withoutMoved({ lost, added }: Difference, keyOf: (leaf: Leaf) => string | undefined): Difference {
  if (lost.length === 0 || added.length === 0) return { lost, added };
  const arrivals = new Map<string | undefined, Leaf[]>();
  for (const leaf of added.toReversed()) addTo(arrivals, keyOf(leaf), leaf);
  const stillLost = lost.filter((leaf) => {
    const key = keyOf(leaf);
    const arrived = key === undefined ? undefined : arrivals.get(key)?.pop();
    return !arrived || hasLeftFilter(leaf, arrived);
  });
  return { lost: stillLost, added: [...arrivals.values()].flat() };
}

const lettersAndDigits = (value: unknown): string =>
  String(value)
    .toLowerCase()
    .replace(/[^\p{L}\d]/gu, "");

/** Counts a list that was split from one string as one value, so that its further items cannot stand in for lost ones. */
function withSplitListsJoined({ lost, added }: Difference): Difference {
  const lists = new Map<Position | undefined, Leaf[]>();
  for (const leaf of added) if (leaf.nesting !== "" && isValued(leaf.value)) addTo(lists, leaf.parent, leaf);
  if (lists.size === 0) return { lost, added };
  const texts = new Set(lost.flatMap(({ value }) => (typeof value === "string" ? lettersAndDigits(value) : [])));
  const wasSplit = (items: Leaf[]): boolean => texts.has(lettersAndDigits(items.map(({ value }) => value)));
  const further = new Set([...lists.values()].filter(wasSplit).flatMap((items) => items.slice(1)));
  return { lost, added: added.filter((leaf) => !further.has(leaf)) };
}

/** A quick test that most repairs pass: each value but null is still in its place, at most retyped, parsed or wrapped. */
export function keepsEveryValue(sent: unknown, repaired: unknown): boolean {
  if (sent === repaired || sent === null) return true;
  if (isContainer(sent)) {
    if (!isContainer(repaired) || Array.isArray(sent) !== Array.isArray(repaired)) return false;
    const [before, after] = [sent as JsonObject, repaired as JsonObject];
    return Object.keys(before).every((key) =>
      keepsEveryValue(before[key], Object.hasOwn(after, key) ? after[key] : undefined),
    );
  }
  if (typeof sent === "string" && startsLikeContainer(sent))
    return isContainer(repaired) && deepEqual(tryParseJson(sent), repaired);
  return isValued(sent) && (isValued(repaired) || (Array.isArray(repaired) && repaired[0] === sent));
}

/** What a repair has taken out of a call and put into it, whatever it has retyped, renamed, wrapped or unwrapped. */
export function differenceBetween(sent: unknown, repaired: unknown): Difference {
  const changed: Difference = { lost: [], added: [] };
  collectChanges(sent, repaired, ROOT, changed);
  const containers = new Set([ROOT]);
  for (const { parent } of changed.lost)
    for (let above = parent; above && !containers.has(above); above = above.parent) containers.add(above);
  const namesOnTheWay = new Set([...containers].map(({ folded }) => folded));
  const { lost, added } = withoutMoved(withoutMoved(withSplitListsJoined(changed), byName), byValue);
  // An object whose members were all left out is not new.
  return { lost, added: added.filter(({ folded, value }) => isValued(value) || !namesOnTheWay.has(folded)) };
}
