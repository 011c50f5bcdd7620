import { valueAt } from "../json/pointer.js";
import type { JsonObject } from "../json/values.js";
import { isContainer, isObject, setOwn, tryParseJson } from "../json/values.js";
import { forEachNumber } from "./number-spellings.js";

/** Where a number may be spelled otherwise than JavaScript would: long, with an exponent, or as `1.0`. */
export const MAY_RESPELL = /[:,[]\s*(?:-?[\d.]{16}|-?\d+(?:\.\d+)?[eE]|-?\d+\.\d*0(?!\d)|-?0\.000000|-0(?![\d.]))/;

/** Far deeper than a call may be. It bounds the work for each number. */
const MAX_DEPTH = 1000;

/** A number that keeps its digits wherever it is moved. As a plain one, the id 12345678901234567890 would change. */
export class ExactNumber extends Number {
  readonly #digits: string;

  constructor(digits: string) {
    super(digits);
    this.#digits = digits;
  }

  override toString(): string {
    return this.#digits;
  }
}

/** Puts exact numbers into `parsed`, which `text` spells, wherever plain ones would be written otherwise. */
export function restoreDigits(parsed: unknown, text: string): void {
  if (!MAY_RESPELL.test(text)) return;
  forEachNumber(text, (digits, keys) => {
    const number = Number(digits);
    if (String(number) === digits || keys.length > MAX_DEPTH || valueAt(parsed, keys) !== number) return;
    setOwn(valueAt(parsed, keys.slice(0, -1)) as JsonObject, String(keys.at(-1)), new ExactNumber(digits));
  });
}

/** For JSON that may have to be written again. Undefined unless the text spells an object. */
export function parseExactly(text: string): JsonObject | undefined {
  const parsed = tryParseJson(text);
  if (!isObject(parsed)) return undefined;
  restoreDigits(parsed, text);
  return parsed;
}

export function holdsExactNumber(value: unknown): boolean {
  return value instanceof ExactNumber || (isContainer(value) && Object.values(value).some(holdsExactNumber));
}

function write(value: unknown): string {
  if (value instanceof ExactNumber) return value.toString();
  if (Array.isArray(value)) return `[${value.map(write).join(",")}]`;
  if (!isObject(value)) return JSON.stringify(value ?? null);
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  return `{${members.map(([key, member]) => `${JSON.stringify(key)}:${write(member)}`).join(",")}}`;
}

export function writeJson(value: unknown): string {
  return holdsExactNumber(value) ? write(value) : JSON.stringify(value);
}
