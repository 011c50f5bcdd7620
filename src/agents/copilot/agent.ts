import { type Agent, JSON_LINES } from "../types.js";
import { redirect } from "./launch.js";
import { readCopilotLog } from "./log.js";

// Its log words many errors more briefly than its requests do, so both forms are here.
export const copilot: Agent = {
  command: "copilot",
  title: "Copilot CLI",
  packages: /^@github\/copilot(?:$|-(?:linux|darwin|win32))/,
  client: /^copilot$/,
  telltaleHeaders: { "user-agent": /^(?:Azure)?(?:OpenAI|Anthropic)\/JS /, "x-initiator": /^(?:user|agent)$/ },
  sessionHeaders: [],
  redirect,
  logPlaces: (env) => [{ folder: `${env.COPILOT_HOME || ".copilot"}/session-state`, names: JSON_LINES, depth: 2 }],
  readLog: readCopilotLog,
  database: undefined,
  quirks: {},
  objections: {
    name: /^Tool '[^']*' does not exist/,
    arguments: /^(?:Invalid inputs?: |Multiple validation errors:|"[^"\n]+": (?:Required|Expected |Invalid ))/,
  },
  wordings: {
    failure: [
      /tool '[^']*' does not exist|the arguments for the tool call '|invalid (?:inputs|view_range): /,
      /(?:path|parent directory) .* (?:does not exist\. (?:please provide|you need)|already exists as a )/,
      /ambiguous match for old_str|no match found: old_str|skill "[^"]*" not found|shellId: \S+ not found/,
      /permission (?:denied because no interactive|to run this tool was denied)|the user rejected this tool call/,
    ],
    causes: {
      denied: [/Permission (?:denied because no interactive|to run this tool was denied)/],
      "edit-ambiguous": [/Ambiguous match for old_str/],
      "edit-mismatch": [/No match found(?:$|: old_str)/],
      "file-not-found": [/Search paths do not exist|Failed to execute with arguments: .* due to error: Error: ENOENT/],
      "invalid-call": [
        /The arguments for the tool call '|Invalid view_range|view_range out of bounds|Path (?:.* )?already exists/,
        /Skill (?:"[^"]*" )?not found|shellId: \S+ not found/,
      ],
    },
    cancelled: [],
    timedOut: [],
    stillRunning: [/<command (?:started in background with shellId|with shellId: \S+ is still running)/],
    stamp: [/<shellId: \S+ completed with exit code 0>/],
    declined: [/The user rejected this tool call/],
    typedMeanwhile: [],
    injectedTag: [/current_datetime|system_notification/],
    injectedText: [],
    mediaCaption: [],
    filesFollow: [],
  },
};
