import { contentText } from "../../dialects/fields.js";
import { geminiResponse } from "../../dialects/gemini/calls.js";
import { EDGE } from "../../history/ending.js";
import { asObject, asString, isEmpty, isObject, type JsonObject, objectsIn } from "../../json/values.js";
import type { LogState } from "../../logs/state/log-state.js";

const ENDED = ["success", "error", "cancelled"];
/** Among the lines that follow a command's output. */
const FAILED_COMMAND = /^Exit Code: [1-9]\d*\n(?:Signal|Background PIDs|Process Group PGID): /m;

/** What a `functionResponse` says. The CLI puts a failure under `error`, unless it is a command's. */
export function answerIn({ name, response }: JsonObject): { isError: boolean; content: unknown } {
  const { error, output } = asObject(response);
  const hasFailedCommand = name === "run_shell_command" && FAILED_COMMAND.test(String(output).slice(-EDGE));
  return { isError: error !== undefined || hasFailedCommand, content: error ?? output ?? response };
}

/** Gemini CLI adds this flag to every schema, so it is no mistake of the model's. */
export function withoutSchedulingFlag(args: unknown): unknown {
  if (!isObject(args)) return args;
  const { wait_for_previous: _flag, ...rest } = args;
  return rest;
}

function readMessage(message: JsonObject, log: LogState): void {
  const { type, id, content } = message;
  // A message is written again whenever it changes, as it does with each new status of a call.
  const isNew = !log.transcript?.isMarked(id);
  log.transcript?.mark(id);
  if (type === "user" && isNew) log.transcript?.user(message.displayContent ?? content);
  if (type === "error") {
    log.replyFailed(contentText(content), id ?? log.source);
    log.endRun();
  }
  // Early versions of Qwen Code wrote the same files.
  if (type !== "gemini" && type !== "qwen") return;
  log.agent = type;
  log.model = asString(message.model) ?? log.model;
  log.setTime(message.timestamp);
  log.beginReply(id);
  log.usage(asObject(message.tokens).input);
  const text = contentText(asString(content) ?? objectsIn(content).filter(({ thought }) => !thought));
  if (isNew) log.transcript?.assistant(text);
  if (isEmpty(message.toolCalls)) log.said({ text, reasoning: "" }, "by-id", asString(id));
  for (const { name, args, id: callId, status, result } of objectsIn(message.toolCalls)) {
    const sent = {
      name: String(name),
      arguments: withoutSchedulingFlag(args),
      id: asString(callId),
      isNamedByHost: true,
    };
    const call = log.call(sent, "by-id") ?? log.waiting.find(callId);
    const response = objectsIn(result).map(geminiResponse).find(isObject);
    const answer = response ? answerIn(response) : { isError: false, content: result };
    if (ENDED.includes(String(status))) log.answer(call, status !== "success" || answer.isError, answer.content);
  }
}

/** Gemini CLI's chat files: one document in older versions, and then a header with a line for each change. */
export function readGeminiLog(record: JsonObject, log: LogState): boolean {
  if (record.projectHash !== undefined || isObject(record.$set)) {
    log.agent ??= "gemini";
    for (const message of objectsIn(record.messages ?? asObject(record.$set).messages)) readMessage(message, log);
  } else if (record.$rewindTo !== undefined) {
    log.transcript?.goBackTo(record.$rewindTo);
  } else if (record.type === "gemini" || (record.type === "user" && "content" in record && "id" in record)) {
    readMessage(record, log);
  } else {
    return false;
  }
  return true;
}
