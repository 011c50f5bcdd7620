import type { Agent } from "../types.js";

export const gemini: Agent = {
  title: "Gemini CLI",
  client: /^GeminiCLI/i,
  sessionHeaders: [],
  wordings: {
    failure: [/params\S* must /],
    timedOut: [],
    stillRunning: [],
    stamp: [/Process Group PGID: .*/, /(?:Error|Signal): \(none\)/],
    declined: [],
    typedMeanwhile: [],
    injectedTag: [/session_context|hook_context|state_snapshot/],
    injectedText: [],
    mediaCaption: [],
    filesFollow: [/--- Content from referenced files ---/],
  },
};
