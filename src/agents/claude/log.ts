import { asObject, asString, isObject, type JsonObject, objectsIn } from "../../json/values.js";
import { promptTokensOf, readMessage } from "../../logs/readers/anthropic.js";
import type { Reader } from "../../logs/readers/reader.js";
import type { LogState } from "../../logs/state/log-state.js";
import type { PastCall } from "../../logs/state/types.js";

/** The arguments as the model wrote them, where the transcript has kept that apart. */
function asWritten(block: JsonObject, record: JsonObject): Partial<PastCall> {
  const { raw, len } = asObject(asObject(block.input).__unparsedToolInput);
  if (typeof raw === "string")
    return { arguments: raw, unusable: raw.length < Number(len) ? "the log cut the arguments short" : undefined };
  return { arguments: asObject(record.wireToolInputs)[String(block.id)] ?? block.input };
}

function readTools(record: JsonObject, log: LogState): void {
  const { entries, tools } = asObject(record.attachment ?? record.shape);
  const listed = [...objectsIn(entries), ...objectsIn(tools)];
  if (listed.length > 0)
    log.addTools(
      listed.map((tool) => ({
        name: tool.name,
        input_schema: tool.input_schema ?? asObject(tool.schema).input_schema ?? tool.schema,
      })),
    );
}

function readLine(record: JsonObject, log: LogState): void {
  const { message, type } = record;
  if (!isObject(message) || (type !== "user" && type !== "assistant")) return;
  // Such a message is the agent's own word about an error.
  if (message.model === "<synthetic>") return;
  log.agent = "claude";
  if (type === "assistant") {
    log.model = asString(message.model) ?? log.model;
    log.beginReply(message.id ?? record.uuid);
    log.usage(promptTokensOf(message));
  } else if (record.isMeta || record.isCompactSummary) {
    return;
  } else if (!objectsIn(message.content).some((block) => block.type === "tool_result")) {
    log.transcript?.goBackTo(record.parentUuid);
  }
  readMessage({ role: type, ...message }, log, "by-id", (block) => ({
    isNamedByHost: true,
    ...asWritten(block, record),
  }));
}

export const claudeCode: Reader = {
  isSessionLog: true,
  read(record, log) {
    // Some versions keep a subagent's messages only inside these.
    const isProgress = record.type === "progress" && isObject(record.data);
    if (!isProgress && (typeof record.sessionId !== "string" || typeof record.type !== "string")) return false;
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
  },
};
