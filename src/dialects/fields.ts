import type { PastResult, WireCall } from "../history/types.js";
import type { JsonObject } from "../json/values.js";
import { asObject, asString, isObject, objectsIn } from "../json/values.js";
import type { ToolSpec } from "../mender/types.js";
import { ExactNumber, parseExactly, writeJson } from "../syntax/exact-json.js";

// Small readings and edits that several dialects share.

/** Gemini 3 demands a signature on a step's first call, and takes this one for calls that it did not sign. */
export const NO_SIGNATURE = "skip_thought_signature_validator";

/** A random id, as vLLM gives, or words, as Ollama does. */
const STAND_IN = /^[\da-f]{8}(?:-?[\da-f]{4}){3}-?[\da-f]{12}$| /i;

/** Whether a provider will check this signature or encrypted reasoning. Local servers only fill the field. */
export function isSeal(value: unknown, reasoning?: unknown): boolean {
  return typeof value === "string" && value !== "" && value !== reasoning && !STAND_IN.test(value);
}

export function asCount(value: unknown): number | undefined {
  const count = value instanceof ExactNumber ? Number(value) : value;
  return typeof count === "number" && count >= 0 ? count : undefined;
}

/** A copy of a usage object with more tokens under those of the keys that it has. */
export function withMoreTokens(usage: unknown, keys: readonly string[], more: number): unknown {
  if (!isObject(usage) || more === 0) return usage;
  const raised = keys.filter((key) => asCount(usage[key]) !== undefined).map((key) => [key, Number(usage[key]) + more]);
  return { ...usage, ...Object.fromEntries(raised) };
}

export function argumentText({ arguments: args }: WireCall): string {
  return typeof args === "string" ? args : writeJson(args ?? {});
}

export function argumentObject({ arguments: args }: WireCall): unknown {
  return typeof args === "string" ? (parseExactly(args) ?? {}) : (args ?? {});
}

/** Content as the dialects give it: a string, or a list of parts. */
export function contentText(content: unknown): string {
  return (
    asString(content) ??
    objectsIn(content)
      .flatMap((part) => asString(part.text) ?? [])
      .join("\n")
  );
}

/** A result whose content is under `key`. `textType` is the dialect's type for a part with text. */
export class ResultIn implements PastResult {
  readonly text: string;

  constructor(
    readonly wire: JsonObject,
    private readonly key: string,
    private readonly textType: string,
    readonly id: string | undefined,
    readonly isError: boolean | undefined = undefined,
  ) {
    this.text = contentText(wire[key]);
  }

  content(): unknown {
    return this.wire[this.key];
  }

  replace(text: string): void {
    this.wire[this.key] = text;
  }

  append(text: string): void {
    const content = this.content();
    this.wire[this.key] = Array.isArray(content)
      ? [...content, { type: this.textType, text }]
      : [content, text].filter(Boolean).join("\n\n");
  }
}

/** The message with only those of its parts that pass; undefined if none does. */
export function withPartsThat(
  message: JsonObject,
  key: string,
  passes: (part: JsonObject) => boolean,
): JsonObject | undefined {
  const parts = objectsIn(message[key]);
  const kept = parts.filter(passes);
  if (kept.length === parts.length) return message;
  return kept.length > 0 ? { ...message, [key]: kept } : undefined;
}

/** The tools that a `tool_choice` forces or allows. Undefined if it leaves the choice to the model. */
export function toolsChosenBy(choice: unknown): string[] | undefined {
  if (!isObject(choice) || choice.type === "auto" || choice.type === "any") return undefined;
  const listed = asObject(choice.allowed_tools).tools ?? choice.tools ?? [choice];
  return objectsIn(listed).flatMap((tool) => asString(asObject(tool.function).name ?? tool.name) ?? []);
}

/** A tool through which the model loads further ones, which it may then call by name. */
export function findsOtherTools({ name }: ToolSpec): boolean {
  return /^(?:tool_?search|search_?tools?)/i.test(name);
}

export function openaiError(status: number, message: string): JsonObject {
  return {
    error: { message, type: status >= 500 ? "server_error" : "invalid_request_error", param: null, code: null },
  };
}

/** Whether a request's `tool_choice` demands a call. */
export function requiresCall({ tool_choice: choice }: JsonObject): boolean {
  const { type, mode, allowed_tools } = asObject(choice);
  const words = [choice, type, mode, asObject(allowed_tools).mode];
  return words.some((word) => ["required", "any", "tool", "function", "custom"].includes(word as string));
}

export function unstreamed({ stream_options: _options, ...body }: JsonObject, path: string): [JsonObject, string] {
  return [{ ...body, stream: false }, path];
}

export function functionSchemaPlaces(functions: readonly JsonObject[]): [JsonObject, string][] {
  return functions.map((declared) => [declared, "parameters"]);
}

/** For tools that are declared under `function`. */
export function nestedSchemaPlaces({ tools }: JsonObject): [JsonObject, string][] {
  return functionSchemaPlaces(objectsIn(objectsIn(tools).map((tool) => tool.function)));
}
