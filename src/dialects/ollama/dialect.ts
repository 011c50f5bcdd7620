import { asObject } from "../../json/values.js";
import { parseExactly } from "../../syntax/exact-json.js";
import { jsonLines } from "../framing.js";
import type { Dialect } from "../types.js";
import { ollamaFailures } from "./failures.js";
import { ollamaLogs } from "./logs.js";
import { readOllamaReply, writeOllamaReply } from "./reply.js";
import { ollamaMessages, readOllamaRequest, withFailedOllamaTurn } from "./request.js";
import { OllamaStream } from "./stream.js";

export const ollamaDialect: Dialect = {
  name: "Ollama's chat",
  endpoint: /\/api\/chat\/?$/,
  inference: [/^POST \/api\/(?:chat|generate|embed|embeddings|show)$/, /^GET (?:\/api\/(?:tags|ps|version))?$/],
  apiRoot: "",
  ownPaths: /\/api\/[a-z]+$/,
  framing: jsonLines,
  messages: ollamaMessages,
  logs: ollamaLogs,
  failures: ollamaFailures,
  readRequest: readOllamaRequest,
  setArguments({ wire }, text) {
    asObject(wire.function).arguments = parseExactly(text);
  },
  withFailedTurn: withFailedOllamaTurn,
  readReply: readOllamaReply,
  writeReply: writeOllamaReply,
  openStream: () => new OllamaStream(),
  errorBody: (_status, error) => ({ error }),
};
