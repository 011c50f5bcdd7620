import type { TextCalls } from "../../leaks/options.js";
import type { Refusal } from "../../pipeline/pipeline.js";
import type { AdapterOptions } from "../../setup/options.js";

// The parts of the AI SDK's language model specification that we touch, so that `ai` need not be a dependency.

export interface CallOptions {
  prompt: readonly { role: string; content: unknown }[];
  tools?: readonly { type: string; name: string }[] | undefined;
  toolChoice?: { type: string } | undefined;
  responseFormat?: { type: string } | undefined;
}

export interface GenerateResult {
  content: readonly { type: string }[];
  finishReason: unknown;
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
 * What we attach to a repaired or refused call as provider metadata. The SDK hands it back in later prompts, so the
 * conversation carries its own state and a shared middleware has none to mix up.
 */
export interface Mark {
  /** Finds the call's receipt. */
  key: string;
  note?: string;
  warning?: string;
  refusal?: Refusal;
  /** The argument text as the model sent it, when it is small. */
  sent?: string;
}

export const MARK_KEY = "toolmend";
