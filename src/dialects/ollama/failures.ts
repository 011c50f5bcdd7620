import type { JsonObject } from "../../json/values.js";
import { asString, isEmpty, objectsIn } from "../../json/values.js";
import type { FailureForm, StandIn } from "../failure-form.js";
import { readError, withoutError } from "../failure-form.js";
import { nestedSchemaPlaces, unstreamed } from "../fields.js";

export function doneWith(content: string, { model, promptTokens }: StandIn, failed?: JsonObject): JsonObject {
  const head = { model, created_at: new Date().toISOString(), prompt_eval_count: promptTokens, eval_count: 0 };
  return { ...head, ...withoutError(failed), message: { role: "assistant", content }, done: true, done_reason: "stop" };
}

export const ollamaFailures: FailureForm = {
  errorIn: ({ error }) => readError(error),
  replyWith: doneWith,
  holdsMore: (messages) => messages.some(({ images }) => !isEmpty(images)),
  tokens: {
    isOffered: () => true,
    askFor: (body) => ({ ...body, logprobs: true }),
    textIn: ({ logprobs }) =>
      objectsIn(logprobs)
        .map(({ token }) => asString(token) ?? "")
        .join(""),
  },

  requiresCall: () => false,
  maySendTwice: ({ messages }) => !isEmpty(messages),
  withoutStream: unstreamed,

  schemaPlaces: nestedSchemaPlaces,
  resultFor: ({ id, name }, content) => ({ role: "tool", content, tool_name: name, tool_call_id: id }),
};
