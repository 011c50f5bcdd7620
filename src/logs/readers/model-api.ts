import { DIALECTS } from "../../dialects/index.js";
import type { Dialect, ModelReply, ModelRequest } from "../../dialects/types.js";
import type { PastResult, Step } from "../../history/types.js";
import { asArray, asObject, asString, isObject, type JsonObject } from "../../json/values.js";
import { offeredTools, withQualifiedNames } from "../state/definitions.js";
import type { LogState } from "../state/log-state.js";
import { digest } from "../state/repeats.js";
import { loggedCall, readProviderCalls, readProviderTools, readTurn } from "../state/turns.js";
import type { LoggedCall } from "../state/types.js";

/** A dialect that knows its own bodies goes before one that takes whatever it can read. */
const CANDIDATES = DIALECTS.toSorted((a, b) => Number(!a.logs?.knows) - Number(!b.logs?.knows));

/** Takes a request's model and tools. Unless the server keeps the conversation, a request tells it from the start. */
function beginRequest(
  log: LogState,
  body: JsonObject,
  { history, tools, hasHiddenTools, continues }: ModelRequest,
): void {
  const listsTools = Array.isArray(body.tools) || tools.length > 0;
  if (continues === undefined) {
    [log.model, log.offered] = [undefined, undefined];
    log.beginSession(digest(history.find(({ role }) => role === "user")?.text), !listsTools);
  }
  log.model = asString(body.model) ?? log.model;
  if (listsTools) log.offered = { tools: withQualifiedNames(tools), isComplete: !hasHiddenTools };
}

/** A result with no text may hold something in a form that the dialect does not have. */
function contentOf(result: PastResult): unknown {
  const content = result.text === "" && result.isError === undefined ? result.content() : result.text;
  return isObject(content) ? [content] : content;
}

function readHistory(log: LogState, dialect: Dialect, messages: JsonObject[], { history }: ModelRequest): void {
  const { logs = {} } = dialect;
  const last = history.at(-1);
  // A fine-tuning line names no model, ends with the reply, and reuses placeholder ids.
  const isExample = log.model === undefined && last?.role === "assistant" && !last.calls.some(({ result }) => result);
  const repetition = isExample ? "never" : "history";
  const steps = history.filter((entry): entry is Step => entry.role === "assistant");
  const copies: [LoggedCall, PastResult][] = [];
  let stepsRead = 0;
  for (const [index, entry] of history.entries()) {
    if (entry.role === "user") {
      log.beginReply(undefined, index);
      log.transcript?.user(entry.parts ?? entry.text);
      continue;
    }
    const { start, text, calls, besideResults } = entry;
    const items = messages.slice(start, steps[++stepsRead]?.start);
    log.beginReply(undefined);
    log.transcript?.assistant(text);
    readProviderCalls(log, logs.providerCalls?.(items) ?? [], repetition);
    if (calls.length === 0) log.said({ text, reasoning: logs.reasoningIn?.(items) ?? "" }, repetition);
    const made = calls.map(loggedCall);
    const fresh = made.map((call) => log.call(call, repetition));
    for (const [place, { result }] of calls.entries()) {
      if (result && fresh[place]) log.answer(fresh[place], result.isError, contentOf(result));
      else if (result) copies.push([made[place] as LoggedCall, result]);
    }
    if (logs.hasUserBesideResults) for (const words of besideResults) log.transcript?.user(words);
  }
  // The newest first: where a model makes the same call again and again, it is the last that has no answer yet.
  for (const [copy, result] of copies.reverse())
    log.answer(log.waiting.unanswered(copy), result.isError, contentOf(result));
}

function readRequest(log: LogState, dialect: Dialect, body: JsonObject, request: ModelRequest): void {
  const messages = asArray(body[dialect.messages.key]).map(asObject);
  beginRequest(log, body, request);
  readProviderTools(log, dialect, messages);
  for (const { id, isError, text } of request.looseResults) {
    const call = log.waiting.find(id);
    if (!call?.status) log.answer(call, isError, text);
  }
  readHistory(log, dialect, messages, request);
}

function readReply(log: LogState, dialect: Dialect, body: JsonObject, { turns, promptTokens }: ModelReply): void {
  // Some dialects name the model only here.
  log.model = asString(body.model) ?? log.model;
  log.waiting.nameModel(log.model);
  log.beginReply(body.id);
  log.usage(promptTokens);
  for (const turn of turns) readTurn(log, dialect, turn, { repetition: "first" });
  const [{ stop, hasForeignItems } = {}] = turns;
  if (stop === "finished" && !hasForeignItems && log.offered?.tools.length) log.replyFinished();
  readProviderCalls(log, dialect.logs?.missingCalls?.(body) ?? [], "never");
}

/** Requests and replies of any dialect, and fine-tuning lines. One record may be both a request and its reply. */
export function readModelApi(record: JsonObject, log: LogState): boolean {
  // LiteLLM and some SDKs keep the tools among the other parameters.
  const { tools, functions } = asObject(record.model_parameters ?? record.optional_params ?? record.config);
  const body = (tools ?? functions) ? { tools: tools ?? functions, ...record } : record;
  for (const dialect of CANDIDATES) {
    if (dialect.logs?.knows?.(body) === false) continue;
    dialect.logs?.modernise?.(body);
    const request = body[dialect.messages.key] === undefined ? undefined : dialect.readRequest(body, "");
    const reply = dialect.readReply(body);
    if (request) readRequest(log, dialect, body, request);
    else if (reply) log.offered = offeredTools(body.tools) ?? log.offered;
    if (reply) readReply(log, dialect, body, reply);
    if (request || reply) return true;
  }
  return false;
}
