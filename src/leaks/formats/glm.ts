import { NAME, sticky } from "../reading/cursor.js";
import { TAG_KEY, taggedValuesReader } from "../reading/tagged-values.js";
import type { LeakFormat } from "../types.js";

const TOOL_NAME = sticky(`(${NAME})`);
/** Some replies have the frame's opener where a key's belongs. */
const KEY = `<(?:arg_key|tool_call)>(${TAG_KEY})</arg_key>`;
const FIRST_KEY = sticky(`<arg_key>|${KEY}`);
const NO_VALUES = /<\/tool_call>/y;

const readValues = taggedValuesReader({
  // Where `<arg_value>` is lost, a line break after the key is layout if there is one before it too.
  opener: String.raw`(?<=\n)${KEY}\n(?!\s{0,16}<arg_value>)|${KEY}(?:\s{0,17}<arg_value>)?`,
  closer: "</arg_value>",
  ownMarkup: "</?arg_(?:key|value)>",
  end: "(?=</tool_call>)",
  toArgument: ([, onItsLine, key = ""], text) => ({ key: onItsLine ?? key, text }),
});

/** `<tool_call>f<arg_key>k</arg_key><arg_value>v</arg_value></tool_call>` */
export const glmFormat: LeakFormat = {
  name: "glm",
  starts: [],
  read(cursor, frame) {
    const name = cursor.take(TOOL_NAME)?.[1];
    if (name === undefined) return undefined;
    // Some replies have a stray closer after the name.
    cursor.take(/<\/arg_(?:key|value)>(?=\s{0,16}<(?:arg_key|\/tool_call)>)/y);
    const isOwn = cursor.peek(FIRST_KEY) || (frame === "<tool_call>" && cursor.peek(NO_VALUES));
    return isOwn ? [{ name: cursor.begin(name), arguments: readValues(cursor) }] : undefined;
  },
};
