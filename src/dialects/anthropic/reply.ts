import type { JsonObject } from "../../json/values.js";
import { asObject, objectsIn } from "../../json/values.js";
import { asCount, withMoreTokens } from "../fields.js";
import { editedItems } from "../items.js";
import { SlotCounter } from "../slots.js";
import type { ModelReply, ReplyEdit, Slot, Stop, Turn, TurnEdit } from "../types.js";
import { anthropicBlocks, anthropicCall, isSignedThinking } from "./calls.js";

const STOPS: Record<string, Stop> = {
  end_turn: "finished",
  tool_use: "finished",
  stop_sequence: "finished",
  max_tokens: "cut-off",
  model_context_window_exceeded: "cut-off",
};

export function anthropicSlots(block: JsonObject, counter: SlotCounter): Slot[] {
  return [...counter.next(block, "text", "text"), ...counter.next(block, "thinking", "reasoning")];
}

export function anthropicReply(blocks: JsonObject[], stopReason: unknown, usage: JsonObject): ModelReply {
  const counter = new SlotCounter();
  const turn: Turn = {
    calls: blocks.flatMap((block) => anthropicCall(block) ?? []),
    slots: blocks.flatMap((block) => anthropicSlots(block, counter)),
    stop: stopReason ? (STOPS[String(stopReason)] ?? "stopped") : undefined,
    stopFault: stopReason === "end_turn" ? "denies-calls" : undefined,
    isSigned: blocks.some(isSignedThinking),
    hasForeignItems: blocks.some(
      ({ type }) => type !== "text" && type !== "tool_use" && !String(type).endsWith("thinking"),
    ),
    items: blocks,
  };
  // Cached tokens are counted apart from the others.
  const prompt = [usage.input_tokens, usage.cache_read_input_tokens, usage.cache_creation_input_tokens].flatMap(
    (count) => asCount(count) ?? [],
  );
  return {
    turns: [turn],
    promptTokens: prompt.length > 0 ? prompt.reduce((sum, count) => sum + count) : undefined,
    outputTokens: asCount(usage.output_tokens),
  };
}

export function readAnthropicReply({ type, content, stop_reason, usage }: JsonObject): ModelReply | undefined {
  // Ollama gives null for no content.
  return Array.isArray(content) || (type === "message" && !content)
    ? anthropicReply(objectsIn(content), stop_reason ?? "end_turn", asObject(usage))
    : undefined;
}

export function anthropicStopReason(sent: unknown, edit: TurnEdit | undefined): unknown {
  if (!edit || STOPS[String(sent ?? "end_turn")] !== "finished") return sent;
  return edit.calls.length > 0 ? "tool_use" : "end_turn";
}

export function writeAnthropicReply(
  body: JsonObject,
  { turns: [turn] }: ModelReply,
  { turns: [edit], extraOutputTokens }: ReplyEdit,
): JsonObject {
  return {
    ...body,
    content: turn && edit ? editedItems(turn, edit, anthropicBlocks) : body.content,
    stop_reason: anthropicStopReason(body.stop_reason, edit),
    usage: withMoreTokens(body.usage, ["output_tokens"], extraOutputTokens),
  };
}
