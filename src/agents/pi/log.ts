import { anthropicSlots } from "../../dialects/anthropic/reply.js";
import { SlotCounter, saidIn } from "../../dialects/slots.js";
import { asArray, asObject, asString, isObject, type JsonObject, objectsIn } from "../../json/values.js";
import { definitionsIn } from "../../logs/state/definitions.js";
import { type LogState, sumOfCounts } from "../../logs/state/log-state.js";

/** pi turns broken JSON into `{}`. Recent versions quote the text in an error beside it. */
function asWritten({ arguments: args, argumentsError }: JsonObject): unknown {
  return /\n\nReceived arguments:\n(.*)/s.exec(asString(argumentsError) ?? "")?.[1] ?? args;
}

function readReply(message: JsonObject, id: unknown, log: LogState): void {
  const blocks = objectsIn(message.content);
  const calls = blocks.filter(({ type }) => type === "toolCall");
  const { input, cacheRead, cacheWrite } = asObject(message.usage);
  log.model = asString(message.model) ?? log.model;
  log.beginReply(id);
  log.usage(sumOfCounts(input, cacheRead, cacheWrite));
  const counter = new SlotCounter();
  const said = saidIn(blocks.flatMap((block) => anthropicSlots(block, counter)));
  log.transcript?.assistant(said.text);
  if (message.stopReason === "stop" && calls.length === 0) {
    log.said(said, "by-id", asString(id));
    log.replyFinished();
  }
  if (message.stopReason === "error") log.replyFailed(asString(message.errorMessage) ?? "");
  const wasBrokenOff = message.stopReason === "aborted" || message.stopReason === "error";
  for (const block of calls) {
    log.call(
      {
        name: String(block.name),
        arguments: asWritten(block),
        id: asString(block.id),
        truncated: message.stopReason === "length",
        isNamedByHost: true,
        unusable: wasBrokenOff ? "the reply was broken off, and the call never ran" : undefined,
      },
      "by-id",
    );
  }
}

function readResult(message: JsonObject, log: LogState): void {
  const { toolCallId, isError, content } = message;
  log.answer(log.waiting.find(toolCallId), typeof isError === "boolean" ? isError : undefined, content);
  const { calls, complete } = asObject(message.nestedCalls ?? asObject(message.details).nestedCalls);
  if (complete === false)
    log.call(
      {
        name: String(message.toolName),
        arguments: undefined,
        unusable: "the log lists only some of the calls made inside this one",
      },
      "never",
    );
  for (const { name, arguments: args, id, status, error } of objectsIn(calls)) {
    const unusable = args === undefined ? "the log left the arguments out" : undefined;
    const sent = { name: String(name), arguments: args, id: asString(id), isNamedByHost: true, unusable };
    const call = log.call(sent, "by-id");
    if (status === "ok" || status === "error") log.answer(call, status === "error", error);
  }
}

export function readPiLog(record: JsonObject, log: LogState): boolean {
  const { type, message, id, parentId } = record;
  const isMessage = type === "message" && isObject(message);
  // Entries of any type are links in the tree of a session.
  if (!isMessage && type !== "session" && !(log.agent === "pi" && parentId !== undefined)) return false;
  log.agent = "pi";
  if (type === "session") log.beginSession(id, false);
  log.transcript?.goBackTo(parentId);
  const fields = isMessage ? message : {};
  if (fields.role === "user") {
    log.endRun();
    log.transcript?.user(fields.content);
  } else if (fields.role === "assistant") readReply(fields, id, log);
  else if (fields.role === "toolResult") readResult(fields, log);
  else if (fields.role === "system")
    log.addTools(
      definitionsIn(fields.toolsAdded),
      asArray(fields.toolsRemoved).map((tool) => asObject(tool).name ?? tool),
    );
  log.transcript?.mark(id);
  return true;
}
