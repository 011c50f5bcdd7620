import { isObject } from "../json/values.js";
import { clip } from "../text/display.js";
import { sizeOf } from "./limits.js";

export const MAX_PAYLOAD = 64 * 1024;

/** Never cuts inside a word, since redaction would not recognise half a secret. */
function clipAtWord(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit).replace(/[^\s",]*$/, "")}…`;
}

/** The start of a value that is too large to keep. */
export function outline(value: unknown, depth = 3): unknown {
  if (typeof value === "string") return clipAtWord(value, depth === 3 ? 2000 : 200);
  if (Array.isArray(value)) return depth === 0 ? [] : value.slice(0, 3).map((item) => outline(item, depth - 1));
  if (!isObject(value)) return value;
  const keys = depth === 0 ? [] : Object.keys(value).slice(0, 2 + 4 * depth);
  return Object.fromEntries(keys.map((key) => [clip(key, 100), outline(value[key], depth - 1)]));
}

/** JSON text of a value as it is now, since its owner may change it before the next write. Undefined when over the cap. */
export function snapshot(value: unknown): string | undefined {
  return sizeOf(value) <= MAX_PAYLOAD ? JSON.stringify(value === undefined ? {} : value) : undefined;
}
