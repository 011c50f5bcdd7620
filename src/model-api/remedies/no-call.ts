import type { Remedy } from "./types.js";

/** `tool_choice` required a call, and the server did not enforce that. */
export const noCall: Remedy = {
  cause: "no-call",
  fits: ({ turn, error, mayCall, requiresCall, holdsMore }) =>
    mayCall && requiresCall && !error && !holdsMore && turn.stop === "finished" && turn.calls.length === 0,
  message: () => "This turn requires a tool call, and your reply had none. Make the call now.",
};
