import { contentText } from "../../dialects/fields.js";
import { chatCalls } from "../../dialects/openai-chat/calls.js";
import { chatSlots } from "../../dialects/openai-chat/reply.js";
import { SlotCounter, saidIn } from "../../dialects/slots.js";
import { asArray, asObject, asString, isEmpty, isObject, type JsonObject, objectsIn } from "../../json/values.js";
import type { LogState, Repetition } from "../state/log-state.js";
import { FREE_TEXT, type Reader } from "./reader.js";

/** For any request with `messages`. LiteLLM keeps the tools among the other parameters. */
export function beginChatRequest(record: JsonObject, log: LogState): void {
  const { tools, functions } = { ...asObject(record.model_parameters ?? record.optional_params), ...record };
  log.beginRequest(
    objectsIn(record.messages).find(({ role }) => role === "user"),
    tools ?? functions,
  );
}

function readMessage(message: JsonObject, log: LogState, repetition: Repetition, truncated = false): void {
  const { role = "assistant", content } = message;
  if (role === "user") log.transcript?.user(content);
  else if (role === "assistant") log.transcript?.assistant(contentText(content));
  else if (log.transcript && (role === "tool" || role === "function"))
    log.answer(log.find(message.tool_call_id) ?? log.findLast(({ name }) => name === message.name), undefined, content);
  const legacy = isObject(message.function_call) ? [{ function: message.function_call } as JsonObject] : [];
  for (const { id, name, arguments: args, isFreeText } of chatCalls({
    tool_calls: [...asArray(message.tool_calls), ...legacy],
  }))
    if (name)
      log.call({ name, arguments: args, id, truncated, unusable: isFreeText ? FREE_TEXT : undefined }, repetition);
  if (message.role === "assistant" && !truncated && isEmpty(message.tool_calls) && legacy.length === 0)
    log.said({ ...saidIn(chatSlots(message, new SlotCounter())), text: contentText(message.content) }, repetition);
}

/** Chat Completions requests and responses, and fine-tuning lines. Results carry no error flag. */
export const openaiChat: Reader = {
  read(record, log) {
    if (!Array.isArray(record.messages) && !Array.isArray(record.choices)) return false;
    log.model = asString(record.model) ?? (record.messages ? undefined : log.model);
    if (record.messages) {
      log.offered = undefined;
      beginChatRequest(record, log);
    } else {
      log.offer(record.tools);
    }
    const messages = objectsIn(record.messages);
    // A fine-tuning line names no model, ends with the reply, and reuses placeholder ids.
    const isExample = log.model === undefined && messages.at(-1)?.role === "assistant";
    for (const message of messages) readMessage(message, log, isExample ? "never" : "history");
    if (!record.choices) return true;
    log.beginReply(record.id);
    log.usage(asObject(record.usage).prompt_tokens);
    for (const choice of objectsIn(record.choices)) {
      readMessage(asObject(choice.message), log, "first", choice.finish_reason === "length");
      for (const fragment of objectsIn(asObject(choice.delta).tool_calls)) {
        const { name } = asObject(fragment.function);
        if (name)
          log.call(
            {
              name: String(name),
              arguments: undefined,
              unusable: "the call is split over streamed chunks; log the finished message",
            },
            "never",
          );
      }
    }
    return true;
  },
};
