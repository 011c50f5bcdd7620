import { deepEqual, has, isContainer, isObject } from "../../json/values.js";
import { outline } from "../../mender/snapshot.js";
import { parsedArguments } from "../../pipeline/argument-text.js";

type Pair = [before: unknown, after: unknown];

const MAX_CHANGES = 10;
const MAX_NEIGHBOURS = 8;
const SHORT_TEXT = 200;

/** Two long texts, without the start and the end that they share. */
function differingText(before: string, after: string): Pair {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const middle = (text: string): string =>
    `${head > 0 ? "…" : ""}${outline(text.slice(head, text.length - tail), 2)}${tail > 0 ? "…" : ""}`;
  return [middle(before), middle(after)];
}

function differingParts(before: unknown, after: unknown): Pair {
  if (typeof before === "string" && typeof after === "string" && before.length > SHORT_TEXT && before !== after)
    return differingText(before, after);
  if (Array.isArray(before) && Array.isArray(after) && before.length === after.length) {
    const places = [...before.keys()].filter((index) => !deepEqual(before[index], after[index]));
    const pairs = places.slice(0, MAX_CHANGES).map((index) => differingParts(before[index], after[index]));
    return [pairs.map(([old]) => old), pairs.map(([, now]) => now)];
  }
  if (!isObject(before) || !isObject(after)) return [outline(before, 2), outline(after, 2)];
  const keys = [...new Set([...Object.keys(before), ...Object.keys(after)])];
  const changed = keys.filter((key) => !deepEqual(before[key], after[key]));
  // A label beside a value may be what shows it to be a secret.
  const neighbours = keys.filter((key) => before[key] === after[key] && !isContainer(before[key]));
  const kept = new Set([...changed.slice(0, MAX_CHANGES), ...neighbours.slice(0, MAX_NEIGHBOURS)]);
  const pairs = keys
    .filter((key) => kept.has(key))
    .map((key) => ({ key, pair: differingParts(before[key], after[key]) }));
  const side = (source: Record<string, unknown>, index: 0 | 1): unknown =>
    Object.fromEntries(pairs.filter(({ key }) => has(source, key)).map(({ key, pair }) => [key, pair[index]]));
  return [side(before, 0), side(after, 1)];
}

/** What a repair changed in arguments that are too large to keep. */
export function changedParts(sent: unknown, repaired: unknown): { before: unknown; after: unknown } {
  const [before, after] = differingParts(parsedArguments(sent) ?? sent, repaired);
  return { before, after };
}
