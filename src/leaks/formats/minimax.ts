import { anyToken, MINIMAX_MARK } from "../../syntax/template-tokens.js";
import { BrokenCall, Cursor, NAME, sticky } from "../reading/cursor.js";
import type { LeakFormat, RawArgument } from "../types.js";

const MAX_DEPTH = 16;
const MARK = anyToken([MINIMAX_MARK]);
const KEY = String.raw`[^\s<>/"]{1,128}`;
const HEADER = sticky(`(${MARK})?<invoke name="(${NAME})">`);
const OPENER = sticky(`(?:${MARK})?<(${KEY})>`);
const MARKED_OPENER = sticky(`${MARK}<(${KEY})>`);
const MARKED_CLOSER = sticky(`${MARK}</(${KEY})>`);
const NEXT_MARK = new RegExp(`(?=${MARK})`, "g");
const END = sticky(`(?:${MARK})?</invoke>`);

/** The mark tells the call's tags from those in a value, so an element holds either text or more elements. */
function readMarked(cursor: Cursor, key: string, depth: number): RawArgument {
  if (depth > MAX_DEPTH) throw new BrokenCall("it is nested too deeply");
  const members: RawArgument[] = [];
  for (let tag = cursor.take(MARKED_OPENER); tag; tag = cursor.take(MARKED_OPENER))
    members.push(readMarked(cursor, tag[1] as string, depth + 1));
  const text = members.length > 0 ? "" : cursor.until(NEXT_MARK);
  if (cursor.need(MARKED_CLOSER, "a value's closing tag")[1] !== key)
    throw new BrokenCall("a value is closed by another one's tag");
  return members.length > 0 ? { key, text, members, type: "json" } : { key, text, ...(text === "" && { members }) };
}

/** With the marks stripped, only the schema can tell a list or an object from text that happens to be XML. */
function readStripped(cursor: Cursor, key: string, depth: number): RawArgument {
  const [opener, closer] = [`<${key}>`, `</${key}>`];
  const end = cursor.text.indexOf(closer, cursor.at);
  if (end === -1) cursor.ranOut();
  const text = cursor.text.slice(cursor.at, end);
  cursor.moveTo(end + closer.length);
  if (text.includes(MINIMAX_MARK) || text.includes(opener)) throw new BrokenCall("a value holds tags of its own");
  return { key, text, members: depth < MAX_DEPTH ? membersOf(text, depth + 1) : undefined };
}

function membersOf(text: string, depth: number): RawArgument[] | undefined {
  const cursor = new Cursor(text, 0, true, () => false);
  const members: RawArgument[] = [];
  try {
    while (!cursor.isAtEnd) members.push(readStripped(cursor, cursor.need(OPENER, "a tag")[1] as string, depth));
  } catch (thrown) {
    if (thrown instanceof BrokenCall) return undefined;
    throw thrown;
  }
  return members;
}

/** `<invoke name="f"><k>v</k></invoke>`, with a mark before each tag unless the server has stripped it. */
export const minimaxFormat: LeakFormat = {
  name: "minimax",
  starts: [`${MINIMAX_MARK}<invoke name=`],
  read(cursor) {
    const [, mark, name] = cursor.take(HEADER) ?? [];
    if (name === undefined || !(mark || cursor.peek(OPENER))) return undefined;
    cursor.begin(name);
    const values: RawArgument[] = [];
    while (!cursor.take(END)) {
      const key = cursor.need(OPENER, "a value's opening tag")[1] as string;
      values.push((mark ? readMarked : readStripped)(cursor, key, 1));
    }
    return [{ name, arguments: values }];
  },
};
