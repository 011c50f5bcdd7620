import { deepEqual, isContainer, isObject, type JsonObject, tryParseJson } from "../json/values.js";
import { mayEndInsideString } from "./last-string.js";
import { withMendedStructure } from "./mend-structure.js";
import { LenientParser, type SchemaHints } from "./parser.js";
import { type Liberty, Unreadable } from "./readings.js";
import { UNCLEAR_QUOTE } from "./strings.js";
import { isOnlyClosers, withoutTokens } from "./strip-markup.js";

export interface Reading {
  value: unknown;
  liberties: ReadonlySet<Liberty>;
}

export interface TextContext extends SchemaHints {
  maxDepth: number;
  hitTokenLimit: boolean;
  /** Whether nothing more could follow in this object, so that its last brace may be added. */
  isComplete(object: JsonObject): boolean;
}

const MAX_ENCODINGS = 3;
/** Only JSON's own white space, unlike `trim`: a tool's own parser stumbles over a byte order mark. */
const JSON_SPACE = /^[ \t\r\n]*$/;
const NOT_AN_OBJECT = new Unreadable("invalid-json", "the text holds no JSON object");
const TWO_OBJECTS = new Unreadable("invalid-json", "the text holds two different objects; make one call for each");
const MAY_BE_CUT_OFF = new Unreadable(
  "invalid-json",
  "the last quote may be part of a string that is cut off; escape each quote and line break inside strings",
);
const STRAY_MEMBER = new Unreadable("invalid-json", "text outside the braces looks like part of the arguments");

/** The one object in a call's argument text. */
export function readArgumentText(text: string, context: TextContext): Reading | Unreadable {
  const isList = (plain: string): boolean => /^\s*\[(?!TOOL_CALLS\]|ARGS\])/.test(plain);
  return readDecoded(text, (plain) =>
    isList(plain) ? readContainer(plain, context.maxDepth) : readObjectOrItsStructure(plain, context),
  );
}

/** The array or object in a string value. Only closing tags of the call may follow it, and nothing is closed for it. */
export function readContainerText(text: string, maxDepth: number): Reading | Unreadable {
  return readDecoded(text, (plain) => readContainer(plain, maxDepth));
}

