import type { AgentName } from "../../agents/index.js";
import type { Judgement, PastCall } from "../state/types.js";

export type Objection = "name" | "arguments";

const GEMINI_WORDING = {
  name: /^Tool ".*" not found/,
  arguments: /^(?:Error: )?(?:Invalid parameters provided\. Reason: )?params\b/,
};

/** How each agent words it when it does not run a call. Any other error comes from a tool that ran. */
const WORDINGS: Record<AgentName, Record<Objection, RegExp>> = {
  claude: {
    name: /^(?:<tool_use_error>)?(?:Error: )?No such tool available/,
    arguments: /^(?:<tool_use_error>)?InputValidationError/,
  },
  codex: { name: /^unsupported (?:custom tool )?call/, arguments: /^failed to parse function arguments/ },
  gemini: GEMINI_WORDING,
  opencode: {
    name: /^Model tried to call unavailable tool/,
    arguments: /^(?:Error: )?(?:The \S+ tool was called with invalid arguments|Invalid (?:input|arguments) for tool)/,
  },
  pi: { name: /^Tool .* not found$/, arguments: /^(?:Validation failed|Invalid arguments) for tool/ },
  qwen: GEMINI_WORDING,
};

/** What the agent's own check found wrong with a call, if anything. */
export function objectionTo({ agent, error }: PastCall): Objection | undefined {
  if (agent === undefined || error === undefined) return undefined;
  return (["name", "arguments"] as const).find((kind) => WORDINGS[agent][kind].test(error));
}

/** The call passed the agent's own check, whatever its tool then made of it. */
export function wasAccepted(call: PastCall): boolean {
  return call.status !== undefined && call.leaked === undefined && objectionTo(call) === undefined;
}

/** Whether a call to an agent's own tool would have failed just the same without the fault that we found in it. */
export function failsAnyway(call: PastCall, { result, isHarmful }: Judgement): boolean {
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
