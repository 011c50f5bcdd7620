import { deepEqual, isContainer, isEmpty, isObject } from "../../../json/values.js";
import { Kind, kindOf } from "../../../schema/kinds.js";
import type { Shape } from "../../../schema/shape.js";
import { alternatives } from "../../../schema/shapes-within.js";
import { startsLikeContainer } from "../../../syntax/argument-text.js";
import { holdsCallMarkup, trimTokens, unquoted } from "../../../syntax/strip-markup.js";
import { wordsOf } from "../../../text/words.js";
import type { Rule, Site } from "../types.js";
import { listedMatches } from "./match-enum.js";
import { isNullWord } from "./read-null-word.js";
import { mayBeList } from "./split-list.js";

/** `[draft] Plan` and `[slug]/page.tsx` start with a bracket and are plain text. */
const BRACKETED_LABEL = /^\[[\w .-]+\][ /.]\S/;
/** `<item>a</item>` and `"a" "b"` spell a list in another notation. */
const OTHER_NOTATION = /^(?:<([\w-]+)>.*<\/\1>$|"[^"]*" +"|'[^']*' +')/s;
const COMMAND_LINE_WORDS = new Set(["args", "argv", "arguments", "command", "cmd", "flags"]);
/** Ways to say that there is no item. */
const NO_ITEM =
  /^[(<[]?(?:n\/a|n\.a\.|none|null|nil|nothing|nobody|no one|empty|unknown|tbd|not (?:applicable|specified|provided|available)|[-–—]+)[)>\]]?$/i;
/** An address, a path, a file's name or an id, but not the time that follows a date. */
const WHOLE_TOKEN = /^(?!\d+:\d\d).*?(?:[@/#\d]|\w\.\w)/;
const BETWEEN_TOKENS = /(?:\s+(?:and|or|[&+]))?[\s|]+/;

/** Whether the text is several addresses, paths or ids with only spaces, bars or "and" between them. */
function mayBeSpacedList(text: string): boolean {
  const parts = text.trim().replace(/\s+/g, " ").split(BETWEEN_TOKENS);
  const hasTwoMailboxes = text.split(/\w@[a-z]/i, 3).length > 2;
  return hasTwoMailboxes || (parts.length > 1 && parts.every((part) => WHOLE_TOKEN.test(part)));
}

function mayBeOneItem(text: string, { shape, name }: Site): boolean {
  const item = shape.item(0);
  if (listedMatches(item, text).length > 0) return true;
  const bare = unquoted(text) ?? text;
  if ((startsLikeContainer(bare) && !BRACKETED_LABEL.test(bare)) || isNullWord(text) || bare.trim() === "")
    return false;
  if (NO_ITEM.test(bare.trim()) || mayBeSpacedList(text)) return false;
  if (OTHER_NOTATION.test(text.trim()) || trimTokens(text) !== text || holdsCallMarkup(text)) return false;
  if (/\s/.test(text) && COMMAND_LINE_WORDS.has(wordsOf(name).at(-1) ?? "")) return false;
  return !mayBeList(text, item);
}

/** Whether the value is of a type that the field takes, and fails only by a limit, which a list around it would evade. */
function breaksOnlyALimit({ value, whole }: Site): boolean {
  const isSameType = (shape: Shape): boolean => shape.admits(kindOf(value)) && shape.listedValues.length === 0;
  return !isContainer(value) && alternatives(whole).some(isSameType);
}

export const wrapInList: Rule = {
  name: "wrap-in-list",
  description: "Puts a single value into the array that is wanted.",
  kinds: Kind.any & ~Kind.null,
  advice: "send an array, even for one value",
  forAuthors: ["send one value for %", "accept one value as well as a list"],
  propose(site) {
    const { value, shape } = site;
    if (
      !shape.admits(Kind.array) ||
      site.wrapped ||
      isEmpty(value) ||
      deepEqual(value, { item: "" }) ||
      breaksOnlyALimit(site)
    )
      return undefined;
    if (typeof value === "string" && !mayBeOneItem(value, site)) return undefined;
    // Numbered keys are a list that `read-indexed-list` could not read, not an item.
    if (isObject(value) && Object.keys(value).every((key) => /^\d+$/.test(key))) return undefined;
    // `[1, 2]` is one row only where rows are spelled out as lists.
    if (Array.isArray(value) && (shape.item(0).kinds & ~Kind.null) !== Kind.array) return undefined;
    // Rows sent as text are not the cells of one row.
    if (Array.isArray(value) && value.every((item) => typeof item === "string" && /^\s*\[/.test(item)))
      return undefined;
    return { value: [value], wraps: true };
  },
};
