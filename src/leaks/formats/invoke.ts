import { anyToken, CLAUDE_MARK, DSML_MARKS, FRAMES } from "../../syntax/template-tokens.js";
import { NAME, sticky } from "../reading/cursor.js";
import { OPENS_OBJECT, readJsonArguments } from "../reading/json-span.js";
import { TAG_KEY, taggedValuesReader } from "../reading/tagged-values.js";
import type { LeakFormat } from "../types.js";

const QUOTE = `["“”']`;
/** A model may lose the mark in some of a call's tags and keep it in others. */
const ANY_MARK = `${anyToken([...DSML_MARKS, CLAUDE_MARK])}?`;

/** The reader of one spelling of the tags. `mark` is what stands between a tag's `<` and its name. */
export function invokeReader(bracket: string, mark: string): LeakFormat["read"] {
  const [open, close] = [bracket + ANY_MARK, `${bracket}/${ANY_MARK}`];
  const header = sticky(`${bracket}${mark}invoke name=${QUOTE}(${NAME})${QUOTE} ?(/?)>`);
  const end = `(?:${close}invoke>|(?=${anyToken([...FRAMES.invoke.closers, ...FRAMES.dsml.closers])}))`;
  const [body, endTag] = [sticky(`${open}parameter|${end}`), sticky(end)];
  const readValues = taggedValuesReader({
    opener: `${open}parameter name=${QUOTE}(${TAG_KEY})${QUOTE}(?: string=${QUOTE}(true|false)${QUOTE})? ?>`,
    closer: `${bracket}/${mark}parameter>`,
    lastResort: `${close}parameter>`,
    // Tags in another spelling are content, unless they close this value and open the next.
    ownMarkup: String.raw`${bracket}${mark}parameter name=|${close}parameter>\s{0,16}${open}parameter name=`,
    end,
    toArgument: ([, key = "", isString], text) => ({
      key,
      text,
      type: isString === undefined ? undefined : isString === "true" ? "string" : "json",
    }),
  });
  return (cursor) => {
    const [, name, isEmpty] = cursor.take(header) ?? [];
    if (name === undefined) return undefined;
    if (isEmpty) return [{ name: cursor.begin(name), arguments: [] }];
    const hasJsonBody = cursor.peek(OPENS_OBJECT);
    if (!(hasJsonBody || cursor.peek(body) || cursor.isAtEnd)) return undefined;
    cursor.begin(name);
    if (!hasJsonBody) return [{ name, arguments: readValues(cursor) }];
    const args = readJsonArguments(cursor);
    cursor.take(endTag);
    return [{ name, arguments: args }];
  };
}

const readWhole = invokeReader("<", `(?:${CLAUDE_MARK})?`);
const readWithoutBrackets = invokeReader("", "");

/** `<invoke name="f"><parameter name="k">v</parameter></invoke>`. Some filters swallow every `<`. */
export const invokeFormat: LeakFormat = {
  name: "invoke",
  starts: ["<invoke name=", `<${CLAUDE_MARK}invoke name=`, "invoke name=", "function_calls>", "minimax:tool_call>"],
  ends: ["</invoke>", `</${CLAUDE_MARK}invoke>`],
  read(cursor, frame) {
    if (cursor.peek(/</y)) return readWhole(cursor, frame);
    cursor.take(/(?:function_calls|minimax:tool_call)>/y);
    const calls = readWithoutBrackets(cursor, frame);
    if (calls) cursor.take(/\/(?:function_calls|minimax:tool_call)>/y);
    return calls;
  },
};
