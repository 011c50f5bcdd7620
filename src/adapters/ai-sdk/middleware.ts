import { z } from "zod";
import type { JsonObject } from "../../json/values.js";
import { checkOptions } from "../../mender/options.js";
import { guarded } from "../../mender/warnings.js";
import type { ClientTraits } from "../../pipeline/judge-call.js";
import { RequestReview } from "../../pipeline/request-review.js";
import { openPipeline } from "../../setup/open-pipeline.js";
import { adapterOptions, textCallsOption } from "../../setup/options.js";
import { readCallOptions } from "./prompt.js";
import { ReplyParts } from "./reply.js";
import { repairingStream } from "./stream.js";
import type { CallOptions, MiddlewareOptions, RepairMiddleware } from "./types.js";

/** Zod takes more than its JSON Schema says, such as a URL with an umlaut, so such faults are left to the SDK. */
const AI_SDK: ClientTraits = { minor: ["bad-format"], keepsDigits: false };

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
  const requests = new RequestReview(pipeline, AI_SDK, options.textCalls ?? "off");
  const replies = new WeakMap<CallOptions, ReplyParts>();

  async function review(
    params: CallOptions,
    history = params.prompt,
  ): Promise<{ prompt: CallOptions["prompt"]; reply: ReplyParts }> {
    const { request, prompt } = readCallOptions({ ...params, prompt: history });
    const origin = { model: options.model, server: options.server, client: "ai-sdk" };
    const { edits, turns } = await requests.begin(request, origin, { reread: () => params.prompt });
    // The SDK has made every past call's arguments an object.
    for (const edit of edits) if ("result" in edit) edit.result.append(edit.addedText);
    return { prompt, reply: new ReplyParts(turns, params.tools, options.mode) };
  }
  const tryReview = guarded("reading the prompt", review, pipeline.settings.warn);

  async function replyTo(params: CallOptions, modelId: string): Promise<ReplyParts> {
    const reply = replies.get(params) ?? (await review(params, [])).reply;
    replies.delete(params);
    reply.review.asked.origin.model ??= modelId;
    return reply;
  }

  return {
    specificationVersion: "v3",
    async transformParams({ params }) {
      const reviewed = await tryReview?.(params)?.catch(() => undefined);
      if (!reviewed) return params;
      const transformed = pipeline.isObserving ? params : { ...params, prompt: reviewed.prompt };
      replies.set(transformed, reviewed.reply);
      return transformed;
    },
    async wrapGenerate({ doGenerate, params, model }) {
      const result = await doGenerate();
      const reply = await replyTo(params, model.modelId);
      const parts = result.content.map((part): JsonObject => ({ ...part }));
      for (const part of parts) reply.read(part);
      const recovery = reply.end(result);
      if (!recovery) return { ...result, content: parts };
      const { addedText, calls, finishReason } = recovery;
      const said = [...parts, { type: "text", text: addedText }].filter(
        ({ type, text }) => type !== "text" || text !== "",
      );
      return { ...result, content: [...said, ...calls], finishReason };
    },
    async wrapStream({ doStream, params, model }) {
      const result = await doStream();
      const stream = result.stream as ReadableStream<JsonObject>;
      return { ...result, stream: stream.pipeThrough(repairingStream(await replyTo(params, model.modelId))) };
    },
  };
}
