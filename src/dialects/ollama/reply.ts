import type { JsonObject } from "../../json/values.js";
import { asObject, asString, isObject } from "../../json/values.js";
import { asCount, withMoreTokens } from "../fields.js";
import { SlotCounter } from "../slots.js";
import type { ModelReply, ReplyEdit, Slot, Stop, TurnEdit } from "../types.js";
import { ollamaCalls, withOllamaCalls } from "./calls.js";

/** Ollama says `stop` after calls too. Servers that imitate it may say `tool_calls`. */
const STOPS: Record<string, Stop> = { stop: "finished", tool_calls: "finished", length: "cut-off" };

export function ollamaSlots(message: JsonObject, counter: SlotCounter): Slot[] {
  return [...counter.next(message, "thinking", "reasoning"), ...counter.next(message, "content", "text")];
}

function stopOf({ error, done, done_reason }: JsonObject): Stop | undefined {
  if (error) return "stopped";
  return done ? (STOPS[String(done_reason || "stop")] ?? "stopped") : undefined;
}

/** `ending` is the whole reply, or the last line of a stream. */
export function ollamaReply(message: JsonObject, ending: JsonObject): ModelReply {
  const turn = {
    calls: ollamaCalls(message),
    slots: ollamaSlots(message, new SlotCounter()),
    stop: stopOf(ending),
    isSigned: false,
    items: [message],
  };
  return { turns: [turn], promptTokens: asCount(ending.prompt_eval_count), outputTokens: asCount(ending.eval_count) };
}

export function readOllamaReply(body: JsonObject): ModelReply | undefined {
  return isObject(body.message) ? ollamaReply(body.message, body) : undefined;
}

export function editedOllamaMessage({ tool_calls: _sent, ...message }: JsonObject, edit: TurnEdit): JsonObject {
  return { ...message, content: (asString(message.content) ?? "") + edit.addedText, ...withOllamaCalls(edit.calls) };
}

export function withMoreOllamaTokens(body: JsonObject, { extraOutputTokens }: ReplyEdit): JsonObject {
  return asObject(withMoreTokens(body, ["eval_count"], extraOutputTokens));
}

export function writeOllamaReply(body: JsonObject, _reply: ModelReply, edit: ReplyEdit): JsonObject {
  const [turn] = edit.turns;
  const message = turn ? editedOllamaMessage(asObject(body.message), turn) : body.message;
  return withMoreOllamaTokens({ ...body, message }, edit);
}
