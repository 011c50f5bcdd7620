import type { JsonObject } from "../../json/values.js";
import { asObject, asString, objectsIn } from "../../json/values.js";
import type { FailureForm, ServerError, StandIn } from "../failure-form.js";
import { readError, withoutError } from "../failure-form.js";

const MALFORMED = /^Malformed function call: */;
const ACTING_TOOLS = ["codeExecution", "code_execution", "mcpServers", "mcp_servers"];
const PLAIN_KEYS = ["text", "thought", "thoughtSignature", "functionCall"];

function errorOfCandidate({ finishReason, finishMessage }: JsonObject): ServerError | undefined {
  const [words, message] = [String(finishReason), asString(finishMessage) ?? ""];
  if (words === "UNEXPECTED_TOOL_CALL") return { words, message: message || words, hasWholeCalls: true };
  return words === "MALFORMED_FUNCTION_CALL"
    ? { words, message: words, generation: message.replace(MALFORMED, "") }
    : undefined;
}

export function finishedContent(text: string, { model, promptTokens }: StandIn, failed?: JsonObject): JsonObject {
  return {
    modelVersion: model,
    ...withoutError(failed),
    usageMetadata: {
      promptTokenCount: promptTokens,
      candidatesTokenCount: 0,
      totalTokenCount: promptTokens,
      ...asObject(failed?.usageMetadata),
    },
    candidates: [{ index: 0, content: { role: "model", parts: text ? [{ text }] : [] }, finishReason: "STOP" }],
  };
}

export const geminiFailures: FailureForm = {
  errorIn({ error, candidates, promptFeedback }) {
    const { blockReason } = asObject(promptFeedback);
    return (
      readError(error ?? (blockReason && `blocked: ${blockReason}`)) ?? objectsIn(candidates).map(errorOfCandidate)[0]
    );
  },
  replyWith: finishedContent,
  holdsMore: (parts) => parts.some((part) => Object.keys(part).some((key) => !PLAIN_KEYS.includes(key))),

  requiresCall: ({ toolConfig }) => asObject(asObject(toolConfig).functionCallingConfig).mode === "ANY",
  maySendTwice: ({ generationConfig, generation_config, cachedContent, tools }) =>
    (asObject(generationConfig ?? generation_config).candidateCount ?? 1) === 1 &&
    !cachedContent &&
    objectsIn(tools).every((tool) => ACTING_TOOLS.every((key) => !tool[key])),
  withoutStream: (body, path) => [
    body,
    path.replace(":streamGenerateContent", ":generateContent").replace(/(?<=[?&])alt=sse&|[?&]alt=sse$/, ""),
  ],

  // A function with no parameters has no schema here.
  schemaPlaces: ({ tools }) =>
    objectsIn(tools)
      .flatMap((tool) => objectsIn(tool.functionDeclarations ?? tool.function_declarations))
      .flatMap((declared) =>
        ["parameters", "parametersJsonSchema"].flatMap((key): [JsonObject, string][] =>
          declared[key] ? [[declared, key]] : [],
        ),
      ),
  resultFor: ({ id, name }, error) => ({ functionResponse: { id, name, response: { error } } }),
  resultsKey: "parts",
};
