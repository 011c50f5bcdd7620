import { openaiChatDialect } from "../../dialects/openai-chat/dialect.js";
import { chatTurn } from "../../dialects/openai-chat/reply.js";
import { unwrapResult } from "../../history/wrapped-result.js";
import { asString, isEmpty, type JsonObject, objectsIn } from "../../json/values.js";
import type { LogState } from "../../logs/state/log-state.js";
import { readTurn } from "../../logs/state/turns.js";

const STAND_IN_FOR_NOTHING = "(empty)";

function readMessage(message: JsonObject, log: LogState): void {
  const { role, content, timestamp } = message;
  log.setTime(timestamp);
  if (role === "user") {
    log.endRun();
    log.transcript?.user(content);
  } else if (role === "assistant") {
    log.beginReply(timestamp);
    if (content === STAND_IN_FOR_NOTHING && isEmpty(message.tool_calls)) log.replyFailed();
    const turn = chatTurn(message, asString(message.finish_reason));
    readTurn(log, openaiChatDialect, turn, { repetition: "by-id", factsOf: () => ({ isNamedByHost: true }) });
  } else if (role === "tool") {
    const result = unwrapResult(asString(content) ?? "");
    log.answer(log.waiting.find(message.tool_call_id), result?.isError, result?.text ?? content);
  }
}

/** A session as `hermes sessions export` writes it, with the messages of the Chat API. */
export function readHermesLog(record: JsonObject, log: LogState): boolean {
  const { id, source, model, started_at: start, messages } = record;
  if (typeof start !== "number" || typeof source !== "string" || !Array.isArray(messages)) return false;
  log.agent = "hermes";
  log.model = asString(model);
  if (id !== log.conversation) log.beginSession(id, source === "subagent");
  for (const message of objectsIn(messages)) {
    // The user has taken it back. Its calls were still made.
    const isUndone = message.active === 0 && !message.compacted;
    log.transcript?.setAside(isUndone || source === "subagent");
    readMessage(message, log);
  }
  return true;
}
