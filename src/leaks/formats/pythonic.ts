import { isEscaped } from "../../syntax/nesting.js";
import type { Cursor } from "../reading/cursor.js";
import { BARE_KEY, BrokenCall, NAME, sticky } from "../reading/cursor.js";
import type { Notation } from "../reading/literals.js";
import { readMembers } from "../reading/literals.js";
import type { CallInText, LeakFormat } from "../types.js";

const CALLEE = sticky(String.raw`(print\(\s{0,16})?(?:default_api\.)?(${NAME})\(`);
const QUOTE = /(r?)("""|'''|"|')/y;
const ESCAPE = /\\(?:u([\da-fA-F]{4})|x([\da-fA-F]{2})|U(000[\da-fA-F]{5})|(.))/gs;
const SIMPLE_ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", "\\": "\\", '"': '"', "'": "'" };
/** Python, JSON, Markdown and a regular expression would each read these in their own way. */
const UNCLEAR_ESCAPE = /[abfvNuUx\d/_\n]/;

function unescaped(body: string): string {
  return body.replace(ESCAPE, (sequence: string, short?: string, byte?: string, long?: string, other = "") => {
    const code = short ?? byte ?? long;
    if (code !== undefined) return String.fromCodePoint(Number.parseInt(code, 16));
    if (UNCLEAR_ESCAPE.test(other)) throw new BrokenCall("a backslash has no single meaning");
    return SIMPLE_ESCAPES[other] ?? sequence;
  });
}

function readPythonString(cursor: Cursor): string | undefined {
  const [, raw, quote] = cursor.take(QUOTE) ?? [];
  if (quote === undefined) return undefined;
  const { text, at } = cursor;
  let end = text.indexOf(quote, at);
  while (end !== -1 && isEscaped(text, end)) end = text.indexOf(quote, end + 1);
  if (end === -1) cursor.ranOut();
  cursor.moveTo(end + quote.length);
  return raw ? text.slice(at, end) : unescaped(text.slice(at, end));
}

const PYTHON: Notation = {
  readString: readPythonString,
  bareKey: sticky(String.raw`(${BARE_KEY})\s{0,8}=(?!=)`),
  takesBareWords: false,
};

function readCall(cursor: Cursor): CallInText | undefined {
  const start = cursor.at;
  const [, printed, callee] = cursor.take(CALLEE) ?? [];
  const name = callee?.replaceAll("\\_", "_");
  if (name === undefined || !(cursor.isMarked || cursor.isTool(name))) return undefined;
  cursor.name = name;
  const args = JSON.stringify(readMembers(cursor, "(", PYTHON));
  if (printed) cursor.need(/\)/y, "a closing bracket");
  return { name, arguments: args, markup: cursor.text.slice(start, cursor.at) };
}

/** `[f(k="v"), g()]`, with or without the brackets. Gemini writes `print(default_api.f(k="v"))`. */
export const pythonicFormat: LeakFormat = {
  name: "pythonic",
  starts: [],
  read(cursor) {
    const isList = cursor.take(/\[/y);
    const first = readCall(cursor);
    if (!first || !isList) return first && [first];
    const calls = [first];
    while (cursor.take(/,/y) && !cursor.peek(/\]/y))
      calls.push(readCall(cursor) ?? cursor.fail("an item of its list is no call"));
    cursor.need(/\]/y, "the end of the list");
    return calls;
  },
};