function readDecoded(text: string, read: (plain: string) => Reading): Reading | Unreadable {
  let plain = text;
  for (let round = 0; round < MAX_ENCODINGS; round++) {
    // Either a whole JSON string, or the inside of one: `{\"a\": 1}`.
    const decoded = /^\s*"/.test(plain)
      ? tryParseJson(plain)
      : /^[\s[{]+\\+"/.test(plain)
        ? tryParseJson(`"${plain}"`)
        : undefined;
    if (typeof decoded !== "string") break;
    plain = decoded;
  }
  const reading = attempt(() => read(plain));
  if (plain === text || reading instanceof Unreadable) return reading;
  return { value: reading.value, liberties: new Set(["double-encoding", ...reading.liberties]) };
}

function readContainer(text: string, maxDepth: number): Reading {
  const parser = new LenientParser(text, 0, maxDepth);
  const value = parser.readValue();
  skipSpareClosers(parser);
  const rest = text.slice(parser.at);
  if (!isContainer(value) || (rest !== "" && !isOnlyClosers(rest)))
    throw new Unreadable("invalid-json", "it is not one array or object");
  if (rest !== "") parser.liberties.add("surroundings");
  if (mayEndInsideString(parser)) throw MAY_BE_CUT_OFF;
  return { value, liberties: parser.liberties };
}

function skipSpareClosers(parser: LenientParser): void {
  for (let next = parser.peek(); next === "}" || next === "]"; next = parser.peek()) {
    parser.liberties.add("braces");
    parser.at++;
  }
}

function readObjectOrItsStructure(text: string, context: TextContext): Reading {
  try {
    return readObject(text, context);
  } catch (thrown) {
    const start = text.indexOf("{");
    const isField = (key: string): boolean => context.isField(key);
    // Where it is unclear which quote ends a string, it is unclear what is structure.
    const mayMend = thrown instanceof Unreadable && thrown !== UNCLEAR_QUOTE && start !== -1;
    const mended = mayMend ? withMendedStructure(text, start, isField) : undefined;
    const reading = mended === undefined ? undefined : attempt(() => readObject(mended, context));
    if (!reading || reading instanceof Unreadable) throw thrown;
    return { value: reading.value, liberties: new Set(["structure", ...reading.liberties]) };
  }
}

function attempt(read: () => Reading): Reading | Unreadable {
  try {
    return read();
  } catch (thrown) {
    if (thrown instanceof Unreadable) return thrown;
    throw thrown;
  }
}

function readObject(text: string, context: TextContext): Reading {
  const start = text.indexOf("{");
  if (start === -1) throw NOT_AN_OBJECT;
  const parser = new LenientParser(text, start, context.maxDepth, context);
  // A quote on each side of the whole object is a surrounding; any other stray quote hints at a broken string.
  const isQuoted = /^\s*(["'])\{.*\}\1\s*$/s.test(text);
  const skipSurrounding = (from: number, to: number): void => {
    const surrounding = text.slice(from, to);
    if (JSON_SPACE.test(surrounding)) return;
    if (!(isQuoted && surrounding.trim().length === 1) && looksLikeArguments(surrounding, context)) throw STRAY_MEMBER;
    parser.liberties.add("surroundings");
  };
  skipSurrounding(0, start);
  parser.mayClose = context.isComplete;
  let value = parser.readValue();
  parser.mayClose = undefined;
  if (!isQuoted && mayEndInsideString(parser, context.hitTokenLimit)) throw MAY_BE_CUT_OFF;
  for (;;) {
    skipSpareClosers(parser);
    const next = text.indexOf("{", parser.at);
    skipSurrounding(parser.at, next === -1 ? text.length : next);
    if (next === -1) return { value, liberties: parser.liberties };
    parser.at = next;
    const again = parser.readValue();
    if (!deepEqual(value, again) && !(isObject(value) && Object.keys(value).length === 0)) throw TWO_OBJECTS;
    parser.liberties.add("repeated-object");
    value = again;
  }
}

const ARGUMENT_TAG = /(?:arg_key|[<｜]parameter)[ =>]/;
/** The rest of a member or a list, or the start of one. */
const LOOSE_END = /^[,:"']|[[,}]$|["']\s*[:}\]]|^```\w*\s+\[/;
/** A flag, a pipe, a path or a clause, which may be what limits the command inside the braces. */
const REST_OF_COMMAND = /(?:^|\s)--?[a-zA-Z]|^[|&;>]+ *[\w./~$]|^[.~]?\/\w|^(?:WHERE|where|LIMIT|limit|AND) /;
const NAME_WITH_LITERAL = /\w[`*]* {0,8}[:=] {0,8}(?:true|false|null|none|["'[]|-?\d+ *(?:[,}]|$))/im;
const NAME_IN_POSITION = /<([\w-]+)>|(?<![\w-])([\w-]+)[`*]* {0,8}[:=]/g;

function looksLikeArguments(surrounding: string, context: TextContext): boolean {
  const prose = withoutTokens(surrounding).trim();
  if (
    ARGUMENT_TAG.test(surrounding) ||
    LOOSE_END.test(prose) ||
    REST_OF_COMMAND.test(prose) ||
    NAME_WITH_LITERAL.test(prose) ||
    prose.split('"').length % 2 === 0
  )
    return true;
  return [...prose.matchAll(NAME_IN_POSITION)].some(([, tag, key]) => context.isField(tag ?? key ?? ""));
}

export function startsLikeContainer(text: string): boolean {
  return /^\s*(?:["\\]*[[{]|\(\s*["'\d()[{-])/.test(text);
}
