// What is wrong with a request for any server, though only some refuse it.

import type { RequestFix } from "../../dialects/failure-form.js";
import type { Dialect, ModelRequest, Turn } from "../../dialects/types.js";
import type { PastCall, Step } from "../../history/types.js";
import type { JsonObject } from "../../json/values.js";
import { asArray, asObject, isEmpty, isObject, objectsIn } from "../../json/values.js";
import { asOurs } from "../../text/our-words.js";

const OUTCOME_UNKNOWN = asOurs("No result was recorded for this call, so it is not known whether it ran.");

const COMPLAINT_LENGTH = 1000;

const isEmptyList = (value: unknown): boolean => Array.isArray(value) && value.length === 0;

function stepsIn(request: ModelRequest | undefined): Step[] {
  return request?.history.filter((entry) => entry.role === "assistant") ?? [];
}

function messagesIn({ messages }: Dialect, body: JsonObject): unknown[] {
  return asArray(body[messages.key]);
}

/** Each message, and each member of a list in one, with that list and message. */
function placesIn(messages: unknown[]): Map<unknown, { list: unknown[]; message: JsonObject }> {
  const places = new Map<unknown, { list: unknown[]; message: JsonObject }>();
  for (const message of objectsIn(messages)) {
    places.set(message, { list: messages, message });
    for (const list of Object.values(message).map(asArray))
      for (const part of list) places.set(part, { list, message });
  }
  return places;
}

function dropEmptyLists(dialect: Dialect, body: JsonObject): boolean {
  const holders = objectsIn(messagesIn(dialect, body)).filter(({ tool_calls }) => isEmptyList(tool_calls));
  for (const message of holders) delete message.tool_calls;
  if (!isEmptyList(body.tools)) return holders.length > 0;
  // Without tools, the settings for them are refused too.
  for (const key of ["tools", "tool_choice", "parallel_tool_calls"]) delete body[key];
  return true;
}

function makeSchemasObjects({ failures }: Dialect, body: JsonObject): boolean {
  const untyped = failures.schemaPlaces(body).filter(([holder, key]) => isEmpty(asObject(holder[key]).type));
  for (const [holder, key] of untyped) {
    const schema = holder[key];
    holder[key] =
      isObject(schema) && !isEmpty(schema) ? { ...schema, type: "object" } : { type: "object", properties: {} };
  }
  return untyped.length > 0;
}

function dropNamelessCalls(dialect: Dialect, body: JsonObject): boolean {
  const nameless = stepsIn(dialect.readRequest(body, "")).flatMap(({ calls }) =>
    calls.filter(({ name }) => name.trim() === ""),
  );
  const messages = messagesIn(dialect, body);
  const places = placesIn(messages);
  for (const wire of nameless.flatMap((call) => [call.wire, call.result?.wire])) {
    const { list, message } = places.get(wire) ?? {};
    list?.splice(list.indexOf(wire), 1);
    if (!message || list === messages || !isEmptyList(list)) continue;
    for (const key of Object.keys(message)) if (message[key] === list) delete message[key];
    if (isEmpty(message.content)) messages.splice(messages.indexOf(message), 1);
  }
  return nameless.length > 0;
}

/** Each new result goes where the order of the calls puts it. */
function answerStep(dialect: Dialect, messages: unknown[], calls: readonly PastCall[]): void {
  const { resultFor, resultsKey } = dialect.failures;
  const results = calls.map((call) => call.result?.wire ?? resultFor(call, OUTCOME_UNKNOWN));
  const places = placesIn(messages);
  const known = results.findIndex((result) => places.has(result));
  if (known === -1) {
    const end = messages.indexOf(places.get(calls.at(-1)?.wire)?.message) + 1;
    messages.splice(end, 0, ...(resultsKey ? [{ role: "user", [resultsKey]: results }] : results));
    return;
  }
  let list = places.get(results[known])?.list ?? [];
  let at = list.indexOf(results[known]);
  for (const result of results) {
    list = places.get(result)?.list ?? list;
    if (!places.has(result)) list.splice(at, 0, result);
    at = list.indexOf(result) + 1;
  }
}

function answerOpenCalls(dialect: Dialect, body: JsonObject): boolean {
  const request = dialect.readRequest(body, "");
  // A result that stands out of place is no missing one, and a second would be refused.
  const answeredElsewhere = new Set(request?.looseResults.map(({ id }) => id));
  const open = stepsIn(request)
    .map(({ calls }) => calls.filter(({ id, result }) => result || !answeredElsewhere.has(id)))
    .filter((calls) => calls.some(({ result }) => !result));
  for (const calls of open) answerStep(dialect, messagesIn(dialect, body), calls);
  return open.length > 0;
}

const FOR_ANY_DIALECT = [dropNamelessCalls, answerOpenCalls, dropEmptyLists, makeSchemasObjects];

/** A dialect's fixes, in the order in which they are made. */
function fixesFor(dialect: Dialect): RequestFix[] {
  return [
    ...FOR_ANY_DIALECT.map((fix) => ({ apply: (body: JsonObject) => fix(dialect, body) })),
    ...(dialect.failures.fixes ?? []),
  ];
}

/** The `known` fixes, and those that a faulty turn shows to be needed. */
export function withFixesShownBy(turn: Turn, dialect: Dialect, known: ReadonlySet<number>): ReadonlySet<number> {
  return new Set([...known, ...fixesFor(dialect).flatMap((fix, place) => (fix.sign?.(turn) ? place : []))]);
}

/**
 * Makes the fixes that are `known` to be needed, and those that a server's complaint calls for. Returns the places in
 * the list of those that changed the body.
 */
export function makeFixes(
  dialect: Dialect,
  body: JsonObject,
  known: ReadonlySet<number>,
  complaint?: string,
): number[] {
  return fixesFor(dialect).flatMap((fix, place) => {
    const isCalledFor =
      complaint !== undefined && !fix.sign && (fix.complaint?.test(complaint.slice(0, COMPLAINT_LENGTH)) ?? true);
    return (known.has(place) || isCalledFor) && fix.apply(body) ? place : [];
  });
}
