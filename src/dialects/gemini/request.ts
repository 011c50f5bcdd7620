import { HistoryBuilder } from "../../history/builder.js";
import type { PastResult, WireCall } from "../../history/types.js";
import type { JsonObject } from "../../json/values.js";
import { asArray, asObject, asString, objectsIn } from "../../json/values.js";
import { toolSpecsIn } from "../../mender/tool-definition.js";
import { asCount, contentText, findsOtherTools, withPartsThat } from "../fields.js";
import type { MessageForm, ModelRequest, Turn } from "../types.js";
import { editedParts, geminiCall, geminiResponse } from "./calls.js";
import { geminiFailures } from "./failures.js";

export const geminiMessages: MessageForm = {
  key: "contents",
  plain: (role, text) => ({ role: role === "user" ? role : "model", parts: [{ text }] }),
  withoutSteps: (content) =>
    content.role === "model" ? undefined : withPartsThat(content, "parts", (part) => !geminiResponse(part)),
};

function resultOf(wire: JsonObject, answer: JsonObject): PastResult {
  const response = asObject(answer.response);
  const key = ["error", "output", "result", "content"].find((name) => typeof response[name] === "string");
  return {
    id: asString(answer.id),
    wire,
    get text() {
      return key === undefined ? JSON.stringify(response) : (response[key] as string);
    },
    // Only by convention does a failure come under `error`, so its absence proves nothing.
    isError: response.error ? true : undefined,
    content: () => ({ response: answer.response, parts: answer.parts }),
    replace(text) {
      answer.response = { [response.error ? "error" : "output"]: text };
      answer.parts = undefined;
    },
    append(text) {
      const target = key ?? "note";
      answer.response = {
        ...asObject(answer.response),
        [target]: [asObject(answer.response)[target], text].filter(Boolean).join("\n\n"),
      };
    },
  };
}

export function readGeminiRequest(body: JsonObject, path: string): ModelRequest | undefined {
  if (body.contents === undefined) return undefined;
  const builder = new HistoryBuilder();
  for (const [index, content] of [body.contents].flat().map(asObject).entries()) {
    const parts = objectsIn(content.parts);
    const answers = parts.filter(geminiResponse);
    for (const part of answers) {
      const answer = asObject(geminiResponse(part));
      builder.toolAnswered(resultOf(part, answer), answer.name);
    }
    const text = contentText(parts.filter(({ thought }) => !thought));
    if (content.role === "model")
      builder.modelSpoke(
        index,
        text,
        parts.flatMap((part) => geminiCall(part) ?? []),
      );
    else if (answers.length > 0) builder.saidBesideResults(text);
    else builder.userSpoke(text, parts);
  }
  const tools = toolSpecsIn(body.tools);
  const config = asObject(body.generationConfig ?? body.generation_config);
  const { mode, allowedFunctionNames } = asObject(asObject(body.toolConfig).functionCallingConfig);
  return {
    model: /\/([^/]+):\w+$/.exec(path)?.[1],
    isStreamed: path.endsWith(":streamGenerateContent"),
    tools,
    hasHiddenTools:
      Boolean(body.cachedContent) ||
      objectsIn(body.tools).some(({ computerUse }) => computerUse) ||
      tools.some(findsOtherTools),
    maxOutputTokens: asCount(config.maxOutputTokens),
    isKeptByServer: false,
    hasSignedThinking: false,
    mayCall:
      (config.candidateCount ?? 1) === 1 &&
      mode !== "NONE" &&
      (config.responseMimeType ?? "text/plain") === "text/plain",
    chosenTools: asArray(allowedFunctionNames).length > 0 ? asArray(allowedFunctionNames).map(String) : undefined,
    history: builder.history,
    looseResults: builder.looseResults,
  };
}

export function withFailedGeminiTurn(
  body: JsonObject,
  turn: Turn,
  calls: readonly WireCall[],
  answers: readonly string[],
): JsonObject {
  const results = answers.map((error, index) =>
    calls[index] ? geminiFailures.resultFor(calls[index], error) : { text: error },
  );
  const parts = editedParts(turn, { calls: [...calls], addedText: "" });
  return { ...body, contents: [...[body.contents].flat(), { role: "model", parts }, { role: "user", parts: results }] };
}
