import { anyToken, FRAMES, GEMMA_QUOTES } from "../../syntax/template-tokens.js";
import type { Cursor } from "../reading/cursor.js";
import { BARE_KEY, BrokenCall, NAME, sticky } from "../reading/cursor.js";
import type { Notation } from "../reading/literals.js";
import { readMembers } from "../reading/literals.js";
import type { LeakFormat } from "../types.js";

const QUOTE = anyToken(GEMMA_QUOTES);
const HEADER = sticky(`(call:)?(${NAME})([{(])`);
const OPENING_QUOTE = sticky(QUOTE);
/** A value that has lost its opening quote. It cannot run into the next key, or hold a bracket. */
const UNOPENED = sticky(String.raw`([^<>{}[\]"',:\n]{1,400})${QUOTE}(?=\s*[,}\]])`);
/** The last value, when it has lost its closing quote. */
const UNCLOSED = sticky(String.raw`([^<>{}\n]{1,400})(?=\}${anyToken(FRAMES.gemma.closers)})`);
const CLOSING_QUOTES = new Map<string, RegExp>(
  GEMMA_QUOTES.map((quote) => [quote, new RegExp(anyToken([quote]), "g")]),
);
const PLAIN_STOPS: Record<string, RegExp> = { '"': /["\\]/g, "'": /['\\]/g };

function readQuoted(cursor: Cursor, closingQuote: RegExp): string {
  const isUnclosed = cursor.next() === cursor.at && cursor.isWithout(closingQuote);
  const text = isUnclosed ? cursor.peek(UNCLOSED)?.[1] : undefined;
  if (text === undefined || /,\s*[\w-]+:/.test(text)) return cursor.until(closingQuote);
  cursor.take(UNCLOSED);
  return text;
}

function readString(cursor: Cursor): string | undefined {
  const closingQuote = CLOSING_QUOTES.get(cursor.take(OPENING_QUOTE)?.[0] ?? "");
  if (closingQuote) return readQuoted(cursor, closingQuote);
  const stop = PLAIN_STOPS[cursor.take(/["']/y)?.[0] ?? ""];
  if (!stop) return cursor.take(UNOPENED)?.[1];
  const text = cursor.until(stop);
  // Gemma escapes nothing, so between plain quotes a backslash has two readings.
  if (cursor.text[cursor.at - 1] === "\\") throw new BrokenCall("a backslash has no single meaning");
  return text;
}

const GEMMA: Notation = { readString, bareKey: sticky(String.raw`(${BARE_KEY})\s{0,8}[:=]`), takesBareWords: true };

/** `<|tool_call>call:f{k:<|"|>v<|"|>}<tool_call|>` */
export const gemmaFormat: LeakFormat = {
  name: "gemma",
  starts: ["call:"],
  read(cursor, frame) {
    const [, prefix, name, opener = ""] = cursor.take(HEADER) ?? [];
    // `f(k="v")` is Python's form, and `f{"k": "v"}` Mistral's.
    const isOwn =
      prefix ||
      FRAMES.gemma.openers.some((own) => own === frame) ||
      (frame === undefined && opener === "{" && !cursor.peek(/["}]/y));
    if (name === undefined || !isOwn) return undefined;
    cursor.name = name;
    return [{ name, arguments: JSON.stringify(readMembers(cursor, opener, GEMMA)) }];
  },
};
