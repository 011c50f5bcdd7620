import { asArray, asObject, isObject, type JsonObject, objectsIn } from "../../json/values.js";
import { contentText } from "../fields.js";
import type { LogForm } from "../log-form.js";
import { SlotCounter, saidIn } from "../slots.js";
import { chatCalls } from "./calls.js";
import { chatSlots } from "./reply.js";

const IN_CHUNKS = "the call is split over streamed chunks; log the finished message";

/** Before tools there were functions, one call to a message. */
function moderniseMessage(message: JsonObject): void {
  message.role = message.role === "function" ? "tool" : (message.role ?? "assistant");
  if (isObject(message.function_call))
    message.tool_calls = [...asArray(message.tool_calls), { function: message.function_call }];
}

export const chatLogs: LogForm = {
  modernise(body) {
    body.tools ??= body.functions;
    for (const message of objectsIn(body.messages)) moderniseMessage(message);
    for (const message of objectsIn(objectsIn(body.choices).map((choice) => choice.message))) {
      moderniseMessage(message);
      message.content = contentText(message.content);
    }
  },
  reasoningIn: (messages) => saidIn(messages.flatMap((message) => chatSlots(message, new SlotCounter()))).reasoning,
  missingCalls: ({ choices }) =>
    objectsIn(choices)
      .flatMap(({ delta }) => chatCalls(asObject(delta)))
      .flatMap(({ name }) => (name ? { name, arguments: undefined, unusable: IN_CHUNKS } : [])),
};
