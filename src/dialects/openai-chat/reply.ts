import type { JsonObject } from "../../json/values.js";
import { asArray, asObject, asString, objectsIn } from "../../json/values.js";
import { asCount, isSeal, withMoreTokens } from "../fields.js";
import { SlotCounter, textIn } from "../slots.js";
import type { ModelReply, ReplyEdit, Slot, Turn, TurnEdit } from "../types.js";
import { chatCalls, writeChatCall } from "./calls.js";
import { chatFinishReason, chatStop, deniesCalls, finishReasonIn } from "./stops.js";

export const REASONING_KEYS = ["reasoning_content", "reasoning"];

/** OpenRouter and LiteLLM carry other providers' signatures in these. */
export function signedReasoningIn(message: JsonObject): JsonObject[] {
  if (!message.reasoning_details && !message.thinking_blocks) return [];
  return [...objectsIn(message.reasoning_details), ...objectsIn(message.thinking_blocks)].filter(
    (block) => isSeal(block.signature, block.text ?? block.thinking) || block.data,
  );
}

/** Mistral's content may be a list of parts, with its thinking as a further list in one of them. */
function contentSlots(message: JsonObject, counter: SlotCounter): Slot[] {
  if (!Array.isArray(message.content)) return counter.next(message, "content", "text");
  return objectsIn(message.content).flatMap((part) => [
    ...objectsIn(part.thinking).flatMap((thought) => counter.next(thought, "text", "reasoning")),
    ...counter.next(part, "text", "text"),
  ]);
}

/** The text and reasoning of a message or a delta. Some servers send the reasoning under both of its keys. */
export function chatSlots(message: JsonObject, counter: SlotCounter): Slot[] {
  const text = contentSlots(message, counter);
  if (!message.reasoning_content && !message.reasoning) return text;
  const [key, twin] = REASONING_KEYS.filter((name) => asString(message[name]));
  const [first] = key === undefined ? [] : counter.next(message, key, "reasoning");
  if (!first) return text;
  return twin !== undefined && message[twin] === textIn(first)
    ? [first, { ...first, key: twin, isCopy: true }, ...text]
    : [first, ...text];
}

export function chatTurn(message: JsonObject, finishReason: string | undefined, calls = chatCalls(message)): Turn {
  return {
    calls,
    slots: chatSlots(message, new SlotCounter()),
    stop: finishReason === undefined ? undefined : chatStop(finishReason),
    stopFault: finishReason !== undefined && deniesCalls(finishReason) ? "denies-calls" : undefined,
    isSigned: signedReasoningIn(message).length > 0,
    items: [message],
  };
}

export function chatReply(turns: Turn[], usage: unknown): ModelReply {
  const { prompt_tokens, completion_tokens } = asObject(usage);
  return { turns, promptTokens: asCount(prompt_tokens), outputTokens: asCount(completion_tokens) };
}

export function readChatReply({ choices, usage }: JsonObject): ModelReply | undefined {
  if (!Array.isArray(choices)) return undefined;
  // A whole reply has ended, whether or not it says why.
  return chatReply(
    choices
      .map(asObject)
      .map(({ message, finish_reason }) => chatTurn(asObject(message), finishReasonIn(finish_reason) ?? "stop")),
    usage,
  );
}

export function withMoreChatTokens(body: JsonObject, { extraOutputTokens }: ReplyEdit): JsonObject {
  return body.usage
    ? { ...body, usage: withMoreTokens(body.usage, ["completion_tokens", "total_tokens"], extraOutputTokens) }
    : body;
}

/** Gemini's encrypted reasoning, as OpenRouter carries it, is bound to the retry's calls and has to go along. */
export function carriedReasoning({ retry, calls }: TurnEdit): JsonObject {
  const encrypted = objectsIn(retry?.items[0]?.reasoning_details).filter(
    ({ type, format }) => type === "reasoning.encrypted" && !/anthropic/.test(String(format)),
  );
  return calls.length > 0 && encrypted.length > 0 ? { reasoning_details: encrypted } : {};
}

export function editedMessage(message: JsonObject, edit: TurnEdit): JsonObject {
  const { tool_calls: _sent, ...rest } = message;
  const { content } = message;
  const text = Array.isArray(content)
    ? [
        ...content.filter((part) => asObject(part).text !== ""),
        ...(edit.addedText ? [{ type: "text", text: edit.addedText }] : []),
      ]
    : (asString(content) ?? "") + edit.addedText;
  const calls = edit.calls.length > 0 && { tool_calls: edit.calls.map(writeChatCall) };
  return { ...rest, content: calls && text.length === 0 ? null : text, ...carriedReasoning(edit), ...calls };
}

export function writeChatReply(body: JsonObject, _reply: ModelReply, edit: ReplyEdit): JsonObject {
  const choices = asArray(body.choices)
    .map(asObject)
    .map((choice, index) => {
      const turn = edit.turns[index];
      return turn
        ? {
            ...choice,
            message: editedMessage(asObject(choice.message), turn),
            finish_reason: chatFinishReason(choice.finish_reason, turn),
          }
        : choice;
    });
  return withMoreChatTokens({ ...body, choices }, edit);
}
