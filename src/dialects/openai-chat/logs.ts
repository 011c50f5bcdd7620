import { asArray, asObject, isObject, type JsonObject, objectsIn } from "../../json/values.js";
import { contentText } from "../fields.js";
import type { LogForm } from "../log-form.js";
import { SlotCounter, saidIn } from "../slots.js";
import { chatCalls } from "./calls.js";
import { chatSlots } from "./reply.js";

const IN_CHUNKS = "the call is split over streamed chunks; log the finished message";

/** Before tools there were functions, one call to a message. */
function withToolCalls(message: JsonObject): JsonObject {
  if (message.role === "function") return { ...message, role: "tool" };
  if (!isObject(message.function_call)) return message.role ? message : { ...message, role: "assistant" };
  return {
    role: "assistant",
    ...message,
    tool_calls: [...asArray(message.tool_calls), { function: message.function_call }],
  };
}

function modernChoice({ message, ...choice }: JsonObject): JsonObject {
  return {
    ...choice,
    message: { ...withToolCalls(asObject(message)), content: contentText(asObject(message).content) },
  };
}

export const chatLogs: LogForm = {
  modernise: (body) => ({
    ...body,
    tools: body.tools ?? body.functions,
    messages: Array.isArray(body.messages) ? objectsIn(body.messages).map(withToolCalls) : undefined,
    choices: Array.isArray(body.choices) ? objectsIn(body.choices).map(modernChoice) : undefined,
  }),
  reasoningIn: (messages) => saidIn(messages.flatMap((message) => chatSlots(message, new SlotCounter()))).reasoning,
  missingCalls: ({ choices }) =>
    objectsIn(choices)
      .flatMap(({ delta }) => chatCalls(asObject(delta)))
      .flatMap(({ name }) => (name ? { name, arguments: undefined, unusable: IN_CHUNKS } : [])),
};
