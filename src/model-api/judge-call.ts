import type { WireCall } from "../history/types.js";
import type { JsonObject } from "../json/values.js";
import { has, isObject, tryParseJson } from "../json/values.js";
import { argumentsLimitProblem } from "../mender/limits.js";
import type { Tool } from "../mender/tool.js";
import type { ProblemCode } from "../mender/types.js";
import { findFaults } from "../mender/walk/walk.js";
import type { JudgedCall, ModelCallPolicy } from "../pipeline/model-call.js";
import { judgeModelCall } from "../pipeline/model-call.js";
import type { Verdict } from "../pipeline/verdict.js";
import { USUAL_MINOR_FAULTS, unchecked } from "../pipeline/verdict.js";
import { repairedText } from "./argument-text.js";
import { keepsLongNumbers } from "./long-numbers.js";
import type { OfferedTools } from "./offered-tools.js";

/** A hidden tool such as `mcp__files__read` must not be taken for the listed `read`. */
function mayBeHiddenTool({ name, namespace }: WireCall): boolean {
  return namespace !== undefined || /__|^mcp_|[./:]/.test(name.replace(/^functions[.:]|:\d+$/g, ""));
}

/** Judges a call of a reply or of a history. What we cannot check is left alone. */
export function judgeWireCall(
  wire: WireCall,
  { toolbox, hasHiddenTools }: OfferedTools,
  policy: Omit<ModelCallPolicy, "minor">,
): JudgedCall {
  const call = { name: wire.name, arguments: wire.arguments, id: wire.id };
  const found = toolbox.find(wire.name, wire.namespace);
  const match = found?.repair && hasHiddenTools && mayBeHiddenTool(wire) ? undefined : found;
  const tool = match?.tool;
  if (wire.isFreeText || (tool && tool.definition.inputSchema === undefined))
    return { call, tool, verdict: unchecked(call, "the tool has no schema") };
  if (!tool && (hasHiddenTools || toolbox.isEmpty))
    return { call, tool, verdict: unchecked(call, "the request does not list this tool") };
  const judge = (args: unknown): JudgedCall =>
    judgeModelCall({ ...call, arguments: args }, match, toolbox, { ...policy, minor: USUAL_MINOR_FAULTS });
  const judged = judge(wire.arguments);
  return { ...judged, verdict: verdictDespiteLongNumber(judged, judge) ?? judged.verdict };
}

/** Such text goes on with all its digits, and a client need not be written in JavaScript. */
function verdictDespiteLongNumber(
  { call, verdict: { result } }: JudgedCall,
  judge: (args: unknown) => JudgedCall,
): Verdict | undefined {
  const isLossy = result.outcome === "rejected" && result.problems[0]?.code === "lossy-number";
  const text = isLossy ? String(call.arguments) : "";
  const parsed = isLossy ? tryParseJson(text) : undefined;
  if (parsed === undefined) return undefined;
  const { verdict } = judge(parsed);
  if (verdict.result.outcome === "valid") return unchecked(call, "it holds a number too long to be checked");
  const losesDigits =
    verdict.result.outcome === "repaired" && !keepsLongNumbers(text, repairedText(text, verdict.result.arguments));
  return losesDigits ? undefined : verdict;
}

const DAMAGE_CODES: readonly ProblemCode[] = ["loop", "leaked-markup", "forbidden-text"];

/** Whether a refused call, handed over as it is, would get past the client and do damage that we know of. */
export function wouldDoDamage({ call, tool, verdict: { result } }: JudgedCall): boolean {
  if (result.outcome !== "rejected" || !tool?.isCheckable) return false;
  if (result.problems.some(({ code }) => DAMAGE_CODES.includes(code))) return true;
  const args = typeof call.arguments === "string" ? tryParseJson(call.arguments) : call.arguments;
  if (!isObject(args) || argumentsLimitProblem(args)) return false;
  // A client may well take "5" for 5, but none makes up a required field.
  return findFaults(args, tool).some(({ damage }) => damage) && !lacksRequiredField(args, tool);
}

function lacksRequiredField(args: JsonObject, { shape }: Tool): boolean {
  return [...shape.fields.values()].some(({ name, required }) => required && !has(args, name));
}
