import { FRAMES } from "../../syntax/template-tokens.js";
import { NAME, sticky } from "../reading/cursor.js";
import { OPENS_OBJECT, readJsonArguments } from "../reading/json-span.js";
import type { LeakFormat } from "../types.js";

const ID = sticky(String.raw`(functions[.:])?(${NAME})(:\w{0,64})?`);
const ARGUMENTS = /<\|tool_call_argument_begin\|>/y;

/** `functions.f:0<|tool_call_argument_begin|>{...}` */
export const kimiFormat: LeakFormat = {
  name: "kimi",
  starts: ["functions."],
  read(cursor, frame) {
    const [, prefix, name, index] = cursor.take(ID) ?? [];
    if (name === undefined) return undefined;
    if (cursor.take(ARGUMENTS)) return [{ name: cursor.begin(name), arguments: readJsonArguments(cursor) }];
    // With that token stripped, the id alone does not mark a call.
    const isOwn = (prefix && index) || FRAMES.kimi.openers.some((own) => own === frame);
    if (!isOwn || !cursor.peek(OPENS_OBJECT)) return undefined;
    cursor.name = name;
    return [{ name, arguments: readJsonArguments(cursor) }];
  },
};
