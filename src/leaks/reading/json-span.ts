import { endOfString } from "../../syntax/nesting.js";
import type { Cursor } from "./cursor.js";

const STRUCTURE = /["'{}[\]<]/g;
const SCALAR = /[\w.+-]+/y;

export const OPENS_OBJECT = /\{/y;

/** The text of the JSON or Python value at the cursor, faults and all. Only its brackets and quotes have to pair up. */
export function readJsonSpan(cursor: Cursor): string {
  const { text } = cursor;
  const start = cursor.next();
  if (!/["'{[]/.test(text[start] ?? "")) return cursor.need(SCALAR, "a value")[0];
  let depth = 0;
  cursor.moveTo(start);
  do {
    const { 0: character, index } = cursor.find(STRUCTURE) ?? cursor.ranOut();
    const end = character === '"' || character === "'" ? endOfString(text, index) : index;
    if (end === text.length) cursor.ranOut();
    cursor.moveTo(index);
    if (character === "<") cursor.fail("its JSON is not closed, or holds a quote that is not escaped");
    cursor.moveTo(end + 1);
    if (character === "{" || character === "[") depth++;
    else if (character === "}" || character === "]") depth--;
  } while (depth > 0);
  return text.slice(start, cursor.at);
}

export function readJsonArguments(cursor: Cursor): string {
  return cursor.peek(OPENS_OBJECT) ? readJsonSpan(cursor) : cursor.fail("its arguments are no JSON object");
}
