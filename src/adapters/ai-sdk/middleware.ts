import { z } from "zod";
import type { JsonObject } from "../../json/values.js";
import { checkOptions } from "../../mender/options.js";
import { guarded } from "../../mender/warnings.js";
import { Receipts } from "../../pipeline/receipts.js";
import { openPipeline } from "../../setup/open-pipeline.js";
import { adapterOptions, textCallsOption } from "../../setup/options.js";
import { History } from "./history.js";
import { asToolCallsReason, recoveringStream, withRecoveredCalls } from "./leaks.js";
import { hitTokenLimit, Reply } from "./reply.js";
import { observingStream, repairingStream } from "./stream.js";
import type { CallOptions, MiddlewareOptions, RepairMiddleware } from "./types.js";

const middlewareOptions = z.strictObject({ ...adapterOptions, textCalls: textCallsOption });

/**
 * A middleware that repairs tool calls before the AI SDK validates them, and tells the model in its next prompt.
 *
 * @example
 * const model = wrapLanguageModel({ model: openai("gpt-5"), middleware: repairMiddleware() });
 */
export function repairMiddleware(options: MiddlewareOptions = {}): RepairMiddleware {
  checkOptions(middlewareOptions, options, "repairMiddleware");
  const pipeline = openPipeline(options);
  const receipts = new Receipts();
  const histories = new WeakMap<CallOptions, History>();
  const readHistory = guarded(
    "reading the prompt",
    (prompt: CallOptions["prompt"]) => new History(pipeline, receipts, prompt),
    pipeline.settings.warn,
  );

  function replyTo(params: CallOptions, modelId: string): Reply {
    const history = histories.get(params) ?? new History(pipeline, receipts, []);
    return new Reply(pipeline, receipts, history, params, options.model ?? modelId);
  }

  return {
    specificationVersion: "v3",
    async transformParams({ params }) {
      const history = readHistory?.(params.prompt);
      if (!history) return params;
      const transformed = pipeline.isObserving ? params : { ...params, prompt: history.prompt };
      histories.set(transformed, history);
      return transformed;
    },
    async wrapGenerate({ doGenerate, params, model }) {
      const result = await doGenerate();
      const reply = replyTo(params, model.modelId);
      const recovered = reply.scan && withRecoveredCalls(reply, result.content, result.finishReason);
      if (recovered) return { ...result, content: recovered, finishReason: asToolCallsReason(result.finishReason) };
      return { ...result, content: reply.mendAll(result.content, hitTokenLimit(result.finishReason)) };
    },
    async wrapStream({ doStream, params, model }) {
      const result = await doStream();
      const reply = replyTo(params, model.modelId);
      const stream = result.stream as ReadableStream<JsonObject>;
      const repaired = stream.pipeThrough(pipeline.isObserving ? observingStream(reply) : repairingStream(reply));
      return { ...result, stream: reply.scan ? repaired.pipeThrough(recoveringStream(reply, reply.scan)) : repaired };
    },
  };
}
