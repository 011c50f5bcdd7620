import { anthropicCall } from "../../dialects/anthropic/calls.js";
import { anthropicReply, anthropicSlots } from "../../dialects/anthropic/reply.js";
import { contentText } from "../../dialects/fields.js";
import { SlotCounter, saidIn } from "../../dialects/slots.js";
import type { WireCall } from "../../history/types.js";
import { asObject, asString, type JsonObject, objectsIn } from "../../json/values.js";
import type { LogState, Repetition } from "../state/log-state.js";
import type { PastCall } from "../state/types.js";
import { beginChatRequest } from "./openai-chat.js";
import type { Reader } from "./reader.js";

/** A call to a remote MCP server has the same fields as one that the client runs. */
const callIn = (block: JsonObject): WireCall | undefined =>
  anthropicCall(block.type === "mcp_tool_use" ? { ...block, type: "tool_use" } : block);

export function promptTokensOf({ usage }: JsonObject): number | undefined {
  return anthropicReply([], undefined, asObject(usage)).promptTokens;
}

/** The calls and results in one message. `adjust` may replace what the log holds for a call. */
export function readMessage(
  message: JsonObject,
  log: LogState,
  repetition: Repetition,
  adjust?: (block: JsonObject) => Partial<PastCall>,
): void {
  const blocks = objectsIn(message.content);
  if (message.role === "user") log.transcript?.user(message.content);
  else if (message.role === "assistant") log.transcript?.assistant(contentText(message.content));
  if (
    message.role === "assistant" &&
    !blocks.some(callIn) &&
    ["end_turn", "stop_sequence"].includes(String(message.stop_reason ?? "end_turn"))
  ) {
    const counter = new SlotCounter();
    const said = saidIn(blocks.flatMap((block) => anthropicSlots(block, counter)));
    // A session log gives each block a line of its own, so there a lone thought is not the reply's end.
    log.said(
      { text: asString(message.content) ?? said.text, reasoning: repetition === "by-id" ? "" : said.reasoning },
      repetition,
      repetition === "by-id" ? asString(message.id) : undefined,
    );
  }
  for (const block of blocks) {
    if (block.type === "tool_result" || block.type === "mcp_tool_result")
      log.answer(log.find(block.tool_use_id), block.is_error === true, block.content);
    const made = callIn(block);
    if (!made) continue;
    const truncated = message.stop_reason === "max_tokens" && block === blocks.at(-1);
    const server = asString(block.server_name);
    log.call(
      {
        name: made.name,
        arguments: made.arguments,
        id: made.id,
        server,
        isNamedByHost: server !== undefined,
        truncated,
        ...adjust?.(block),
      },
      repetition,
    );
  }
}

export const anthropic: Reader = {
  read(record, log) {
    const isResponse =
      record.role === "assistant" &&
      Array.isArray(record.content) &&
      record.type === "message" &&
      record.model !== undefined;
    const messages = objectsIn(record.messages);
    // Anything else with `messages` reads the same as Chat Completions.
    if (
      !isResponse &&
      !messages.some(({ content }) => objectsIn(content).some((block) => callIn(block) || block.type === "tool_result"))
    )
      return false;
    log.model = asString(record.model) ?? log.model;
    if (record.messages) beginChatRequest(record, log);
    for (const message of messages) readMessage(message, log, "history");
    if (!isResponse) return true;
    log.beginReply(record.id);
    log.usage(promptTokensOf(record));
    readMessage(record, log, "first");
    return true;
  },
};
