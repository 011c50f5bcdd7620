import { contentText } from "../../dialects/fields.js";
import { openaiResponsesDialect } from "../../dialects/openai-responses/dialect.js";
import { responsesReply } from "../../dialects/openai-responses/reply.js";
import { asArray, asObject, asString, isObject, type JsonObject, objectsIn } from "../../json/values.js";
import type { LogState } from "../../logs/state/log-state.js";
import { digest } from "../../logs/state/repeats.js";
import { readTurn } from "../../logs/state/turns.js";

const LINE_TYPES = ["session_meta", "turn_context", "response_item", "event_msg"];
/** Codex has no error flag. It marks a result by the exit code in its header, or else by these words. */
const FAILURE = /^(?:unsupported |unable to |aborted|(?:\w+ ){0,2}(?:failed|rejected|error)\b)/i;
const EXIT_CODE = /^(?:Process exited with code |Exit code: )(-?\d+)$|"metadata":\{"exit_code":(-?\d+)/m;

function isMarkedAsError(output: string): boolean {
  // What a command prints comes after the header, and may look like it.
  const [, inText, inJson] = EXIT_CODE.exec(output.split(/^Output:$/m, 1)[0] ?? "") ?? [];
  const code = inText ?? inJson;
  return code === undefined ? FAILURE.test(output) : code !== "0";
}

function readOutput({ call_id: id, output }: JsonObject, log: LogState): void {
  const call = log.waiting.find(id);
  // An event may have told already.
  if (!call || call.status) return;
  const content = asObject(output).content ?? output;
  if (typeof content !== "string" && !Array.isArray(content)) return;
  const text = contentText(content);
  // The text of an MCP server's answer does not show whether it is an error.
  log.answer(call, isMarkedAsError(text) || (call.name.startsWith("mcp__") ? undefined : false), text);
}

/** An event repeats an MCP call with its real server and tool, and is the only place that says how it ended. */
function readVerdict(
  id: unknown,
  { server, tool, arguments: args }: JsonObject,
  isError: boolean,
  content: unknown,
  log: LogState,
): void {
  const names = { name: String(tool), server: asString(server) };
  const waiting = log.waiting.find(id);
  // In code mode there is no item for the call, only this event.
  const call = waiting ?? log.call({ ...names, arguments: args, id: asString(id), isNamedByHost: true }, "by-id");
  if (waiting && !waiting.offered) Object.assign(waiting, names);
  log.answer(call, isError, content);
}

function readEndOfTurn({ error, message, last_agent_message: answer }: JsonObject, log: LogState): void {
  const words = asString(asObject(error).message ?? message);
  const isEmpty = answer === null && log.wasLastReplyBlank;
  if (words !== undefined || isEmpty) log.replyFailed(words, log.conversation ?? log.source);
  log.wasLastReplyBlank = false;
  log.endRun();
}

function readEvent(event: JsonObject, log: LogState): void {
  const item = asObject(event.item);
  if (event.type === "mcp_tool_call_end") {
    const { Ok, Err } = asObject(event.result);
    readVerdict(
      event.call_id,
      asObject(event.invocation),
      Err !== undefined || asObject(Ok).isError === true,
      Err ?? Ok,
      log,
    );
  } else if (item.type === "McpToolCall" && event.type === "item_completed") {
    readVerdict(item.id, item, item.status === "failed", item.error ?? item.result, log);
  } else if (event.type === "token_count" && isObject(event.info)) {
    const { total_token_usage: total, last_token_usage: last, model_context_window: window } = event.info;
    // The count follows the calls of its reply, and is written again when only the rate limits have changed.
    log.usageOfLastCalls(
      asObject(last).input_tokens,
      window,
      digest(log.conversation ?? log.name, total ?? log.source),
    );
  } else if (event.type === "task_complete" || event.type === "error") {
    readEndOfTurn(event, log);
  } else if (event.type === "thread_rolled_back") {
    log.transcript?.dropUserTurns(Number(event.num_turns));
  }
}

/** Recent versions say which parts of a user message are their own. */
function usersParts(item: JsonObject): unknown {
  const kinds = asArray(asObject(item.internal_chat_message_metadata_passthrough).content_item_kinds);
  const isUsers = (_part: unknown, index: number): boolean => String(kinds[index] ?? "user.").startsWith("user.");
  return kinds.length > 0 ? objectsIn(item.content).filter(isUsers) : item.content;
}

function readResponseItem(item: JsonObject, log: LogState): void {
  if (item.type === "function_call_output" || item.type === "custom_tool_call_output") {
    readOutput(item, log);
    return;
  }
  // A fork copies its parent's turns with new times. Some models number their calls from 0 in every reply.
  log.repeats.nextItemOf(log.conversation ?? log.name);
  if (item.role === "user") {
    log.transcript?.user(usersParts(item));
    return;
  }
  // A rollout may leave out the type of a part.
  const content = item.role === "assistant" ? [{ type: "output_text", text: contentText(item.content) }] : [];
  for (const turn of responsesReply([{ ...item, content }], {}).turns)
    readTurn(log, openaiResponsesDialect, turn, { repetition: "by-id", factsOf: () => ({ isNamedByHost: true }) });
}

export function readCodexLog(record: JsonObject, log: LogState): boolean {
  const { type, payload } = record;
  if (typeof type === "string" && isObject(payload)) {
    if (LINE_TYPES.includes(type)) log.agent = "codex";
    if (type === "turn_context") [log.model, log.conversation] = [asString(payload.model), payload.turn_id];
    // The request for a summary leaves no item either.
    else if (type === "compacted") log.wasLastReplyBlank = false;
    else if (type === "event_msg") readEvent(payload, log);
    else readResponseItem(payload, log);
  } else if (record.record_type === "state") {
    log.agent = "codex";
  } else if (type === "function_call" || type === "function_call_output" || (log.agent === "codex" && record.role)) {
    // The earliest rollouts hold bare items.
    readResponseItem(record, log);
  } else {
    return false;
  }
  return true;
}
