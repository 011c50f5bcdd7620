import { asObject } from "../../json/values.js";
import { NO_SIGNATURE, openaiError } from "../fields.js";
import { dataEventsUntilDone } from "../framing.js";
import type { Dialect } from "../types.js";
import { chatFailures } from "./failures.js";
import { chatLogs } from "./logs.js";
import { readChatReply, writeChatReply } from "./reply.js";
import { chatMessages, readChatRequest, withFailedChatTurn } from "./request.js";
import { ChatStream } from "./stream.js";

export const openaiChatDialect: Dialect = {
  name: "Chat Completions",
  endpoint: /\/chat\/completions\/?$/,
  inference: [
    /^POST \/(?:chat\/completions|completions|embeddings|rerank|tokenize|detokenize)$/,
    /^GET \/models(?:\/.+)?$/,
  ],
  apiRoot: "/v1",
  framing: dataEventsUntilDone,
  messages: chatMessages,
  logs: chatLogs,
  failures: chatFailures,
  readRequest: readChatRequest,
  fieldsOfNewCall: (model) =>
    /gemini/i.test(model) ? { extra_content: { google: { thought_signature: NO_SIGNATURE } } } : {},
  setArguments({ wire }, text) {
    asObject(wire.function).arguments = text;
  },
  withFailedTurn: withFailedChatTurn,
  readReply: readChatReply,
  writeReply: writeChatReply,
  openStream: () => new ChatStream(),
  errorBody: openaiError,
};
