import type { Agent } from "../types.js";
import { database } from "./database.js";
import { redirect } from "./launch.js";
import { readHermesLog } from "./log.js";

export const hermes: Agent = {
  command: "hermes",
  title: "Hermes Agent",
  packages: /^hermes-(?:agent|acp)(?:$|[=[])/,
  client: /^hermes(?:$|-?(?:agent|cli))/i,
  // It sends this to OpenRouter and a few others.
  telltaleHeaders: { "x-title": /^Hermes Agent$/ },
  sessionHeaders: [],
  redirect,
  logPlaces(env) {
    const home = env.HERMES_HOME || (env.LOCALAPPDATA ? `${env.LOCALAPPDATA}/hermes` : ".hermes");
    return [
      { folder: home, names: database.names, depth: 1 },
      { folder: `${home}/profiles`, names: database.names, depth: 2 },
    ];
  },
  readLog: readHermesLog,
  database,
  quirks: { ignoresNameCase: true, repairsJson: true },
  // It has no check of its own against a schema, so these are its tools' words.
  objections: {
    name: /^Tool '[^']*' does not exist/,
    arguments:
      /^(?:(?:Error: )?Invalid JSON arguments|\w+: missing required field|Invalid command: expected string|old_string and new_string required|todos must be a list|Failed to execute command: '.+' not supported between)/,
  },
  wordings: {
    // Its error comes after the fields that it has left empty.
    failure: [/\{(?:"\w+": (?:""|0|-1|false|"error"), )+"error": "[^"]/, /tool '[^']*' does not exist/],
    causes: {
      denied: [/BLOCKED(?::| \(| by )/],
      "edit-mismatch": [/Could not find a match for old_string/],
      "file-not-found": [/Failed to read file: /],
      "invalid-call": [/Foreground timeout \d+s exceeds|Skill '[^']*' not found/],
    },
    cancelled: [/\[Command interrupted/],
    timedOut: [/\[Command timed out after \d+s\]/],
    stillRunning: [/(?:\{"output": ")?Background process started/],
    stamp: [/\[Tool loop (?:warning|hard stop): .*\]/],
    declined: [/(?:\{"output": "", "exit_code": -1, "error": ")?BLOCKED: User denied/],
    typedMeanwhile: [/\[OUT-OF-BAND USER MESSAGE/],
    injectedTag: [/memory-context/],
    injectedText: [
      /\[System: (?:Continue now|Your previous|The previous)|\[CONTEXT COMPACTION — REFERENCE ONLY\]/,
      /You just executed tool calls but returned an empty response/,
    ],
    mediaCaption: [],
    filesFollow: [],
  },
};
