import type { Agent } from "../types.js";
import { redirect } from "./launch.js";
import { readGeminiLog } from "./log.js";

export const CHAT = /(?:^|[\\/])(?:chats|subagents)[\\/].*\.jsonl?$(?<!\.(?:meta|runtime)\.json)/;

export const gemini: Agent = {
  command: "gemini",
  title: "Gemini CLI",
  packages: /^@google\/gemini-cli$/,
  client: /^GeminiCLI/i,
  sessionHeaders: [],
  redirect,
  logPlaces: (env) => [{ folder: `${env.GEMINI_CLI_HOME || "."}/.gemini/tmp`, names: CHAT }],
  readLog: readGeminiLog,
  database: undefined,
  quirks: {},
  objections: {
    name: /^Tool ".*" not found/,
    arguments: /^(?:Error: )?(?:Invalid parameters provided\. Reason: )?params\b/,
  },
  wordings: {
    failure: [/params\S* must /, /\[Operation Cancelled\]/, /Command was (?:automatically )?cancelled/],
    causes: {
      denied: [
        /\[Operation Cancelled\]|(?:Command|Tool (?:call|execution)) (?:was )?(?:cancelled|blocked|denied)/,
        /Tool execution for .* (?:denied|requires user)|Path not in workspace|Command (?:rejected|substitution)/,
      ],
      timeout: [/Command was automatically cancelled because it exceeded the timeout/],
      "edit-ambiguous": [/Failed to edit[,.] (?:[Ee]xpected \d+ occurrences? but found|Found \d+ occurrences)/],
      "edit-mismatch": [/Failed to edit, (?:0 occurrences|could not find)/],
      "file-not-found": [/Could not read file because (?:no file was found|the provided path is a directory)/],
      "invalid-call": [/(?:File path|Path|Directory) must be (?:an )?absolute/],
    },
    cancelled: [],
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
