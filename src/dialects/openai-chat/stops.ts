import type { Stop, TurnEdit } from "../types.js";

const WITHOUT_CALLS = /^(?:stop|stop_sequence|end|end_turn|eos|eos_token|complete|completed)$/i;
const WITH_CALLS = /^(?:tool_calls?|tool_use|function_call)$/i;
const CUT_OFF = /length|max_(?:\w+_)?tokens|context_window/i;

/** Undefined for the ways in which servers say that there is none yet. */
export function finishReasonIn(sent: unknown): string | undefined {
  return sent && sent !== "null" ? String(sent) : undefined;
}

/** Every provider has words of its own for a filter or a failure, so only a known reason counts as finished. */
export function chatStop(reason: string): Stop {
  if (WITHOUT_CALLS.test(reason) || WITH_CALLS.test(reason)) return "finished";
  return CUT_OFF.test(reason) ? "cut-off" : "stopped";
}

export function deniesCalls(reason: string): boolean {
  return WITHOUT_CALLS.test(reason);
}

export function chatFinishReason(sent: unknown, { calls }: TurnEdit): unknown {
  if (chatStop(finishReasonIn(sent) ?? "stop") !== "finished") return sent;
  return calls.length > 0 ? "tool_calls" : "stop";
}
