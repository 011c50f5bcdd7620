import type { Agent } from "../types.js";
import { database } from "./database.js";
import { redirect } from "./launch.js";
import { readOpencodeLog } from "./log.js";

export const opencode: Agent = {
  command: "opencode",
  title: "opencode",
  packages: /^opencode-(?:ai|linux|darwin|windows)/,
  client: /^opencode/i,
  sessionHeaders: ["x-session-id"],
  redirect,
  logPlaces: (env) => [{ folder: `${env.XDG_DATA_HOME || ".local/share"}/opencode`, names: database.names, depth: 1 }],
  readLog: readOpencodeLog,
  database,
  quirks: { hasBareServerPrefix: true, ignoresNameCase: true },
  objections: {
    name: /^Model tried to call unavailable tool/,
    arguments: /^(?:Error: )?(?:The \S+ tool was called with invalid arguments|Invalid (?:input|arguments) for tool)/,
  },
  wordings: {
    failure: [
      /the \S+ tool was called with invalid/,
      /model tried to call unavailable/,
      /the user (?:rejected permission|has specified a rule)|tool execution aborted/,
      /found multiple (?:exact )?matches for oldString|oldString not found|no changes to apply/,
      /you must read file \S+ before|offset \d+ is out of range/,
    ],
    causes: {
      denied: [/The user (?:has specified a rule|dismissed)|Tool execution (?:aborted|was interrupted)/],
      "invalid-call": [/Offset \d+ is out of range|oldString (?:cannot|must not) be empty/],
    },
    cancelled: [/User aborted the command/],
    timedOut: [/tool terminated command after exceeding timeout/],
    stillRunning: [],
    stamp: [],
    declined: [/The user rejected permission/],
    typedMeanwhile: [],
    injectedTag: [/system-reminder/],
    injectedText: [],
    mediaCaption: [/Attached (?:media|image\(s\)) from tool result:/],
    filesFollow: [],
  },
};
