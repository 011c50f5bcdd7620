import type { Agent } from "../types.js";

export const opencode: Agent = {
  title: "opencode",
  client: /^opencode/i,
  sessionHeaders: ["x-session-id"],
  wordings: {
    failure: [
      /the \S+ tool was called with invalid/,
      /model tried to call unavailable/,
      /the user rejected permission/,
    ],
    timedOut: [/tool terminated command after exceeding timeout/],
    stillRunning: [],
    stamp: [],
    declined: [/The user rejected permission/],
    typedMeanwhile: [],
    injectedTag: [/system-reminder/],
    injectedText: [],
    mediaCaption: [/Attached (?:media|image\(s\)) from tool result:/],
    filesFollow: [],
  },
};
