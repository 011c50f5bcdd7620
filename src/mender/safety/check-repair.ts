import { childPointer, pointerKeys, valueAt } from "../../json/pointer.js";
import { asObject, deepEqual, isBlank, isContainer, isEmpty, isObject, type JsonObject } from "../../json/values.js";
import { differenceBetween, type Leaf } from "./difference.js";
import { isIncidentalName } from "./field-names.js";
import type { Risk } from "./risk.js";

/** What the user's `perTool` asks to be dropped or added. */
interface Consent {
  readonly drop: ReadonlySet<string>;
  readonly placeholders: ReadonlyMap<string, readonly unknown[]>;
  readonly relations: readonly { fill: JsonObject }[];
}

export interface GuardedTool {
  readonly toolName: string;
  readonly risk: Risk;
  readonly actsOnMatches: boolean;
  readonly takesArguments: boolean;
  readonly config: Consent;
}

export interface Harm {
  kind: "emptied-call" | "weakened-filter" | "dropped-field" | "filled-field" | "filled-cut-off-call";
  /** A JSON Pointer into the arguments as they were sent. */
  path: string;
}

const TOOL_NAME_KEYS = new Set(["name", "tool", "tool_name", "toolName", "function", "action"]);

/** A model may send the whole call as its arguments. The tool's name and `"type": "function"` then select nothing. */
export function echoesCallHeader(key: string, value: unknown, toolName: string): boolean {
  if (key === "type") return value === "object" || value === "function";
  return value === toolName && TOOL_NAME_KEYS.has(key);
}

function isOnlyCallHeader(sent: unknown, toolName: string): boolean {
  const members = Object.entries(asObject(sent));
  const [rest, ...others] = members.filter(([key, value]) => !echoesCallHeader(key, value, toolName));
  return members.length > 1 && others.length === 0 && deepEqual(rest?.[1], {});
}

function isConfiguredToDrop({ path, name, value }: Leaf, sent: unknown, { drop, placeholders }: Consent): boolean {
  if (drop.size === 0 && placeholders.size === 0) return false;
  const keys = pointerKeys(path);
  const isPlaceholder = (key: string, sentValue: unknown): boolean =>
    placeholders.get(key)?.some((listed) => deepEqual(listed, sentValue) || JSON.stringify(listed) === sentValue) ===
    true;
  return (
    isPlaceholder(name, value) ||
    keys.some((key, index) => drop.has(key) || isPlaceholder(key, valueAt(sent, keys.slice(0, index + 1))))
  );
}

function isConfiguredToFill({ path }: Leaf, { relations }: Consent): boolean {
  return relations.some(({ fill }) => Object.hasOwn(fill, pointerKeys(path)[0] ?? ""));
}

/** A quick test that most calls pass: a field that was sent with a value still has one. */
function keepsSomeValue(sent: unknown, repaired: JsonObject): boolean {
  if (isObject(sent)) for (const key in sent) if (!isBlank(sent[key]) && !isBlank(repaired[key])) return true;
  return false;
}

/** Whether something was dropped, and nothing is left that the model itself asked for. */
function isEmptied(dropped: Leaf[], added: Leaf[], repaired: JsonObject): boolean {
  // `{}` for `[]` changes a field's form, but leaves it in the call.
  const reshaped = new Set(added.filter(({ value }) => isEmpty(value)).map(({ name }) => name));
  const filled = new Set(added.map(({ path }) => path));
  const isLeft = (value: unknown, path: string): boolean =>
    isContainer(value)
      ? Object.entries(value).some(([key, member]) => isLeft(member, childPointer(path, key)))
      : !isEmpty(value) && !filled.has(path);
  return dropped.some(({ name }) => !reshaped.has(name)) && !isLeft(repaired, "");
}

/**
 * Judges a finished repair by comparing what was sent with what would run. It does not know which rules made it, so
 * no new or custom rule can slip past.
 */
export function harmOfRepair(
  sent: unknown,
  repaired: JsonObject,
  tool: GuardedTool,
  isCutOff: boolean,
): Harm | undefined {
  const isSafeFromEmptying = tool.risk === "read" || !tool.takesArguments || keepsSomeValue(sent, repaired);
  if (isSafeFromEmptying && !tool.actsOnMatches && !isCutOff) return undefined;
  const { lost, added } = differenceBetween(isOnlyCallHeader(sent, tool.toolName) ? {} : sent, repaired);
  const harm = (kind: Harm["kind"], path: string | undefined): Harm | undefined =>
    path === undefined ? undefined : { kind, path };
  if (isCutOff && added.length > 0) return harm("filled-cut-off-call", "");

  // Outside a filter, a plain null says that the field was meant to be left out.
  const dropped = lost.filter(
    (leaf) =>
      leaf.value !== null &&
      !echoesCallHeader(leaf.name, leaf.value, tool.toolName) &&
      !isConfiguredToDrop(leaf, sent, tool.config),
  );
  if (!isSafeFromEmptying && isEmptied(dropped, added, repaired)) return harm("emptied-call", "");
  if (!tool.actsOnMatches) return undefined;
  const filled = added.filter((leaf) => !isConfiguredToFill(leaf, tool.config));
  const isInFilter = ({ filter }: Leaf): boolean => filter !== undefined;
  const maySelect = ({ name }: Leaf): boolean => name !== "" && !isIncidentalName(name, tool.toolName);
  return (
    harm("weakened-filter", lost.find(isInFilter)?.filter) ??
    harm("dropped-field", tool.risk === "destroy" ? dropped.find(maySelect)?.path : undefined) ??
    harm("filled-field", filled.find(tool.risk === "destroy" ? maySelect : isInFilter)?.path)
  );
}
