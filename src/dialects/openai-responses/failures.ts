import type { JsonObject } from "../../json/values.js";
import { asObject, objectsIn } from "../../json/values.js";
import type { FailureForm, RequestFix, StandIn } from "../failure-form.js";
import { newId, readError, withoutError } from "../failure-form.js";
import { functionSchemaPlaces, requiresCall, unstreamed } from "../fields.js";
import { responsesCall, responsesItems } from "./calls.js";

/** The client runs these, or they only look something up. */
const HARMLESS_TOOL =
  /^(?:function|custom|namespace|local_shell|apply_patch|computer\w*|(?:web|file|tool|x)_search\w*)$/;

function isHarmless({ type, environment }: JsonObject): boolean {
  return type === "shell" ? (asObject(environment).type ?? "local") === "local" : HARMLESS_TOOL.test(String(type));
}

/** Ollama cannot run a tool such as `web_search`, and its parser finds that tool's empty name in every call. */
const dropNamelessTools: RequestFix = {
  sign: ({ hasNamelessTools }) => hasNamelessTools === true,
  apply(body) {
    const tools = objectsIn(body.tools);
    const named = tools.filter(({ name }) => name);
    if (named.length === tools.length) return false;
    body.tools = named;
    return true;
  },
};

export function completedResponse(
  output: JsonObject[],
  { model, promptTokens }: StandIn,
  failed?: JsonObject,
): JsonObject {
  const usage = { input_tokens: promptTokens, output_tokens: 0, total_tokens: promptTokens };
  const head = { id: newId("resp_"), object: "response", created_at: Math.floor(Date.now() / 1000), model };
  return { ...head, ...withoutError(failed), status: "completed", output, usage: failed?.usage ?? usage };
}

export const responsesFailures: FailureForm = {
  errorIn(json) {
    const { error, status } = asObject(json.response ?? json);
    return readError(error ?? (json.type === "error" ? json : status === "failed" && status));
  },
  replyWith: (text, standIn, failed) => completedResponse(text ? [responsesItems.text(text)] : [], standIn, failed),
  holdsMore: (items) =>
    items.some((item) =>
      item.type === "message"
        ? objectsIn(item.content).some(({ type }) => type === "refusal")
        : item.type !== "reasoning" && !responsesCall(item),
    ),
  // As Ollama's does.
  mayEndEmptyUnsaid: true,

  requiresCall,
  maySendTwice: ({ tools, prompt, background }) => !prompt && !background && objectsIn(tools).every(isHarmless),
  withoutStream: unstreamed,

  schemaPlaces: ({ tools }) =>
    functionSchemaPlaces(
      objectsIn(tools)
        .flatMap((tool) => (tool.type === "namespace" ? objectsIn(tool.tools) : [tool]))
        .filter(({ type }) => type === "function"),
    ),
  resultFor: ({ id, isFreeText }, output) => ({
    type: isFreeText ? "custom_tool_call_output" : "function_call_output",
    call_id: id,
    output,
  }),
  fixes: [dropNamelessTools],
};
