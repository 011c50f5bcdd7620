import type { JsonObject } from "../../json/values.js";
import { asObject, asString, isEmpty, objectsIn } from "../../json/values.js";
import type { FailureForm, StandIn } from "../failure-form.js";
import { newId, readError, withoutError } from "../failure-form.js";
import { nestedSchemaPlaces, requiresCall, unstreamed } from "../fields.js";
import { CHAT_FIXES } from "./fixes.js";

const FAILING_STOP =
  /^(?:error|network_error|insufficient_system_resource)$|MALFORMED_FUNCTION_CALL|UNEXPECTED_TOOL_CALL/i;
/** Where a message has something to say besides its text. */
export const OTHER_OUTPUT_KEYS = ["refusal", "audio", "images", "function_call", "executed_tools"];
const HARMLESS_TOOL = /^(?:function|custom|builtin_function|(?:\w+:)?(?:web|browser)_search\w*|retrieval)$/;

export function chatEnvelope({ model, promptTokens }: StandIn): JsonObject {
  const usage = { prompt_tokens: promptTokens, completion_tokens: 0, total_tokens: promptTokens };
  return { id: newId("chatcmpl-"), created: Math.floor(Date.now() / 1000), model, usage };
}

export const chatFailures: FailureForm = {
  errorIn(json) {
    const choice = objectsIn(json.choices).find(({ finish_reason }) => FAILING_STOP.test(String(finish_reason)));
    const error = readError(json.error ?? choice?.error ?? choice?.finish_reason);
    if (error || json.choices) return error;
    // Mistral, Cerebras and older vLLM write the error's fields at the top, and FastAPI writes `detail`.
    if (json.detail) return readError(asString(json.detail) ?? JSON.stringify(json.detail));
    return json.message
      ? readError({ ...json, message: asString(json.message) ?? JSON.stringify(json.message) })
      : undefined;
  },
  replyWith: (content, standIn, failed) => ({
    ...chatEnvelope(standIn),
    ...withoutError(failed),
    object: "chat.completion",
    choices: [{ index: 0, message: { role: "assistant", content }, finish_reason: "stop" }],
  }),
  holdsMore: (messages) =>
    messages.some(
      (message) =>
        OTHER_OUTPUT_KEYS.some((key) => !isEmpty(message[key])) ||
        objectsIn(message.content).some(({ type }) => type !== "text" && type !== "thinking"),
    ),
  tokens: {
    isOffered: ({ system_fingerprint }) => system_fingerprint === "fp_ollama",
    askFor: (body) => ({ ...body, logprobs: true }),
    textIn: ({ choices }) =>
      objectsIn(asObject(objectsIn(choices)[0]?.logprobs).content)
        .map(({ token }) => asString(token) ?? "")
        .join(""),
  },

  requiresCall,
  maySendTwice: ({ n, tools }) =>
    (n ?? 1) === 1 && objectsIn(tools).every(({ type = "function" }) => HARMLESS_TOOL.test(String(type))),
  withoutStream: unstreamed,

  schemaPlaces: nestedSchemaPlaces,
  resultFor: ({ id }, content) => ({ role: "tool", tool_call_id: id, content }),
  fixes: CHAT_FIXES,
};
