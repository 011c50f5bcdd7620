import { asObject, asString, isObject, type JsonObject, objectsIn } from "../../json/values.js";
import type { LogState } from "../../logs/state/log-state.js";
import { loggedCall } from "../../logs/state/turns.js";

/** By log and subagent, the usage of the reply that comes next. It has an event of its own. */
const pendingUsage = new WeakMap<LogState, Map<unknown, JsonObject>>();

function usageIn(log: LogState): Map<unknown, JsonObject> {
  if (!pendingUsage.has(log)) pendingUsage.set(log, new Map());
  return pendingUsage.get(log) as Map<unknown, JsonObject>;
}

function readReply(data: JsonObject, usage: JsonObject, log: LogState): void {
  const { messageId, model, content, reasoningText, toolRequests, chunkIndex, chunkCount = 1 } = data;
  const requests = objectsIn(toolRequests);
  // When a command in the background ends, Copilot CLI reads its output by a call of its own.
  if (model === undefined && requests.length === 1 && /^read_/.test(String(requests[0]?.name))) return;
  log.model = asString(model) ?? log.model;
  if (!chunkIndex) log.beginReply(messageId);
  log.usage(usage.inputTokens, usage.maxPromptTokens);
  const said = { text: asString(content) ?? "", reasoning: asString(reasoningText) ?? "" };
  log.transcript?.assistant(said.text);
  const truncated = usage.finishReason === "length";
  if (requests.length === 0 && !truncated) {
    log.said(said, "by-id", asString(messageId));
    if (chunkCount === 1) log.replyFinished();
  }
  for (const { toolCallId, name, arguments: args, type } of requests) {
    const call = { id: asString(toolCallId), name: String(name), arguments: args, isFreeText: type === "custom" };
    log.call({ ...loggedCall({ ...call, wire: {} }), truncated, isNamedByHost: true }, "by-id");
  }
}

function readResult(
  { toolCallId, success, result, error, shellExecution, toolTelemetry }: JsonObject,
  log: LogState,
): void {
  const call = log.waiting.find(toolCallId);
  if (call && asObject(asObject(toolTelemetry).properties).wasSyntaxError === "true") {
    call.unusable = "Copilot CLI did not keep the call's broken JSON";
    log.answer(call, true, `Invalid input: ${asObject(error).message}`);
  } else if (success === false) log.answer(call, true, error);
  else {
    // A command that fails still succeeds as a call. `read_bash` states the exit code only in words.
    const { exitCode } = asObject(shellExecution);
    const { content } = asObject(result);
    const statesFailure = exitCode === undefined && /exit code [1-9]\d*>$/.test(String(content).slice(-20));
    log.answer(call, statesFailure || Boolean(exitCode), content);
  }
}

/** A session's `events.jsonl`. The events of its subagents are among its own. */
export function readCopilotLog(record: JsonObject, log: LogState): boolean {
  const { type, data, agentId } = record;
  if (typeof type !== "string" || !type.includes(".") || !isObject(data) || !("parentId" in record)) return false;
  log.agent = "copilot";
  if (type === "session.start") log.beginSession(data.sessionId, false);
  const isSubagents = (agentId ?? data.parentToolCallId) !== undefined;
  log.transcript?.setAside(isSubagents);
  if (type === "session.start") log.model = asString(data.selectedModel);
  else if (type === "session.usage_record") usageIn(log).set(agentId, asObject(data.usage));
  else if (type === "assistant.message") {
    readReply(data, usageIn(log).get(agentId) ?? {}, log);
    usageIn(log).delete(agentId);
  } else if (type === "tool.execution_complete") readResult(data, log);
  else if (type === "session.error") {
    const words = [data.statusCode, data.message].filter(Boolean).join(" ");
    // An empty reply has been counted with its own event.
    if (!words.startsWith("No response was returned")) log.replyFailed(words, record.id);
    log.endRun();
  } else if (type === "user.message" && !isSubagents && !data.isAutopilotContinuation) {
    // A skill or another agent speaks in the user's name too.
    if (data.source !== undefined && data.source !== "user") return true;
    log.endRun();
    log.transcript?.user(data.content);
  }
  return true;
}
