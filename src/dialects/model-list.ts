import type { JsonObject } from "../json/values.js";
import { asObject, asString, objectsIn } from "../json/values.js";
import { asCount } from "./fields.js";
import type { Dialect } from "./types.js";

/** As Anthropic, Gemini, vLLM, OpenRouter, Groq and Mistral call it. OpenAI's own list does not tell. */
const WINDOW_KEYS = [
  "max_input_tokens",
  "inputTokenLimit",
  "max_model_len",
  "context_length",
  "context_window",
  "max_context_length",
];

/** The path and query of the model list that stands beside the endpoint for replies. */
export function modelListPath({ endpoint, modelListQuery = {} }: Dialect, path: string, query: string): string {
  // Parameters such as `key` and `api-version` are needed for the list too.
  const parameters = new URLSearchParams(query);
  for (const [name, value] of Object.entries(modelListQuery))
    if (value === null) parameters.delete(name);
    else parameters.set(name, value);
  return `${path.replace(endpoint, "")}/models${parameters.size > 0 ? `?${parameters}` : ""}`;
}

/** Ollama's `/api/ps`, from the path of any of its endpoints. */
export function loadedModelsPath({ endpoint, apiRoot }: Dialect, path: string): string {
  const base = path.replace(endpoint, "");
  return `${base.endsWith(apiRoot) ? base.slice(0, base.length - apiRoot.length) : base}/api/ps`;
}

function windowIn(entry: JsonObject): number | undefined {
  return WINDOW_KEYS.map((key) => asCount(entry[key])).find(Boolean);
}

/** Gives each model's window in tokens, where the list tells. */
export function readModelList(list: unknown): (model: string) => number | undefined {
  const entries = [list, asObject(list).data, asObject(list).models].flatMap(objectsIn);
  const windows = new Map<string, number>();
  for (const entry of entries) {
    const [name, window] = [asString(entry.id ?? entry.name)?.replace(/^models\//, ""), windowIn(entry)];
    if (name === undefined || window === undefined) continue;
    windows.set(name, window);
    // Anthropic lists a model under its date and Ollama under its tag, and both take the name without it too.
    const short = name.replace(/-\d{8}$|:latest$/, "");
    if (!windows.has(short)) windows.set(short, window);
  }
  // llama.cpp gives the size that it was started with, and with one model it answers to any name.
  const served = objectsIn(asObject(list).data);
  const startedWith = (model: string): number | undefined =>
    asCount(asObject(served.find(({ id }) => id === model || served.length === 1)?.meta).n_ctx) || undefined;
  return (model) => windows.get(model.replace(/^models\//, "")) ?? startedWith(model);
}
