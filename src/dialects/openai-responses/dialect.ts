import { openaiError } from "../fields.js";
import { namedEvents } from "../framing.js";
import type { Dialect } from "../types.js";
import { responsesFailures } from "./failures.js";
import { responsesLogs } from "./logs.js";
import { readResponsesReply, writeResponsesReply } from "./reply.js";
import { readResponsesRequest, responsesMessages, withFailedResponsesTurn } from "./request.js";
import { ResponsesStream } from "./stream.js";

export const openaiResponsesDialect: Dialect = {
  name: "Responses",
  endpoint: /\/responses\/?$/,
  inference: [/^POST \/responses(?:\/input_tokens|\/compact)?$/],
  apiRoot: "/v1",
  framing: namedEvents,
  messages: responsesMessages,
  logs: responsesLogs,
  failures: responsesFailures,
  readRequest: readResponsesRequest,
  setArguments({ wire }, text) {
    wire.arguments = text;
  },
  withFailedTurn: withFailedResponsesTurn,
  readReply: readResponsesReply,
  writeReply: writeResponsesReply,
  openStream: () => new ResponsesStream(),
  errorBody: openaiError,
};
