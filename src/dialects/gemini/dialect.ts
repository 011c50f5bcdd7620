import { asObject } from "../../json/values.js";
import { parseExactly } from "../../syntax/exact-json.js";
import { dataEvents } from "../framing.js";
import type { Dialect } from "../types.js";
import { geminiFailures } from "./failures.js";
import { geminiLogs } from "./logs.js";
import { readGeminiReply, writeGeminiReply } from "./reply.js";
import { geminiMessages, readGeminiRequest, withFailedGeminiTurn } from "./request.js";
import { GeminiStream } from "./stream.js";

const STATUSES: Record<number, string> = { 403: "PERMISSION_DENIED", 404: "NOT_FOUND", 502: "UNAVAILABLE" };

export const geminiDialect: Dialect = {
  name: "Gemini",
  endpoint: /(?:\/models)?\/[^/]+:(?:streamG|g)enerateContent$/,
  inference: [
    /^POST \/(?:models|tunedModels)\/[^/:]+:(?:generateContent|streamGenerateContent|countTokens|embedContent|batchEmbedContents)$/,
  ],
  apiRoot: "/v1beta",
  namesModelInPath: true,
  ownHeader: "x-goog-api-key",
  framing: dataEvents,
  // Unless the request has `alt=sse`.
  alsoStreamsJson: true,
  messages: geminiMessages,
  logs: geminiLogs,
  modelListQuery: { pageSize: "1000", alt: null },
  failures: geminiFailures,
  readRequest: readGeminiRequest,
  setArguments({ wire }, text) {
    asObject(wire.functionCall ?? wire.function_call).args = parseExactly(text);
  },
  withFailedTurn: withFailedGeminiTurn,
  readReply: readGeminiReply,
  writeReply: writeGeminiReply,
  openStream: () => new GeminiStream(),
  errorBody: (code, message) => ({ error: { code, message, status: STATUSES[code] ?? "INVALID_ARGUMENT" } }),
};
