import type { Agent } from "../types.js";

export const claude: Agent = {
  title: "Claude Code",
  client: /^claude-(?:cli|code)/i,
  sessionHeaders: ["x-claude-code-session-id", "x-claude-code-agent-id"],
  wordings: {
    failure: [/<tool_use_error>/, /the user doesn't want to/],
    timedOut: [],
    stillRunning: [/Command running in background with ID/],
    stamp: [],
    declined: [/The user doesn't want to (?:proceed|take this action)/],
    typedMeanwhile: [/The user sent a new message while you were working/],
    injectedTag: [
      /system-reminder|task-notification|ide_opened_file|ide_selection/,
      /local-command-(?:caveat|stdout|stderr)|bash-(?:stdout|stderr)/,
    ],
    injectedText: [/\[Request interrupted by user[^\]]*\]$/],
    mediaCaption: [],
    filesFollow: [],
  },
};
