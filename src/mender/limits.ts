import { isContainer, type JsonObject } from "../json/values.js";
import { nestsDeeperThan } from "../syntax/nesting.js";
import type { Problem } from "./types.js";

export const MAX_BYTES = 16 * 1024 * 1024;
export const MAX_DEPTH = 128;

export function limitProblem(code: "too-large" | "too-deep"): Problem {
  const message =
    code === "too-large"
      ? "larger than the limit of 16 MiB; send the work in smaller calls"
      : `nested deeper than the limit of ${MAX_DEPTH} levels`;
  return { code, path: "", message };
}

function utf8Length(text: string): number {
  return text.length > MAX_BYTES ? text.length : new TextEncoder().encode(text).length;
}

export function textLimitProblem(text: string): Problem | undefined {
  if (text.length * 3 > MAX_BYTES && utf8Length(text) > MAX_BYTES) return limitProblem("too-large");
  return nestsDeeperThan(text, MAX_DEPTH) ? limitProblem("too-deep") : undefined;
}

/** The size of a value as JSON, escapes aside. Stops once past the limit; infinite when it nests too deeply. */
export function sizeOf(
  value: unknown,
  lengthOf: (text: string) => number = (text) => text.length,
  depth = 1,
  used = 0,
): number {
  if (typeof value === "string") return used + lengthOf(value) + 2;
  if (!isContainer(value)) return used + String(value).length;
  if (depth > MAX_DEPTH) return Infinity;
  let size = used + 1;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length && size <= MAX_BYTES; index++)
      size = sizeOf(value[index], lengthOf, depth + 1, size + 1);
  } else {
    for (const key in value) {
      if (size > MAX_BYTES) break;
      size = sizeOf((value as JsonObject)[key], lengthOf, depth + 1, size + lengthOf(key) + 4);
    }
  }
  return size;
}

function valueLimitProblem(value: unknown): Problem | undefined {
  const size = sizeOf(value);
  if (size === Infinity) return limitProblem("too-deep");
  return size * 3 > MAX_BYTES && sizeOf(value, utf8Length) > MAX_BYTES ? limitProblem("too-large") : undefined;
}

export function argumentsLimitProblem(args: unknown): Problem | undefined {
  return typeof args === "string" ? textLimitProblem(args) : valueLimitProblem(args);
}
