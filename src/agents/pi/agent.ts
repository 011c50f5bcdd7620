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
    failure: [],
    timedOut: [],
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
