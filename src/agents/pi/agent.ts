import type { Agent } from "../types.js";

export const pi: Agent = {
  title: "pi",
  client: /^pi$/i,
  sessionHeaders: [],
  wordings: {
    failure: [],
    timedOut: [],
    stillRunning: [],
    stamp: [],
    declined: [],
    typedMeanwhile: [],
    injectedTag: [/skill/],
    injectedText: [],
    mediaCaption: [/Attached image\(s\) from tool result:/],
    filesFollow: [],
  },
};
