import { asObject } from "../../json/values.js";
import type { Dialect } from "../types.js";
import { geminiLogs } from "./logs.js";
import { readGeminiReply, writeGeminiReply } from "./reply.js";
import { geminiMessages, readGeminiRequest, withFailedGeminiTurn } from "./request.js";
import { GeminiStream } from "./stream.js";

const STATUSES: Record<number, string> = { 403: "PERMISSION_DENIED", 404: "NOT_FOUND", 502: "UNAVAILABLE" };

export const geminiDialect: Dialect = {
  name: "Gemini",
  path: /\/[^/]+:(?:streamG|g)enerateContent$/,
  namesEvents: false,
  messages: geminiMessages,
  logs: geminiLogs,
  wholeListQuery: "pageSize=1000",
  readRequest: readGeminiRequest,
  setArguments({ wire }, text) {
    asObject(wire.functionCall ?? wire.function_call).args = JSON.parse(text);
  },
  withFailedTurn: withFailedGeminiTurn,
  readReply: readGeminiReply,
  writeReply: writeGeminiReply,
  openStream: () => new GeminiStream(),
  errorBody: (code, message) => ({ error: { code, message, status: STATUSES[code] ?? "INVALID_ARGUMENT" } }),
};
