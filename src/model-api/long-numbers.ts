import { parseTree } from "jsonc-parser";
import type { WireCall } from "../history/types.js";
import { isObject, tryParseJson } from "../json/values.js";
import { rewriteJson } from "../syntax/rewrite.js";

// Parsing rounds a long id, and its neighbours to the same value. So its digits travel with its call, as text.

const LONG_NUMBER = /\d{16}/;

/** Gives calls whose arguments are objects their text instead, if it has a long number. `sources` is their JSON. */
export function restoreDigits(calls: readonly WireCall[], sources: readonly string[]): void {
  const withObjects = calls.filter((call) => isObject(call.arguments));
  const telling = withObjects.length > 0 ? sources.filter((source) => LONG_NUMBER.test(source)) : [];
  if (telling.length === 0) return;
  const list = rewriteJson(
    `[${telling}]`,
    withObjects.map((call) => call.arguments),
  );
  for (const [index, { offset, length }] of (parseTree(list)?.children ?? []).entries()) {
    const text = list.slice(offset, offset + length);
    if (LONG_NUMBER.test(text)) (withObjects[index] as WireCall).arguments = text;
  }
}

/** The arguments that hold long numbers, in order, for `rewriteJson` to take their digits from. */
export function longNumberTexts(calls: readonly WireCall[]): string[] {
  return calls.flatMap(({ arguments: args }) =>
    typeof args === "string" && LONG_NUMBER.test(args) && isObject(tryParseJson(args)) ? args : [],
  );
}

export function keepsLongNumbers(sent: string, repaired: string): boolean {
  const kept = new Set(repaired.match(/\d{16,}/g));
  return (sent.match(/\d{16,}/g) ?? []).every((digits) => kept.has(digits));
}
