import { gemini } from "../gemini/agent.js";
import type { Agent } from "../types.js";

/** It began as a fork of Gemini CLI, and words most things alike. */
export const qwen: Agent = {
  title: "Qwen Code",
  client: /^QwenCode/i,
  sessionHeaders: [],
  wordings: { ...gemini.wordings, injectedTag: [/system-reminder|state_snapshot/] },
};
