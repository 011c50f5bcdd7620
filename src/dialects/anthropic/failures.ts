import type { JsonObject } from "../../json/values.js";
import { isEmpty, objectsIn } from "../../json/values.js";
import type { FailureForm, StandIn } from "../failure-form.js";
import { newId, readError, withoutError } from "../failure-form.js";
import { requiresCall, unstreamed } from "../fields.js";
import { anthropicBlocks } from "./calls.js";

/** The client runs these, or they only look something up. */
const HARMLESS_TOOL = /^(?:custom$|bash_|text_editor_|computer_|memory_|web_search_|web_fetch_|tool_search_)/;

export function finishedMessage(text: string, { model, promptTokens }: StandIn, failed?: JsonObject): JsonObject {
  return {
    id: newId("msg_"),
    model,
    usage: { input_tokens: promptTokens, output_tokens: 0 },
    ...withoutError(failed),
    type: "message",
    role: "assistant",
    content: text ? [anthropicBlocks.text(text)] : [],
    stop_reason: "end_turn",
    stop_sequence: null,
  };
}

export const anthropicFailures: FailureForm = {
  errorIn: ({ error }) => readError(error),
  replyWith: finishedMessage,
  holdsMore: (blocks) => blocks.some(({ type }) => !/^(?:text|tool_use|(?:redacted_)?thinking)$/.test(String(type))),

  requiresCall,
  maySendTwice: ({ tools, mcp_servers }) =>
    isEmpty(mcp_servers) && objectsIn(tools).every(({ type }) => HARMLESS_TOOL.test(String(type ?? "custom"))),
  withoutStream: unstreamed,

  schemaPlaces: ({ tools }) =>
    objectsIn(tools)
      .filter(({ type }) => (type ?? "custom") === "custom")
      .map((tool) => [tool, "input_schema"]),
  resultFor: ({ id }, content) => ({ type: "tool_result", tool_use_id: id, is_error: true, content }),
  resultsKey: "content",
};
