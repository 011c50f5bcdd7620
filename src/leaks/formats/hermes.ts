import { anyToken, FRAMES } from "../../syntax/template-tokens.js";
import { sticky } from "../reading/cursor.js";
import { readJsonCalls } from "../reading/envelopes.js";
import type { LeakFormat } from "../types.js";

const CLOSER = sticky(anyToken(FRAMES.hermes.closers));

/** `<tool_call>{"name": "f", "arguments": {...}}</tool_call>` */
export const hermesFormat: LeakFormat = {
  name: "hermes",
  starts: ["{"],
  read(cursor, frame) {
    if (frame !== undefined && !FRAMES.hermes.openers.includes(frame)) return undefined;
    const calls = readJsonCalls(cursor);
    if (frame === undefined && !cursor.peek(CLOSER)) return undefined;
    // A spare brace is as common as a missing one.
    if (calls) cursor.take(/\}{1,2}(?=\s*<)/y);
    return calls;
  },
};
