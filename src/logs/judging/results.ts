import type { Filter } from "../../telemetry/types.js";
import { compare } from "../changes.js";
import type { Judgement, PastCall, ReplayResult } from "../state/types.js";
import { splitHostName } from "./find-tool.js";

/** What is reported of a judged call. */
export function resultOf(source: string, call: PastCall, judgement: Judgement): ReplayResult {
  const { result, tool } = judgement;
  const host = splitHostName(call.name);
  const facts = {
    id: call.id,
    agent: call.agent,
    model: call.model,
    server: call.server ?? host.server ?? (judgement.isBuiltIn ? call.agent : undefined),
    name: call.name,
    tool: tool?.toolName ?? host.tool,
    error: call.error,
  };
  if (result.outcome === "unchecked") {
    const change = call.expected && { change: "regression" as const };
    return { source, outcome: "skipped", reason: result.reason, ...facts, was: call.status, ...change };
  }
  const replayed: ReplayResult = {
    source,
    outcome: result.outcome,
    ...facts,
    before: call.arguments,
    ...compare(call, judgement),
  };
  if (result.outcome === "repaired") return { ...replayed, after: result.arguments, repairs: result.repairs };
  return result.outcome === "rejected" ? { ...replayed, problems: result.problems } : replayed;
}

export function isInSpan(time: number | undefined, { since, until }: Filter): boolean {
  return time === undefined || (time >= Number(since ?? 0) && time < Number(until ?? Infinity));
}

/** An unreadable line passes any filter, since it may hold anything. */
export function matches(result: ReplayResult, filter: Filter): boolean {
  const isSame = (key: "model" | "server" | "tool"): boolean => (filter[key] ?? result[key]) === result[key];
  return result.name === undefined || (isSame("model") && isSame("server") && isSame("tool"));
}
