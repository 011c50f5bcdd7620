import type { ProviderCall } from "../../dialects/log-form.js";
import { saidIn } from "../../dialects/slots.js";
import type { Dialect, Turn } from "../../dialects/types.js";
import type { WireCall } from "../../history/types.js";
import type { JsonObject } from "../../json/values.js";
import { qualifiedName } from "../../mender/tool-definition.js";
import { definitionsIn, withQualifiedNames } from "./definitions.js";
import type { LogState } from "./log-state.js";
import type { Repetition } from "./repeats.js";
import type { LoggedCall } from "./types.js";

const FREE_TEXT = "the tool takes free text, so there is nothing to validate";

interface TurnReading {
  repetition: Repetition;
  /** The id of its message, which tells its leaked calls from copies. */
  id?: string | undefined;
  /** What the log knows better than the call itself. */
  factsOf?(call: WireCall): Partial<LoggedCall>;
}

/** It keeps nothing of the dialect's object, and so nothing of the record. */
export function loggedCall({ id, namespace, name, arguments: args, isFreeText }: WireCall): LoggedCall {
  return { id, name: qualifiedName(namespace, name), arguments: args, unusable: isFreeText ? FREE_TEXT : undefined };
}

export function readProviderCalls(log: LogState, calls: readonly ProviderCall[], repetition: Repetition): void {
  for (const { result, ...sent } of calls) {
    const call = log.call({ ...sent, isNamedByHost: sent.server !== undefined }, repetition);
    if (result) log.answer(call, result.isError, result.text);
  }
}

export function readProviderTools(log: LogState, { logs }: Dialect, items: JsonObject[]): void {
  const tools = definitionsIn(logs?.providerTools?.(items));
  if (tools.length > 0) log.addTools(tools);
}

/** What the model said in one turn: its text, and its calls or else those that it leaked as text. */
export function readTurn(log: LogState, dialect: Dialect, turn: Turn, reading: TurnReading): void {
  const { calls, stop, items, addedTools = [] } = turn;
  const { repetition, id, factsOf } = reading;
  const said = saidIn(turn.slots);
  log.transcript?.assistant(said.text);
  if (addedTools.length > 0) log.addTools(withQualifiedNames(addedTools));
  readProviderTools(log, dialect, items);
  readProviderCalls(log, dialect.logs?.providerCalls?.(items) ?? [], repetition);
  if (stop === "finished" && calls.length === 0) log.said(said, repetition, id);
  // Not a spread, whose result is slow to take the fields that a call gains later.
  for (const call of calls)
    log.call(Object.assign(loggedCall(call), { truncated: stop === "cut-off" }, factsOf?.(call)), repetition);
}
