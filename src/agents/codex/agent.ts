import type { Agent } from "../types.js";

export const codex: Agent = {
  title: "Codex",
  client: /^codex/i,
  sessionHeaders: ["session-id"],
  wordings: {
    failure: [/unsupported (?:custom tool )?call/, /apply_patch verification failed/],
    timedOut: [],
    stillRunning: [/Process running with session ID/],
    stamp: [/(?:Chunk ID|Wall time|Original token count): .*/],
    declined: [],
    typedMeanwhile: [],
    injectedTag: [/environment_context|user_instructions|turn_aborted|skill|subagent_notification/],
    injectedText: [/# AGENTS\.md instructions(?: for |\r?\n)/],
    mediaCaption: [],
    filesFollow: [],
  },
};
