import { geminiResponse } from "../../dialects/gemini/calls.js";
import { geminiDialect } from "../../dialects/gemini/dialect.js";
import { geminiTurn } from "../../dialects/gemini/reply.js";
import type { JsonObject } from "../../json/values.js";
import { asObject, asString, isObject, objectsIn } from "../../json/values.js";
import type { LogState } from "../../logs/state/log-state.js";
import { readTurn } from "../../logs/state/turns.js";
import { answerIn, withoutSchedulingFlag } from "../gemini/log.js";

function readContent({ role = "model", parts: list }: JsonObject, log: LogState): void {
  const parts = objectsIn(list);
  const responses = parts.map(geminiResponse).filter(isObject);
  if (role === "model")
    readTurn(log, geminiDialect, geminiTurn(parts, "STOP"), {
      repetition: "by-id",
      factsOf: (call) => ({ isNamedByHost: true, arguments: withoutSchedulingFlag(call.arguments) }),
    });
  else if (responses.length === 0) log.transcript?.user(parts);
  for (const response of responses) {
    const { isError, content } = answerIn(response);
    log.answer(log.waiting.find(response.id), isError, content);
  }
}

/** A failed request leaves no message, only an event for telemetry. */
function readEvent(event: JsonObject, id: unknown, log: LogState): void {
  if (event["event.name"] !== "qwen-code.api_error") return;
  log.model = asString(event.model) ?? log.model;
  log.replyFailed(asString(event.error_message) ?? "", id);
}

/** Qwen Code's chats have Claude Code's lines, with Gemini's parts in them. */
export function readQwenLog(record: JsonObject, log: LogState): boolean {
  const { type, provenance = "real_user" } = record;
  const message = asObject(record.message);
  if (typeof type !== "string" || !(Array.isArray(message.parts) || "systemPayload" in record)) return false;
  log.agent = "qwen";
  log.transcript?.setAside(record.isSidechain === true);
  if (type === "user" && provenance !== "real_user") return true;
  if (type === "user") {
    log.endRun();
    log.transcript?.goBackTo(record.parentUuid);
  }
  if (type === "assistant") {
    log.model = asString(record.model) ?? log.model;
    log.beginReply(record.uuid);
    log.usage(asObject(record.usageMetadata).promptTokenCount, record.contextWindowSize);
  }
  if (Array.isArray(message.parts)) readContent(message, log);
  else readEvent(asObject(asObject(record.systemPayload).uiEvent), record.uuid, log);
  log.transcript?.mark(record.uuid);
  return true;
}
