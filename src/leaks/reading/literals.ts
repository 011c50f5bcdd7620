import { deepEqual, type JsonObject, setOwn } from "../../json/values.js";
import { MAX_DEPTH } from "../../mender/limits.js";
import { exactNumber } from "../../syntax/numbers.js";
import { BrokenCall, type Cursor } from "./cursor.js";

const WORDS = new Map<string, unknown>(
  Object.entries({ true: true, false: false, null: null, True: true, False: false, None: null }),
);
const WORD = /[\w.+-]+/y;
const COMMA = /,/y;
const CLOSERS: Record<string, RegExp> = { "[": /\]/y, "(": /\)/y, "{": /\}/y };

/** What sets one notation for values apart from another. */
export interface Notation {
  /** The string at the cursor, if there is one. */
  readString(cursor: Cursor): string | undefined;
  /** A key without quotes, with the sign that follows it. */
  readonly bareKey: RegExp;
  /** Whether a word that is no literal stands for itself, and not for a variable. */
  readonly takesBareWords: boolean;
}

function readWord(cursor: Cursor, notation: Notation): unknown {
  const [word] = cursor.need(WORD, "a plain value");
  if (WORDS.has(word)) return WORDS.get(word);
  const number = exactNumber(word);
  if (number !== undefined) return number;
  return notation.takesBareWords && /^[a-z]/i.test(word)
    ? word
    : cursor.fail("a value is an expression, or a number too long to keep");
}

/** The members up to the bracket that closes `opener`. */
export function readMembers(cursor: Cursor, opener: string, notation: Notation, depth = 1): JsonObject {
  const members: JsonObject = {};
  const closer = CLOSERS[opener] as RegExp;
  while (!cursor.take(closer)) {
    const bare =
      opener === "(" || notation.takesBareWords
        ? cursor.take(notation.bareKey)?.[1]?.replaceAll("\\_", "_")
        : undefined;
    const key =
      bare ?? (opener === "{" ? notation.readString(cursor) : undefined) ?? cursor.fail("a value has no name");
    if (bare === undefined) cursor.need(/:/y, "a colon");
    const value = readLiteral(cursor, notation, depth);
    if (Object.hasOwn(members, key) && !deepEqual(members[key], value)) throw new BrokenCall("one key has two values");
    setOwn(members, key, value);
    if (!cursor.peek(closer)) cursor.need(COMMA, "a comma after a plain value");
  }
  return members;
}

function readLiteral(cursor: Cursor, notation: Notation, depth: number): unknown {
  const opener = cursor.take(/[[({]/y)?.[0];
  if (opener === undefined) return notation.readString(cursor) ?? readWord(cursor, notation);
  if (depth >= MAX_DEPTH) throw new BrokenCall("it is nested too deeply");
  if (opener === "{") return readMembers(cursor, opener, notation, depth + 1);
  const closer = CLOSERS[opener] as RegExp;
  const items: unknown[] = [];
  while (!cursor.take(closer)) {
    items.push(readLiteral(cursor, notation, depth + 1));
    // In Python only a comma makes a tuple.
    if ((opener === "(" && items.length === 1) || !cursor.peek(closer))
      cursor.need(COMMA, "a comma after a plain value");
  }
  return items;
}
