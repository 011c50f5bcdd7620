import { asArray, asObject, asString, isObject, type JsonObject } from "../../json/values.js";
import { toleranceNote } from "../../mender/tolerance.js";
import { errorResponse, INVALID_PARAMS, isStateless, paramsOf, type Request, textOf } from "../../net/json-rpc.js";
import type { AdmittedCall, Pipeline } from "../../pipeline/pipeline.js";
import { rewriteJson } from "../../syntax/rewrite.js";

const META_KEY = "toolmend/repairs";
const MAX_REPAIRS_IN_META = 100;

/** A call that has gone on to the server. */
export interface SentCall extends AdmittedCall {
  /** Set once its outcome is counted. For a failed task that can be before its result is fetched. */
  settled?: { loopMessage: string | undefined };
}

/** How a message for the client came to us. */
export interface Arrival {
  /** Its JSON text, in which long numbers still have all their digits. */
  source?: string;
  /** The server could not be reached, died, or turned the request away before any tool saw it. */
  isTransportError?: boolean;
}

/** Our own answer to a call that is not sent. */
export function refusalResponse(request: Request, text: string): JsonObject {
  // A client that asked for a task accepts only a task or an error.
  if (paramsOf(request).task !== undefined) return errorResponse(request.id, INVALID_PARAMS, text);
  const result = { content: [{ type: "text", text }], isError: true };
  return {
    jsonrpc: "2.0",
    id: request.id,
    result: isStateless(request) ? { ...result, resultType: "complete" } : result,
  };
}

function noteOn({
  verdict: { action, result },
  conversation,
  call,
}: AdmittedCall): { shown: string; meta: JsonObject } | undefined {
  if (action === "repair" && result.outcome === "repaired") {
    const { note, repairs } = result;
    return {
      shown: conversation.note(call.name, note),
      meta: { note, repairs: repairs.slice(0, MAX_REPAIRS_IN_META) },
    };
  }
  if (action !== "tolerate" || result.outcome !== "rejected") return undefined;
  const note = toleranceNote(result.problems);
  return { shown: conversation.warning(call.name, note), meta: { note, repairs: [] } };
}

/** Counts a call's answer, unless it has been counted, and returns the message about a loop if there is one. */
export function settleCall(
  pipeline: Pipeline,
  call: SentCall,
  failure: string | undefined,
  errorType?: string,
): string | undefined {
  const { result } = call.verdict;
  const problems = result.outcome === "rejected" ? result.problems : [];
  call.settled ??= { loopMessage: pipeline.settle(call.conversation, call.exchange, { failure, errorType, problems }) };
  return call.settled.loopMessage;
}

/** Hosts show `structuredContent` when there is no other content. Once we add a block they would show only that. */
function contentToKeep(result: JsonObject, source: string): unknown[] {
  const { content, structuredContent } = result;
  const isBlankText = (block: unknown): boolean => asString(asObject(block).text)?.trim() === "";
  if (structuredContent === undefined || structuredContent === null || !asArray(content).every(isBlankText))
    return asArray(content);
  return [{ type: "text", text: rewriteJson(source, structuredContent) }];
}

/** Counts a call's final answer, which holds a `result` or an `error`, and adds to it what the model should read. */
export function finishCall(
  pipeline: Pipeline,
  call: SentCall,
  answer: JsonObject,
  { source = "", isTransportError }: Arrival,
): JsonObject {
  const result = asObject(answer.result);
  const error = isObject(answer.error) ? answer.error : undefined;
  const failure = error ? String(error.message) : result.isError === true ? textOf(result) : undefined;
  const loopMessage = settleCall(pipeline, call, failure, error && String(error.code));
  // A note says that the call was run, which after a transport error is not known.
  const note = error && isTransportError ? undefined : noteOn(call);
  const texts = [note?.shown, loopMessage].filter((text) => text !== undefined);
  if (texts.length === 0 || pipeline.isObserving) return answer;
  if (error) return { ...answer, error: { ...error, message: [error.message, ...texts].join("\n\n") } };
  const content = [...contentToKeep(result, source), ...texts.map((text) => ({ type: "text", text }))];
  return {
    ...answer,
    result: { ...result, content, ...(note && { _meta: { ...asObject(result._meta), [META_KEY]: note.meta } }) },
  };
}
