import type { Rule } from "./types.js";

/** The formats of calls that come as text, and the models that write each. `leaks/formats/` reads them. */
const WRITTEN_BY = {
  hermes: "Hermes and Qwen",
  "qwen-xml": "Qwen3-Coder, Qwen3.5, Nemotron and Seed",
  llama: "Llama 3",
  dsml: "DeepSeek V3.2 and V4",
  invoke: "Claude and MiniMax M2",
  minimax: "MiniMax M3",
  "kimi-k3": "Kimi K3",
  harmony: "gpt-oss",
  deepseek: "DeepSeek V3, V3.1 and R1",
  kimi: "Kimi K2",
  glm: "GLM",
  gemma: "Gemma 4 and FunctionGemma",
  mistral: "Mistral",
  pythonic: "Llama 4, LFM2, Olmo 3, Gemma 3 and Gemini",
  json: "many small models",
};

export type LeakFormatName = keyof typeof WRITTEN_BY;

/** One rule for each format, so that each is counted, and can be switched off, by itself. */
export const RECOVERY_RULES: readonly Rule[] = Object.entries(WRITTEN_BY).map(([format, models]) => ({
  name: `recover-${format}-call`,
  description: `Turns a call that came as text, in the form that ${models} write, into a real one.`,
  advice: "make each call through the tool interface, not as text in your reply",
  recovers: format,
}));
