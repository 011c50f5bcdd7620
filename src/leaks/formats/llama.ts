import { FRAMES } from "../../syntax/template-tokens.js";
import { NAME, sticky } from "../reading/cursor.js";
import { readJsonCalls } from "../reading/envelopes.js";
import { OPENS_OBJECT, readJsonArguments } from "../reading/json-span.js";
import type { LeakFormat } from "../types.js";

/** Llama also writes `=`, or nothing, for the `>`. */
const HEADER = sticky(`<function=(${NAME})[>=]?`);

/** `<|python_tag|>{"name": "f", "parameters": {...}}`, or `<function=f>{...}</function>` */
export const llamaFormat: LeakFormat = {
  name: "llama",
  starts: ["<function="],
  read(cursor, frame) {
    const name = cursor.take(HEADER)?.[1];
    if (name === undefined) return frame === FRAMES.llama.openers[0] ? readJsonCalls(cursor) : undefined;
    if (!cursor.peek(OPENS_OBJECT)) return undefined;
    const call = { name: cursor.begin(name), arguments: readJsonArguments(cursor) };
    cursor.take(/>?<\/function>/y);
    return [call];
  },
};
