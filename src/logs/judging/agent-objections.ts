import { agentNamed } from "../../agents/index.js";
import type { Objection } from "../../agents/types.js";
import type { LoggedCall } from "../state/types.js";
import type { Judgement } from "./types.js";

/** What the agent's own check found wrong with a call, if anything. */
export function objectionTo({ agent, error }: LoggedCall): Objection | undefined {
  if (agent === undefined || error === undefined) return undefined;
  return (["name", "arguments"] as const).find((kind) => agentNamed(agent)?.objections[kind].test(error));
}

/** The call passed the agent's own check, whatever its tool then made of it. */
export function wasAccepted(call: LoggedCall): boolean {
  return call.status !== undefined && call.leaked === undefined && objectionTo(call) === undefined;
}

/** Whether a call to an agent's own tool would have failed just the same without the fault that we found in it. */
export function failsAnyway(call: LoggedCall, { result, isHarmful }: Judgement): boolean {
  // An agent may put up with a fault, and its tool then fail for another reason.
  if (wasAccepted(call)) return !isHarmful;
  // Or its version demands a field that our schema does not.
  const demanded = /must have required property '(.+?)'/.exec(call.error ?? "")?.[1];
  return (
    result.outcome === "repaired" &&
    demanded !== undefined &&
    !JSON.stringify(result.arguments).includes(`"${demanded}":`)
  );
}
