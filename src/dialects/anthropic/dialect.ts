import { parseExactly } from "../../syntax/exact-json.js";
import { namedEvents } from "../framing.js";
import type { Dialect } from "../types.js";
import { anthropicFailures } from "./failures.js";
import { anthropicLogs } from "./logs.js";
import { readAnthropicReply, writeAnthropicReply } from "./reply.js";
import { anthropicMessages, readAnthropicRequest, withFailedAnthropicTurn } from "./request.js";
import { AnthropicStream } from "./stream.js";

const ERROR_TYPES: Record<number, string> = {
  403: "permission_error",
  404: "not_found_error",
  413: "request_too_large",
};

export const anthropicDialect: Dialect = {
  name: "Anthropic Messages",
  // OpenAI's threads have messages too.
  endpoint: /(?<!\/threads\/[^/]+)\/messages\/?$/,
  inference: [/^POST \/messages(?:\/count_tokens)?$/],
  apiRoot: "/v1",
  ownHeader: "anthropic-version",
  framing: namedEvents,
  messages: anthropicMessages,
  logs: anthropicLogs,
  modelListQuery: { limit: "1000", beta: null },
  failures: anthropicFailures,
  readRequest: readAnthropicRequest,
  setArguments({ wire }, text) {
    wire.input = parseExactly(text);
  },
  withFailedTurn: withFailedAnthropicTurn,
  readReply: readAnthropicReply,
  writeReply: writeAnthropicReply,
  openStream: () => new AnthropicStream(),
  errorBody: (status, message) => ({
    type: "error",
    error: { type: ERROR_TYPES[status] ?? (status >= 500 ? "api_error" : "invalid_request_error"), message },
  }),
};
