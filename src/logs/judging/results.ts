import { deepEqual } from "../../json/values.js";
import type { MendResult } from "../../mender/types.js";
import { parsedArguments } from "../../pipeline/argument-text.js";
import { judge, USUAL_MINOR_FAULTS } from "../../pipeline/verdict.js";
import type { Filter } from "../../telemetry/types.js";
import { bothEnds } from "../../text/display.js";
import type { Expectation, LoggedCall } from "../state/types.js";
import { failsAnyway } from "./agent-objections.js";
import { splitHostName } from "./find-tool.js";
import type { Judgement, ReplayResult } from "./types.js";

const REPORTED_ERROR = 1000;

function meets(result: MendResult, expected: Expectation): boolean {
  if (result.outcome !== expected.outcome) return false;
  if (result.outcome !== "repaired") return true;
  return (
    (expected.name ?? result.name) === result.name &&
    deepEqual(expected.arguments ?? result.arguments, result.arguments)
  );
}

function wouldBeTolerated(call: LoggedCall, { result, tool }: Judgement): boolean {
  return judge(result, parsedArguments(call.arguments), tool, "repair", USUAL_MINOR_FAULTS).action === "tolerate";
}

/** How today's verdict compares with what the source says of the call. */
function compare(call: LoggedCall, judgement: Judgement): Pick<ReplayResult, "was" | "change" | "silentDamage"> {
  const { expected, recorded, status } = call;
  const { result, isHarmful, isBuiltIn } = judgement;
  if (expected)
    return {
      was: expected[0]?.outcome,
      change: expected.some((answer) => meets(result, answer)) ? "none" : "regression",
    };
  const isRefused = result.outcome === "rejected";
  if (!recorded) {
    if (status === "succeeded" && isHarmful)
      return { was: status, change: isRefused ? "different" : "fixed", silentDamage: true };
    if (status === "failed" && result.outcome === "repaired")
      return { was: status, change: isBuiltIn && failsAnyway(call, judgement) ? "none" : "fixed" };
    // A result that is not marked may be an error in words that we do not know.
    const hasWorked = status === "succeeded" && call.unmarkedResult === undefined;
    return {
      was: status,
      change: hasWorked && isRefused && !wouldBeTolerated(call, judgement) ? "regression" : "none",
    };
  }
  const was = recorded.outcome;
  const wasRefused = was === "rejected" || was === "tolerated";
  if (meets(result, recorded) || (wasRefused && isRefused)) return { was, change: "none" };
  if (wasRefused || (was === "valid" && status === "failed" && !isRefused)) return { was, change: "fixed" };
  // Only a call that worked, or may have, can get worse.
  const mayHaveWorked = was === "repaired" && (isRefused || status !== "failed");
  return { was, change: mayHaveWorked ? "regression" : "different" };
}

/** What is reported of a judged call. */
export function resultOf(source: string, call: LoggedCall, judgement: Judgement): ReplayResult {
  const { result, tool } = judgement;
  const host = splitHostName(call.name);
  const facts = {
    id: call.id,
    agent: call.agent,
    model: call.model,
    server: call.server ?? host.server ?? (judgement.isBuiltIn ? call.agent : undefined),
    name: call.name,
    tool: tool?.toolName ?? host.tool,
    error: call.error && bothEnds(call.error, REPORTED_ERROR),
    cause: call.cause,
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

export function isUnder(filter: Filter, names: Pick<Filter, "model" | "server" | "tool">): boolean {
  return (["model", "server", "tool"] as const).every((key) => (filter[key] ?? names[key]) === names[key]);
}

/** An unreadable line passes any filter, since it may hold anything. */
export function matches(result: ReplayResult, filter: Filter): boolean {
  return result.name === undefined || isUnder(filter, result);
}
