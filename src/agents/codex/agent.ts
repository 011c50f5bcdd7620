import { type Agent, JSON_LINES } from "../types.js";
import { redirect } from "./launch.js";
import { readCodexLog } from "./log.js";

export const codex: Agent = {
  command: "codex",
  title: "Codex",
  packages: /^@openai\/codex(?:$|-(?:linux|darwin|win32))/,
  client: /^codex/i,
  sessionHeaders: ["session-id"],
  redirect,
  logPlaces: (env) =>
    ["sessions", "archived_sessions"].map((name) => ({
      folder: `${env.CODEX_HOME || ".codex"}/${name}`,
      names: JSON_LINES,
    })),
  readLog: readCodexLog,
  database: undefined,
  quirks: { hadNoNamespaces: true },
  objections: { name: /^unsupported (?:custom tool )?call/, arguments: /^failed to parse function arguments/ },
  wordings: {
    failure: [/unsupported (?:custom tool )?call/, /apply_patch verification failed/],
    causes: {
      denied: [/aborted(?: by user|$)|(?:exec command|patch) rejected|.*\bRejected\("|approval policy is /],
      "edit-mismatch": [/apply_patch verification failed: (?:Error: )?Failed to find /],
      "file-not-found": [/(?:exec_command failed|execution error).*No such file or directory/],
    },
    cancelled: [/aborted by user/],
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
