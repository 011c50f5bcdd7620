import { CHAT, gemini } from "../gemini/agent.js";
import type { Agent } from "../types.js";
import { redirect } from "./launch.js";
import { readQwenLog } from "./log.js";

/** It began as a fork of Gemini CLI, and words most things alike. */
export const qwen: Agent = {
  command: "qwen",
  title: "Qwen Code",
  packages: /^@qwen-code\/qwen-code$/,
  client: /^QwenCode/i,
  sessionHeaders: [],
  redirect,
  logPlaces: (env) =>
    ["projects", "tmp"].map((name) => ({
      folder: `${env.QWEN_RUNTIME_DIR || env.QWEN_HOME || ".qwen"}/${name}`,
      names: CHAT,
    })),
  readLog: readQwenLog,
  database: undefined,
  quirks: { repairsJson: true },
  objections: gemini.objections,
  wordings: { ...gemini.wordings, injectedTag: [/system-reminder|state_snapshot/] },
};
