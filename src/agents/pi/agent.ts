import { type Agent, JSON_LINES } from "../types.js";
import { redirect } from "./launch.js";
import { readPiLog } from "./log.js";

export const pi: Agent = {
  command: "pi",
  title: "pi",
  packages: /^@[\w-]+\/pi-coding-agent$/,
  client: /^pi$/i,
  sessionHeaders: [],
  redirect,
  logPlaces: (env) => [
    {
      folder: env.PI_CODING_AGENT_SESSION_DIR || `${env.PI_CODING_AGENT_DIR || ".pi/agent"}/sessions`,
      names: JSON_LINES,
    },
  ],
  readLog: readPiLog,
  database: undefined,
  quirks: {},
  objections: { name: /^Tool .* not found$/, arguments: /^(?:Validation failed|Invalid arguments) for tool/ },
  wordings: {
    failure: [
      /found \d+ occurrences of (?:the text|edits\[)|edits\[\d+\]\S* (?:and edits|must not)|no changes made to /,
      /path not found: |not a directory: |working directory does not exist: |offset \d+ is beyond end of file/,
      /(?:rg: )?regex parse error|operation aborted$|edit tool input is invalid|tool call "\S+" was not executed/,
    ],
    causes: {
      denied: [/Operation aborted|Tool execution was blocked|Skipped due to queued user message/],
      "edit-ambiguous": [/Found \d+ occurrences of |edits\[\d+\] and edits\[\d+\] overlap/],
      "edit-mismatch": [/Could not find (?:the exact text|edits\[\d+\]) in /],
      "file-not-found": [/Working directory does not exist/],
      "invalid-call": [
        /Offset \d+ is beyond end of file|Invalid timeout|Edit tool input is invalid/,
        /(?:edits\[\d+\]\.)?oldText must not be empty|Tool call "\S+" was not executed/,
      ],
    },
    cancelled: [/Command aborted$/],
    timedOut: [/(?:^|\n)Command timed out after [\d.]+ seconds$/],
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
