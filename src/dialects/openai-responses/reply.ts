import type { JsonObject } from "../../json/values.js";
import { asObject, asString, objectsIn } from "../../json/values.js";
import { toolSpecsIn } from "../../mender/tool-definition.js";
import { asCount, contentText, isSeal, withMoreTokens } from "../fields.js";
import { editedItems } from "../items.js";
import { SlotCounter } from "../slots.js";
import type { Channel, ModelReply, ReplyEdit, Stop, Turn } from "../types.js";
import { responsesCall, responsesItems, toolsAddedBy } from "./calls.js";

/** Items that a hidden turn can hold: they need no answer, or one that we can give. */
const REPLAYABLE = new Set([
  "message",
  "reasoning",
  "function_call",
  "custom_tool_call",
  "web_search_call",
  "tool_search_output",
]);
const PART_CHANNELS: Record<string, Channel> = { output_text: "text", reasoning_text: "reasoning" };

export function channelOfPart(part: JsonObject): Channel | undefined {
  return PART_CHANNELS[String(part.type)];
}

function isSealed({ type, encrypted_content, summary, content }: JsonObject): boolean {
  return type === "reasoning" && isSeal(encrypted_content, contentText(summary) || contentText(content));
}

function stopOf({ status, incomplete_details: details }: JsonObject, items: readonly JsonObject[]): Stop {
  if (status === "incomplete") return asObject(details).reason === "max_output_tokens" ? "cut-off" : "stopped";
  if (status !== undefined && status !== "completed") return "stopped";
  return items.some((item) => item.status === "incomplete" && (item.type === "message" || responsesCall(item)))
    ? "cut-off"
    : "finished";
}

/** `response` is undefined for a stream that has not ended. */
export function responsesReply(items: JsonObject[], response: JsonObject | undefined): ModelReply {
  const counter = new SlotCounter();
  const calls = items.flatMap((item) => responsesCall(item) ?? []);
  const turn: Turn = {
    calls,
    slots: items
      .flatMap(({ content }) => objectsIn(content))
      .flatMap((part) => {
        const channel = channelOfPart(part);
        return channel ? counter.next(part, "text", channel) : [];
      }),
    stop: response && stopOf(response, items),
    isSigned: items.some(isSealed),
    hasNamelessTools: objectsIn(response?.tools).some(({ name }) => name === ""),
    isUnstored: response?.store === false,
    hasForeignItems: items.some(({ type, execution }) => !REPLAYABLE.has(String(type)) && execution !== "server"),
    addedTools: toolSpecsIn(items.flatMap(toolsAddedBy)),
    items,
  };
  const { input_tokens, output_tokens } = asObject(response?.usage);
  return {
    id: asString(response?.id),
    turns: [turn],
    promptTokens: asCount(input_tokens),
    outputTokens: asCount(output_tokens),
  };
}

export function readResponsesReply(body: JsonObject): ModelReply | undefined {
  // Ollama gives null for an output with nothing in it.
  const isReply = Array.isArray(body.output) || (body.output === null && body.object === "response");
  return isReply ? responsesReply(objectsIn(body.output), body) : undefined;
}

export function withOutput(response: JsonObject, output: unknown, { extraOutputTokens }: ReplyEdit): JsonObject {
  const usage = withMoreTokens(response.usage, ["output_tokens", "total_tokens"], extraOutputTokens);
  const messages = objectsIn(output).filter(({ type }) => type === "message");
  const text = typeof response.output_text === "string" && {
    output_text: messages.map(({ content }) => contentText(content)).join(""),
  };
  return { ...response, output, ...text, usage };
}

export function writeResponsesReply(body: JsonObject, { turns: [turn] }: ModelReply, edit: ReplyEdit): JsonObject {
  const [turnEdit] = edit.turns;
  return withOutput(body, turn && turnEdit ? editedItems(turn, turnEdit, responsesItems) : body.output, edit);
}
