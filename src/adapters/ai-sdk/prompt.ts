import { contentText } from "../../dialects/fields.js";
import type { ModelRequest } from "../../dialects/types.js";
import { HistoryBuilder } from "../../history/builder.js";
import type { PastResult, WireCall } from "../../history/types.js";
import type { JsonObject } from "../../json/values.js";
import { asArray, asObject, asString, isObject, objectsIn, tryParseJson } from "../../json/values.js";
import { toolSpecsIn } from "../../mender/tool-definition.js";
import type { Mark, MarkedCall } from "../../pipeline/history-walk.js";
import { type CallOptions, MARK_KEY } from "./types.js";

export function callIn(part: JsonObject): WireCall {
  return { id: asString(part.toolCallId), name: String(part.toolName), arguments: part.input, wire: part };
}

function withText(output: JsonObject, text: string): JsonObject {
  if (output.type === "content") return { ...output, value: [...asArray(output.value), { type: "text", text }] };
  const type = String(output.type);
  const value = type.endsWith("json") ? JSON.stringify(output.value) : output.value;
  return { ...output, type: type.replace("json", "text"), value: `${value}\n\n${text}` };
}

function resultIn(part: JsonObject): PastResult {
  const { type, value } = asObject(part.output);
  // An MCP tool reports its failure inside an ordinary result.
  const isError = String(type).startsWith("error") || asObject(value).isError === true;
  return {
    id: asString(part.toolCallId),
    text: asString(value) ?? (isError ? JSON.stringify(value) : ""),
    isError,
    wire: part,
    content: () => value,
    append(text) {
      part.output = withText(asObject(part.output), text);
    },
    replace(text) {
      part.output = { type: "text", value: text };
    },
  };
}

/** A copy of a part without our mark, and that mark. */
function unmarked(part: JsonObject): [JsonObject, Mark | undefined] {
  const { [MARK_KEY]: mark, ...others } = asObject(part.providerOptions);
  const providerOptions = Object.keys(others).length > 0 ? others : undefined;
  return mark === undefined ? [{ ...part }, undefined] : [{ ...part, providerOptions }, mark as Mark];
}

/** Reads a request as a dialect would. `prompt` is the copy that the request's results change. */
export function readCallOptions(options: CallOptions): { request: ModelRequest; prompt: CallOptions["prompt"] } {
  const builder = new HistoryBuilder();
  const refusals = new Map<unknown, string | undefined>();
  const prompt = options.prompt.map((message, index) => {
    if (message.role === "user") builder.userSpoke(contentText(message.content));
    if (message.role === "user" || !Array.isArray(message.content)) return message;
    const calls: MarkedCall[] = [];
    const content = objectsIn(message.content).map((sent) => {
      const [part, mark] = unmarked(sent);
      const { type } = asObject(part.output);
      if (part.type === "tool-call" && !part.providerExecuted) {
        // The SDK saw our refusal in place of the arguments. The model should see what it wrote, and the refusal alone.
        const original = mark?.refusal && tryParseJson(mark.sent ?? "");
        if (isObject(original)) part.input = original;
        refusals.set(part.toolCallId, mark?.refusal?.text);
        calls.push({ ...callIn(part), mark });
      } else if (part.type === "tool-result" && message.role === "tool" && type !== "execution-denied") {
        const refusal = refusals.get(part.toolCallId);
        if (refusal && String(type).startsWith("error")) part.output = { type: "error-text", value: refusal };
        builder.toolAnswered(resultIn(part));
      }
      return part;
    });
    if (message.role === "assistant") builder.modelSpoke(index, "", calls);
    return { ...message, content };
  });

  const { tools = [], toolChoice, responseFormat, maxOutputTokens } = options;
  const request = {
    model: undefined,
    isStreamed: false,
    // We do not see the schemas of the tools that the provider defines.
    tools: tools.flatMap((tool) => (tool.type === "function" ? toolSpecsIn([tool]) : { name: tool.name })),
    hasHiddenTools: false,
    maxOutputTokens,
    isKeptByServer: false,
    hasSignedThinking: false,
    mayCall: toolChoice?.type !== "none" && responseFormat?.type !== "json",
    chosenTools: toolChoice?.toolName === undefined ? undefined : [toolChoice.toolName],
    history: builder.history,
    looseResults: [],
  };
  return { request, prompt };
}
