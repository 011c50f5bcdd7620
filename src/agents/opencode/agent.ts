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
  quirks: { hasBareServerPrefix: true },
  objections: {
    name: /^Model tried to call unavailable tool/,
    arguments: /^(?:Error: )?(?:The \S+ tool was called with invalid arguments|Invalid (?:input|arguments) for tool)/,
  },
  wordings: {
    failure: [
      /the \S+ tool was called with invalid/,
      /model tried to call unavailable/,
      /the user rejected permission/,
    ],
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
