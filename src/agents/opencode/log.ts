import { contentText } from "../../dialects/fields.js";
import { asObject, asString, isObject, type JsonObject, objectsIn } from "../../json/values.js";
import { type LogState, sumOfCounts } from "../../logs/state/log-state.js";
import type { LoggedCall } from "../../logs/state/types.js";

function toCall(part: JsonObject): LoggedCall {
  const { input, status } = asObject(part.state);
  const call = {
    name: String(part.tool ?? part.name),
    arguments: input,
    id: asString(part.callID ?? part.id),
    isNamedByHost: true,
  };
  const { redacted, tool, error } = asObject(input);
  if (asString(redacted)?.startsWith("tool-input:"))
    return { ...call, unusable: "the export was sanitised and holds no arguments" };
  if (status === "streaming" || status === "pending") return { ...call, unusable: "the call was still being written" };
  if (call.name !== "invalid") return call;
  // opencode rewrites a call that it cannot read; the text survives only where its error quotes it.
  const quoted = /(?:Text|Value): (.*)\.\nError message:/s.exec(asString(error) ?? "")?.[1];
  const unusable = quoted === undefined ? "opencode replaced the call and did not keep its arguments" : undefined;
  return { ...call, name: String(tool), arguments: quoted, unusable };
}

function readToolPart(part: JsonObject, log: LogState): void {
  const call = log.call(toCall(part), "by-id");
  const { status, input, error, output, content, metadata } = asObject(part.state);
  // A command that fails still completes.
  const { exit } = asObject(metadata);
  if ((part.tool ?? part.name) === "invalid") log.answer(call, true, asObject(input).error);
  else if (status === "error") log.answer(call, true, error);
  else if (status === "completed") log.answer(call, typeof exit === "number" && exit !== 0, output ?? content);
}

function wordsOfError(error: JsonObject): string {
  const { statusCode, message } = asObject(error.data ?? error);
  return [statusCode, error.name, message].filter(Boolean).join(" ");
}

function readMessage(message: JsonObject, log: LogState): void {
  const info = isObject(message.info) ? message.info : message;
  const { role = info.type ?? "assistant", finish, id, time, tokens, summary, error } = info;
  const parts = objectsIn(message.parts ?? message.content).filter(({ synthetic, ignored }) => !synthetic && !ignored);
  const partsOf = (wanted: string): JsonObject[] => parts.filter(({ type }) => type === wanted);
  if (role === "user") log.endRun();
  if (role === "user") log.transcript?.user(message.text ?? partsOf("text"));
  if (role !== "assistant") return;
  log.model = asString(info.modelID ?? asObject(info.model).id) ?? log.model;
  log.setTime(asObject(time).created);
  // A fork gives its copies new ids, and keeps their times.
  log.beginReply(asObject(time).created ?? id);
  const { input, cache } = asObject(tokens);
  log.usage(sumOfCounts(input, asObject(cache).read, asObject(cache).write));
  const said = { text: contentText(partsOf("text")), reasoning: contentText(partsOf("reasoning")) };
  if (summary !== true) log.transcript?.assistant(said.text);
  if (finish === "stop" && partsOf("tool").length === 0) {
    log.said(said, "by-id");
    if (!error) log.replyFinished();
  }
  if (isObject(error)) log.replyFailed(wordsOfError(error));
  for (const part of partsOf("tool")) readToolPart(part, log);
}

/** Exports of versions 1 and 2: one document, with each call and its answer in one part. */
export function readOpencodeLog(record: JsonObject, log: LogState): boolean {
  if (!isObject(record.info) || !Array.isArray(record.messages)) return false;
  const { id, parentID } = record.info;
  log.agent = "opencode";
  if (id === undefined || id !== log.conversation) log.beginSession(id, Boolean(parentID));
  for (const message of objectsIn(record.messages)) readMessage(message, log);
  return true;
}
