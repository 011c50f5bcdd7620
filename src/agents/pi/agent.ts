import { type Agent, JSON_LINES } from "../types.js";
import { redirect } from "./launch.js";
import { readPiLog } from "./log.js";

/** Its own words, and those of the guards among its example extensions, which users copy. */
const BLOCKED =
  /Tool execution was blocked|Blocked by user$|(?:Dangerous|Plan mode:) command blocked|Path ".*" is protected$/;
/** What its tools say of input that passes their schema. */
const BAD_INPUT = [
  /Offset \d+ is beyond end of file|Invalid timeout: |Edit tool input is invalid/,
  /(?:edits\[\d+\]\.)?oldText must not be empty|Tool call "\S+" was not executed/,
  /The argument '\S+' must be a string.* without null bytes|query must not be empty$|limit must be a positive integer$/,
  /Expected JavaScript source text|(?:The (?:\/\/ )?)?@options:? (?:must|only|field|line) /,
];
/** A script of its `codemode` tool that ended in this error. */
const scriptError = (error: RegExp): RegExp => new RegExp(`Script failed\\n[^]*\\nScript error:\\n(?:${error.source})`);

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
      /path not found: |not a directory: |working directory does not exist: |operation aborted$|script failed\n/,
      /(?:rg: )?(?:regex parse error|error parsing glob|the literal "|compiled regex exceeds)|\[fd error\]: /,
      BLOCKED,
      ...BAD_INPUT,
    ],
    causes: {
      denied: [/Operation aborted|Skipped due to queued user message/, BLOCKED, scriptError(/Script aborted: /)],
      timeout: [scriptError(/Script timed out: /)],
      "edit-ambiguous": [/Found \d+ occurrences of |edits\[\d+\] and edits\[\d+\] overlap/],
      "edit-mismatch": [/Could not find (?:the exact text|edits\[\d+\]) in /],
      "file-not-found": [/Working directory does not exist/],
      "invalid-call": [
        ...BAD_INPUT,
        scriptError(/SyntaxError: .*\n +at codemode|TypeError: tools\.\S+ does not exist/),
      ],
      "command-failed": [/Script failed\n/],
    },
    cancelled: [/Command aborted$/],
    timedOut: [/(?:^|\n)Command timed out after [\d.]+ seconds(?:$|\. The shell exited)/],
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
