import { deepEqual } from "../json/values.js";
import type { MendResult } from "../mender/types.js";
import { parsedArguments } from "../pipeline/model-call.js";
import { judge, USUAL_MINOR_FAULTS } from "../pipeline/verdict.js";
import { failsAnyway } from "./judging/agent-objections.js";
import type { Expectation, Judgement, PastCall, ReplayResult } from "./state/types.js";

function meets(result: MendResult, expected: Expectation): boolean {
  if (result.outcome !== expected.outcome) return false;
  if (result.outcome !== "repaired") return true;
  return (
    (expected.name ?? result.name) === result.name &&
    deepEqual(expected.arguments ?? result.arguments, result.arguments)
  );
}

function wouldBeTolerated(call: PastCall, { result, tool }: Judgement): boolean {
  return judge(result, parsedArguments(call.arguments), tool, "repair", USUAL_MINOR_FAULTS).action === "tolerate";
}

/** How today's verdict compares with what the source says of the call. */
export function compare(call: PastCall, judgement: Judgement): Pick<ReplayResult, "was" | "change" | "silentDamage"> {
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
    return {
      was: status,
      change: status === "succeeded" && isRefused && !wouldBeTolerated(call, judgement) ? "regression" : "none",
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
