import { anthropicDialect } from "../../dialects/anthropic/dialect.js";
import { anthropicReply } from "../../dialects/anthropic/reply.js";
import { contentText } from "../../dialects/fields.js";
import type { WireCall } from "../../history/types.js";
import { asObject, asString, isObject, type JsonObject, objectsIn } from "../../json/values.js";
import { definitionsIn } from "../../logs/state/definitions.js";
import type { LogState } from "../../logs/state/log-state.js";
import { readTurn } from "../../logs/state/turns.js";
import type { LoggedCall } from "../../logs/state/types.js";

/** The arguments as the model wrote them, where the transcript has kept that apart. */
function asWritten(block: JsonObject, record: JsonObject): Partial<LoggedCall> {
  const { raw, len } = asObject(asObject(block.input).__unparsedToolInput);
  if (typeof raw === "string")
    return { arguments: raw, unusable: raw.length < Number(len) ? "the log cut the arguments short" : undefined };
  return { arguments: asObject(record.wireToolInputs)[String(block.id)] ?? block.input };
}

function readTools(record: JsonObject, log: LogState): void {
  const { entries, tools } = asObject(record.attachment ?? record.shape);
  const listed = [...objectsIn(entries), ...objectsIn(tools)];
  const definitions = listed.map(({ name, input_schema, schema }) => ({
    name,
    input_schema: input_schema ?? asObject(schema).input_schema ?? schema,
  }));
  if (listed.length > 0) log.addTools(definitionsIn(definitions));
}

function readReply(record: JsonObject, message: JsonObject, log: LogState): void {
  const { id, content, stop_reason, usage } = message;
  const blocks = typeof content === "string" ? [{ type: "text", text: content }] : objectsIn(content);
  const { turns, promptTokens } = anthropicReply(blocks, stop_reason ?? "end_turn", asObject(usage));
  log.model = asString(message.model) ?? log.model;
  log.beginReply(id ?? record.uuid);
  log.usage(promptTokens);
  for (const turn of turns) {
    // Each block has a line of its own, so neither a lone thought nor the text before a call is the reply's end.
    const slots = turn.slots.filter(({ channel }) => channel === "text");
    const stop = stop_reason === "tool_use" ? undefined : turn.stop;
    const factsOf = ({ wire }: WireCall): Partial<LoggedCall> => ({ isNamedByHost: true, ...asWritten(wire, record) });
    readTurn(log, anthropicDialect, { ...turn, slots, stop }, { repetition: "by-id", id: asString(id), factsOf });
  }
}

function readUserMessage(record: JsonObject, { content }: JsonObject, log: LogState): void {
  const results = objectsIn(content).filter(({ type }) => type === "tool_result");
  if (results.length === 0) log.transcript?.goBackTo(record.parentUuid);
  log.transcript?.user(content);
  for (const block of results) log.answer(log.waiting.find(block.tool_use_id), block.is_error === true, block.content);
}

function readLine(record: JsonObject, log: LogState): void {
  const { message, type } = record;
  if (!isObject(message) || (type !== "user" && type !== "assistant")) return;
  log.agent = "claude";
  if (record.isApiErrorMessage === true) {
    log.replyFailed(contentText(message.content), record.uuid ?? log.source);
    log.endRun();
  }
  // Such a message is the agent's own word about an error.
  if (message.model === "<synthetic>") return;
  if (type === "assistant") readReply(record, message, log);
  else if (!record.isMeta && !record.isCompactSummary) readUserMessage(record, message, log);
}

export function readClaudeLog(record: JsonObject, log: LogState): boolean {
  // Some versions keep a subagent's messages only inside these.
  const isProgress = record.type === "progress" && isObject(record.data);
  if (!isProgress && (typeof record.sessionId !== "string" || typeof record.type !== "string")) return false;
  // Other agents write the same lines around messages of another dialect, and events of their own.
  if (Array.isArray(asObject(record.message).parts) || "systemPayload" in record) return false;
  if (log.transcript?.isMarked(record.uuid)) return true;
  const line = isProgress ? asObject(asObject(record.data).message) : record;
  log.transcript?.setAside(isProgress || record.isSidechain === true);
  if (isProgress) log.setTime(line.timestamp);
  readTools(line, log);
  readLine(isProgress ? { type: asObject(line.message).role, ...line } : line, log);
  // What the user types while the agent works.
  const { type, prompt, commandMode = "prompt", isMeta } = asObject(record.attachment);
  if (type === "queued_command" && commandMode === "prompt" && !isMeta) log.transcript?.user(prompt);
  log.transcript?.mark(record.uuid);
  return true;
}
