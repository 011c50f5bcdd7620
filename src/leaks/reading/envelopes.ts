import { asObject, asString, isObject, type JsonObject, tryParseJson } from "../../json/values.js";
import { anyToken, FRAME_CLOSERS } from "../../syntax/template-tokens.js";
import type { CallInText } from "../types.js";
import { BrokenCall, type Cursor, sticky } from "./cursor.js";
import { OPENS_OBJECT, readJsonSpan } from "./json-span.js";

const KEY = /["']([\w$-]{1,64})["']/y;
const [COLON, COMMA, OPENS_LIST, ENDS_LIST, ENDS_OBJECT] = [/:/y, /,/y, /\[/y, /\]/y, /\}/y];
const FRAME_CLOSER = sticky(anyToken(FRAME_CLOSERS));
const ARGUMENT_KEYS = new Set(["arguments", "parameters", "params", "args", "input"]);
const IDENTIFIER = /^[A-Za-z_][\w.-]{0,63}$/;
const MAX_LAYERS = 3;

function decoded(span: string): string | undefined {
  return asString(tryParseJson(span)) ?? /^'([^'\\]*)'$/.exec(span)?.[1];
}

/** `{"type": "object", "properties": {"path": {"type": "string"}}}` defines a tool, and does not call it. */
function isSchema(args: string): boolean {
  const { type, properties } = args.includes("properties") ? asObject(tryParseJson(args)) : ({} as JsonObject);
  return (
    type === "object" &&
    isObject(properties) &&
    Object.values(properties).every((field) => isObject(field) && !("value" in field))
  );
}

function readEnvelope(cursor: Cursor, layer: number): CallInText[] {
  const keys = new Set<string>();
  let name: string | undefined;
  let args: string | undefined;
  let inner: CallInText[] | undefined;
  cursor.need(OPENS_OBJECT, "a call");
  do {
    if (keys.size > 0 && cursor.peek(ENDS_OBJECT)) break;
    const key = cursor.need(KEY, "a key")[1] as string;
    const isWrapper = (key === "function" || key === "tool_calls") && layer < MAX_LAYERS;
    const part = ARGUMENT_KEYS.has(key) ? "arguments" : key;
    if (keys.has(part) || !(isWrapper || ["name", "arguments", "type", "id"].includes(part)))
      throw new BrokenCall(`it has the key "${key}" beside its name and arguments`);
    keys.add(part);
    cursor.need(COLON, "a colon");
    if (isWrapper) {
      inner = readEnvelopes(cursor, layer + 1);
      continue;
    }
    const span = readJsonSpan(cursor);
    if (part === "arguments") args = decoded(span) ?? span;
    if (part !== "name") continue;
    name = decoded(span);
    cursor.name = name;
    // Without a marker, the sooner data is told from a call the better.
    if (name === undefined || !(cursor.isMarked || IDENTIFIER.test(name) || cursor.isTool(name)))
      throw new BrokenCall("it names no tool");
  } while (cursor.take(COMMA));
  // Models often leave out the last brace before the closing tag.
  if (!cursor.take(ENDS_OBJECT) && !(args !== undefined && cursor.peek(FRAME_CLOSER)))
    cursor.fail("its JSON is not closed");

  if (inner && name === undefined && args === undefined) return inner;
  if (inner || name === undefined || (args === undefined && !cursor.isMarked) || isSchema(args ?? ""))
    throw new BrokenCall("it is not a name with arguments");
  return [{ name, arguments: args ?? "{}" }];
}

function readEnvelopes(cursor: Cursor, layer: number): CallInText[] {
  if (!cursor.take(OPENS_LIST)) return readEnvelope(cursor, layer);
  const calls: CallInText[] = [];
  do {
    for (const call of readEnvelope(cursor, layer)) calls.push(call);
  } while (cursor.take(COMMA) && !cursor.peek(ENDS_LIST));
  cursor.need(ENDS_LIST, "the end of the list");
  return calls;
}

/** `{"name": ..., "arguments": ...}`, a list of them, or OpenAI's `{"tool_calls": [...]}`. */
export function readJsonCalls(cursor: Cursor): CallInText[] | undefined {
  const start = cursor.at;
  cursor.take(OPENS_LIST);
  const isEnvelope = cursor.take(OPENS_OBJECT) && cursor.peek(/["']/y);
  cursor.at = start;
  return isEnvelope ? readEnvelopes(cursor, 1) : undefined;
}

/** Whether markup has the key or the tags that only a call's arguments have. */
export function showsArguments(markup: string): boolean {
  return /["'](?:arguments|parameters)["']\s*:|<(?:parameter|arg_key|arg_value)\b|argument_begin/.test(markup);
}
