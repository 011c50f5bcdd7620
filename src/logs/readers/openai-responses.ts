import { contentText } from "../../dialects/fields.js";
import { responsesCall, toolsAddedBy } from "../../dialects/openai-responses/calls.js";
import { asObject, asString, type JsonObject, objectsIn } from "../../json/values.js";
import { qualifiedName } from "../../mender/tool-definition.js";
import type { LogState, Repetition } from "../state/log-state.js";
import type { PastCall } from "../state/types.js";
import { FREE_TEXT, type Reader } from "./reader.js";

/** One Responses item. */
export function readItem(item: JsonObject, log: LogState, repetition: Repetition, more: Partial<PastCall> = {}): void {
  const made = responsesCall(item);
  if (made) {
    const unusable = made.isFreeText ? FREE_TEXT : undefined;
    const name = qualifiedName(made.namespace, made.name);
    log.call(
      { name, arguments: made.arguments, id: made.id, truncated: item.status === "incomplete", unusable, ...more },
      repetition,
    );
  } else if (item.role === "user") {
    log.transcript?.user(item.content);
  } else if (item.role === "assistant") {
    const text = contentText(item.content);
    log.transcript?.assistant(text);
    if (item.status !== "incomplete" && !more.truncated) log.said({ text, reasoning: "" }, repetition);
  } else if (item.type === "function_call_output" || item.type === "custom_tool_call_output") {
    if (log.transcript) log.answer(log.find(item.call_id), undefined, item.output);
  } else if (item.type === "local_shell_call") {
    const unusable = "the provider defines this tool, and its schema is not published";
    log.call({ name: "local_shell", arguments: item.action, id: asString(item.call_id), unusable }, repetition);
  } else if (item.type === "mcp_call") {
    const call = log.call(
      {
        name: String(item.name),
        arguments: item.arguments,
        id: asString(item.id),
        server: asString(item.server_label),
        isNamedByHost: true,
      },
      repetition,
    );
    log.answer(call, Boolean(item.error), item.error ?? item.output);
  } else if (item.type === "mcp_list_tools" || toolsAddedBy(item).length > 0) {
    log.addTools(item.tools);
  }
}

export const openaiResponses: Reader = {
  read(record, log) {
    const isRequest = record.input !== undefined && (typeof record.model === "string" || Array.isArray(record.tools));
    if (!isRequest && !Array.isArray(record.output)) return false;
    log.model = asString(record.model) ?? log.model;
    const input =
      typeof record.input === "string" ? [{ role: "user", content: record.input }] : objectsIn(record.input);
    // Where the server keeps the history, a request holds only what is new.
    if (isRequest && !record.previous_response_id && !record.conversation)
      log.beginRequest(
        input.find(({ role }) => role === "user"),
        record.tools,
      );
    else log.offer(record.tools);
    for (const item of input) readItem(item, log, "history");
    if (!record.output) return true;
    log.beginReply(record.id);
    log.usage(asObject(record.usage).input_tokens);
    const wasCutOff = asObject(record.incomplete_details).reason === "max_output_tokens";
    for (const item of objectsIn(record.output)) readItem(item, log, "first", wasCutOff ? { truncated: true } : {});
    return true;
  },
};
