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
