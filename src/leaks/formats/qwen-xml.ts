import { anyToken, FRAMES } from "../../syntax/template-tokens.js";
import { NAME, sticky } from "../reading/cursor.js";
import { TAG_KEY, taggedValuesReader } from "../reading/tagged-values.js";
import type { LeakFormat } from "../types.js";

const HEADER = sticky(`<function=(${NAME})>`);
const OPENER = `<parameter=(${TAG_KEY})>`;
const FRAME_CLOSER = anyToken(FRAMES.hermes.closers);
const END = `(?:</function>|(?=${FRAME_CLOSER}))`;
const BODY = sticky(`<parameter|${END}`);

/** The template puts a line break on each side of a value. */
function unpadded(text: string): string {
  return text.startsWith("\r\n") ? text.slice(2).replace(/\r?\n$/, "") : text.replace(/^\n/, "").replace(/\n$/, "");
}

const readValues = taggedValuesReader({
  opener: OPENER,
  closer: "</parameter>",
  lastResort: String.raw`(?<=\n)(?=${OPENER}|${FRAME_CLOSER})|(?=</function>)`,
  ownMarkup: "<parameter[= ]",
  end: END,
  toArgument: ([, key = ""], text) => ({ key, text: unpadded(text) }),
});

/** `<function=f><parameter=k>v</parameter></function>` */
export const qwenXmlFormat: LeakFormat = {
  name: "qwen-xml",
  starts: ["<function="],
  ends: ["</function>"],
  read(cursor) {
    const name = cursor.take(HEADER)?.[1];
    if (name === undefined || !(cursor.peek(BODY) || cursor.isAtEnd)) return undefined;
    return [{ name: cursor.begin(name), arguments: readValues(cursor) }];
  },
};
