import type { TextCalls } from "../../leaks/options.js";
import type { AdapterOptions } from "../../setup/options.js";

// The parts of the AI SDK's language model specification that we touch, so that `ai` need not be a dependency.

export interface CallOptions {
  prompt: readonly { role: string; content: unknown }[];
  tools?: readonly { type: string; name: string }[] | undefined;
  toolChoice?: { type: string; toolName?: string } | undefined;
  maxOutputTokens?: number | undefined;
  responseFormat?: { type: string } | undefined;
}

export interface GenerateResult {
  content: readonly { type: string }[];
  finishReason: unknown;
  usage?: unknown;
}

export interface StreamResult {
  stream: unknown;
}

interface Wrapped {
  params: CallOptions;
  model: { modelId: string };
}

export interface RepairMiddleware {
  readonly specificationVersion: "v3";
  transformParams<Params extends CallOptions>(options: { params: Params }): Promise<Params>;
  wrapGenerate<Result extends GenerateResult>(
    options: Wrapped & { doGenerate(): PromiseLike<Result> },
  ): Promise<Result>;
  wrapStream<Result extends StreamResult>(options: Wrapped & { doStream(): PromiseLike<Result> }): Promise<Result>;
}

export interface MiddlewareOptions extends AdapterOptions {
  /** The name under which the model is counted. The default is the wrapped model's id. */
  model?: string | undefined;
  /** Which calls are recovered when a model leaks them as text. The default is `off`. */
  textCalls?: TextCalls | undefined;
}

/**
 * Under this key a repaired or refused call has our mark in its provider metadata. The SDK hands that back in later
 * prompts, so the conversation carries its own state and a shared middleware has none to mix up.
 */
export const MARK_KEY = "toolmend";
