import { readJsonCalls } from "../reading/envelopes.js";
import type { LeakFormat } from "../types.js";

/** `{"name": "f", "arguments": {...}}` with no marker of a template's, or in the frame of another format. */
export const bareJsonFormat: LeakFormat = {
  name: "json",
  starts: [],
  read: readJsonCalls,
};
