import { type Agent, JSON_LINES } from "../types.js";
import { redirect } from "./launch.js";
import { readClaudeLog } from "./log.js";

export const claude: Agent = {
  command: "claude",
  title: "Claude Code",
  packages: /^@anthropic-ai\/claude-code/,
  client: /^claude-(?:cli|code)/i,
  sessionHeaders: ["x-claude-code-session-id", "x-claude-code-agent-id"],
  redirect,
  logPlaces: (env) =>
    (env.CLAUDE_CONFIG_DIR ? [env.CLAUDE_CONFIG_DIR] : [".claude", ".config/claude"]).map((home) => ({
      folder: `${home}/projects`,
      names: JSON_LINES,
    })),
  readLog: readClaudeLog,
  database: undefined,
  quirks: {},
  objections: {
    name: /^(?:<tool_use_error>)?(?:Error: )?No such tool available/,
    arguments: /^(?:<tool_use_error>)?InputValidationError/,
  },
  wordings: {
    failure: [/<tool_use_error>/, /the user doesn't want to/],
    causes: {
      denied: [
        /Sibling tool call errored|Cancelled: parallel tool call|\[Request interrupted by user|Interrupted by user/,
        /Permission (?:to use|for this)|Claude requested permissions|This (?:Bash )?command (?:requires|contains)/,
        /\w+:\S+ hook (?:blocking )?error|Blocked: |.* was blocked\. For security/,
      ],
      "not-read": [/File has (?:not been read yet|been (?:unexpectedly )?modified)/],
      "edit-ambiguous": [/Found \d+ matches of the string to replace/],
      "edit-mismatch": [/String to replace not found/],
      "invalid-call": [/Unknown skill: |Agent type '.*' not found/],
    },
    cancelled: [/\[Request interrupted by user|<error>Command was aborted/],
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
