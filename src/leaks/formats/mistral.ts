import { FRAMES } from "../../syntax/template-tokens.js";
import { NAME, sticky } from "../reading/cursor.js";
import { readJsonCalls } from "../reading/envelopes.js";
import { OPENS_OBJECT, readJsonArguments } from "../reading/json-span.js";
import type { LeakFormat } from "../types.js";

const TOOL_NAME = sticky(`(${NAME})`);
const JSON_START = /\{\s*["}]/y;

/** `[TOOL_CALLS]f[ARGS]{...}`, or in older models a list of names with arguments. `[ARGS]` alone is no sure marker. */
export const mistralFormat: LeakFormat = {
  name: "mistral",
  starts: [],
  read(cursor, frame) {
    const name = cursor.take(TOOL_NAME)?.[1];
    const isOwnFrame = frame === FRAMES.mistral.openers[0];
    if (name === undefined) return isOwnFrame ? readJsonCalls(cursor) : undefined;
    if (cursor.take(/\[CALL_ID\]/y)) cursor.take(/[\w-]{1,64}/y);
    if (!cursor.take(/\[ARGS\]/y) && !cursor.peek(isOwnFrame ? OPENS_OBJECT : JSON_START)) return undefined;
    cursor.name = name;
    return [{ name, arguments: readJsonArguments(cursor) }];
  },
};
