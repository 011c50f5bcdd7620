import { HistoryBuilder } from "../../history/builder.js";
import type { WireCall } from "../../history/types.js";
import type { JsonObject } from "../../json/values.js";
import { asArray, asObject, asString } from "../../json/values.js";
import { toolSpecsIn } from "../../mender/tool-definition.js";
import { asCount, contentText, findsOtherTools, ResultIn } from "../fields.js";
import type { MessageForm, ModelRequest, Turn } from "../types.js";
import { ollamaCalls } from "./calls.js";
import { ollamaFailures } from "./failures.js";
import { editedOllamaMessage } from "./reply.js";

export const ollamaMessages: MessageForm = {
  key: "messages",
  plain: (role, content) => ({ role, content }),
  withoutSteps: (message) => (message.role === "assistant" || message.role === "tool" ? undefined : message),
};

/** A result's images stand beside its text, and not among its parts. */
class OllamaResult extends ResultIn {
  constructor(private readonly message: JsonObject) {
    super(message, "content", "text", asString(message.tool_call_id) || undefined);
  }

  override content(): unknown {
    const { content, images } = this.message;
    const pictures = asArray(images).map((data) => ({ type: "image", data }));
    return pictures.length > 0 ? [{ type: "text", text: content }, ...pictures] : content;
  }

  override replace(text: string): void {
    super.replace(text);
    this.message.images = undefined;
  }

  override append(text: string): void {
    this.message.content = [this.message.content, text].filter(Boolean).join("\n\n");
  }
}

export function readOllamaRequest(body: JsonObject): ModelRequest | undefined {
  // With no messages, a request only loads the model.
  if (typeof body.model !== "string" || !Array.isArray(body.messages ?? [])) return undefined;
  const builder = new HistoryBuilder();
  for (const [index, message] of asArray(body.messages).map(asObject).entries()) {
    const { role, content } = message;
    if (role === "user") builder.userSpoke(contentText(content));
    if (role === "assistant") builder.modelSpoke(index, contentText(content), ollamaCalls(message));
    if (role === "tool")
      builder.toolAnswered(new OllamaResult(message), message.tool_name || message.name || undefined);
  }
  const tools = toolSpecsIn(body.tools);
  return {
    model: body.model,
    isStreamed: body.stream !== false,
    tools,
    hasHiddenTools: tools.length < asArray(body.tools).length || tools.some(findsOtherTools),
    maxOutputTokens: asCount(asObject(body.options).num_predict),
    window: asCount(asObject(body.options).num_ctx) || undefined,
    isKeptByServer: false,
    hasSignedThinking: false,
    mayCall: !body.format,
    chosenTools: undefined,
    history: builder.history,
    looseResults: builder.looseResults,
  };
}

export function withFailedOllamaTurn(
  body: JsonObject,
  turn: Turn,
  calls: readonly WireCall[],
  answers: readonly string[],
): JsonObject {
  const message = editedOllamaMessage(turn.items[0] ?? {}, { calls: [...calls], addedText: "" });
  const results = answers.map((content, index) =>
    calls[index] ? ollamaFailures.resultFor(calls[index], content) : { role: "user", content },
  );
  return { ...body, messages: [...asArray(body.messages), { ...message, role: "assistant" }, ...results] };
}
