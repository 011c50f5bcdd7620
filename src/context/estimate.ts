import type { JsonObject } from "../json/values.js";
import { isObject } from "../json/values.js";

export const CHARACTERS_PER_TOKEN = 4;

/** About what a screenshot costs. A provider's price for an image does not follow its bytes. */
const TOKENS_PER_MEDIA = 1500;
const MEDIA_TYPE =
  /^(?:input_)?(?:image|file|audio|video|document)(?:_url)?$|^computer_screenshot$|^image_generation_call$/;
const MEDIA_KEYS = new Set(["inlineData", "inline_data", "fileData", "file_data"]);
/** Under these keys stands a tool's own JSON, in which `"type": "file"` means nothing special. */
const DATA_KEYS = new Set(["input", "args", "arguments", "response"]);
/** Clients move cache marks from message to message, and turn plain text into a part to hold one. */
const UNSTEADY_KEYS = new Set(["cache_control", "type"]);
const PROMPT_KEYS = ["system", "instructions", "systemInstruction", "system_instruction"];

function tokensInObject(object: JsonObject): number {
  if (typeof object.type === "string" && MEDIA_TYPE.test(object.type)) return TOKENS_PER_MEDIA;
  let tokens = 0;
  for (const [key, value] of Object.entries(object)) {
    if (UNSTEADY_KEYS.has(key) || value === undefined) continue;
    if (key !== "text") tokens += estimate(key);
    if (MEDIA_KEYS.has(key)) tokens += TOKENS_PER_MEDIA;
    else if (key === "images" && Array.isArray(value)) tokens += value.length * TOKENS_PER_MEDIA;
    else tokens += estimate(DATA_KEYS.has(key) && isObject(value) ? JSON.stringify(value) : value);
  }
  return tokens;
}

/** The tokens in a text, a message or a part of one, with no tokenizer: those differ by model. */
export function estimate(value: unknown): number {
  if (typeof value === "string") return value.length / CHARACTERS_PER_TOKEN;
  if (Array.isArray(value)) return value.reduce((sum: number, item) => sum + estimate(item), 0);
  if (isObject(value)) return tokensInObject(value);
  return value === undefined ? 0 : 1;
}

/** The tokens of a request outside its messages: the system prompt and the tools. */
export function estimatePreamble(body: JsonObject): number {
  return estimate([...PROMPT_KEYS.map((key) => body[key]), JSON.stringify(body.tools)]);
}
