import { HistoryBuilder } from "../../history/builder.js";
import type { WireCall } from "../../history/types.js";
import type { JsonObject } from "../../json/values.js";
import { asArray, asObject, asString, objectsIn } from "../../json/values.js";
import { toolSpecsIn } from "../../mender/tool-definition.js";
import { asCount, contentText, findsOtherTools, ResultIn, toolsChosenBy } from "../fields.js";
import type { MessageForm, ModelRequest, Turn } from "../types.js";
import { chatCalls } from "./calls.js";
import { chatFailures } from "./failures.js";
import { editedMessage, REASONING_KEYS, signedReasoningIn } from "./reply.js";

export const chatMessages: MessageForm = {
  key: "messages",
  plain(role, content, replaced) {
    // In thinking mode, DeepSeek demands this field of every message of the model's.
    const needsReasoning = role === "assistant" && replaced.some((message) => "reasoning_content" in message);
    return { role, content, ...(needsReasoning && { reasoning_content: "" }) };
  },
  withoutSteps: (message) => (["assistant", "tool", "function"].includes(message.role as string) ? undefined : message),
};

export function readChatRequest(body: JsonObject): ModelRequest | undefined {
  if (!Array.isArray(body.messages)) return undefined;
  const builder = new HistoryBuilder();
  let hasSignedThinking = false;
  for (const [index, message] of body.messages.map(asObject).entries()) {
    if (message.role === "user") builder.userSpoke(contentText(message.content), message.content);
    if (message.role === "tool")
      builder.toolAnswered(new ResultIn(message, "content", "text", asString(message.tool_call_id)), message.name);
    if (message.role !== "assistant") continue;
    builder.modelSpoke(index, contentText(message.content), chatCalls(message));
    hasSignedThinking ||= signedReasoningIn(message).some(({ signature }) => signature);
  }
  const tools = toolSpecsIn(body.tools);
  return {
    model: asString(body.model),
    isStreamed: body.stream === true,
    tools,
    hasHiddenTools: tools.length < asArray(body.tools).length || tools.some(findsOtherTools),
    maxOutputTokens: asCount(body.max_completion_tokens ?? body.max_tokens),
    isKeptByServer: false,
    hasSignedThinking,
    needsCallIds: true,
    mayCall:
      (body.n ?? 1) === 1 && body.tool_choice !== "none" && (asObject(body.response_format).type ?? "text") === "text",
    chosenTools: toolsChosenBy(body.tool_choice),
    history: builder.history,
    looseResults: builder.looseResults,
  };
}

export function withFailedChatTurn(
  body: JsonObject,
  turn: Turn,
  calls: readonly WireCall[],
  answers: readonly string[],
): JsonObject {
  const message = editedMessage(turn.items[0] ?? {}, { calls: [...calls], addedText: "" });
  // A reply's other fields, such as `annotations`, are refused in a request by strict servers.
  const fields = ["content", "tool_calls", ...REASONING_KEYS, "reasoning_details", "thinking_blocks", "extra_content"];
  const kept = Object.fromEntries(
    fields.filter((key) => key === "content" || (message[key] ?? null) !== null).map((key) => [key, message[key]]),
  );
  const results = answers.map((content, index) =>
    calls[index] ? chatFailures.resultFor(calls[index], content) : { role: "user", content },
  );
  return {
    ...body,
    messages: [
      ...asArray(body.messages),
      { ...chatMessages.plain("assistant", "", objectsIn(body.messages)), ...kept },
      ...results,
    ],
  };
}
