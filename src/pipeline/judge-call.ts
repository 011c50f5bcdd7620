import type { WireCall } from "../history/types.js";
import { isObject, tryParseJson } from "../json/values.js";
import { argumentsLimitProblem } from "../mender/limits.js";
import type { MinorFaults } from "../mender/tolerance.js";
import type { Tool } from "../mender/tool.js";
import { isImpliedNamespace } from "../mender/tool-definition.js";
import type { Match, Toolbox } from "../mender/toolbox.js";
import type { MendResult, ProblemCode, ToolCall } from "../mender/types.js";
import { findFaults } from "../mender/walk/walk.js";
import { argumentsToMend, keepsLongNumbers, parsedArguments } from "./argument-text.js";
import type { Mode } from "./options.js";
import { lacksRequiredField } from "./sure-failure.js";
import type { JudgedCall, Verdict } from "./verdict.js";
import { judge, unchecked } from "./verdict.js";

/** What the program that runs the calls puts up with. */
export interface ClientTraits {
  minor: MinorFaults;
  /** It gets the calls as JSON text, and need not be written in JavaScript. */
  keepsDigits: boolean;
}

/** The tools that a request offers its model, and who is to run them. */
export interface Offer {
  toolbox: Toolbox;
  hasHiddenTools: boolean;
  client: ClientTraits;
}

interface Circumstances {
  mode: Mode | undefined;
  /** `last` is the call in which the model hit its token limit, and `earlier` a call before it. */
  cutOff?: "earlier" | "last" | undefined;
}

/** Some providers close a cut-off call themselves, or give `{}` for it. As an object, it is refused unless it is valid. */
function asCutOff(args: unknown, tool: Tool | undefined): unknown {
  const parsed = parsedArguments(args);
  if (!isObject(parsed)) return args;
  return tool?.isCheckable && tool.shape.fields.size > 0 && Object.keys(parsed).length === 0 ? "" : parsed;
}

/** Clients run empty text as `{}`, so where that is valid and destroys nothing, a refusal would only cost a turn. */
function isHarmlessEmptyText({ arguments: args }: ToolCall, { outcome }: MendResult, tool: Tool | undefined): boolean {
  return (
    outcome === "rejected" &&
    typeof args === "string" &&
    args.trim() === "" &&
    tool !== undefined &&
    tool.risk.of({}) !== "destroy" &&
    tool.accepts({})
  );
}

/** A hidden tool such as `mcp__files__read` must not be taken for the listed `read`. */
function mayBeHiddenTool({ name, namespace }: WireCall, { toolName }: Tool): boolean {
  const isInNamespace = namespace !== undefined && !isImpliedNamespace(namespace, toolName);
  return isInNamespace || /__|^mcp_|[./:]/.test(name.replace(/^functions[.:]|:\d+$/g, ""));
}

function verdictOn(call: ToolCall, match: Match | undefined, offer: Offer, { mode, cutOff }: Circumstances): Verdict {
  const result = offer.toolbox.mend(match, call.name, call.arguments, cutOff !== undefined);
  // Under a garbled name the call cannot go on as it is.
  const asNamed = match?.repair ? undefined : match?.tool;
  if ((mode ?? "repair") === "repair" && !cutOff && isHarmlessEmptyText(call, result, asNamed))
    return { action: "tolerate", result };
  const args = result.outcome === "rejected" ? parsedArguments(call.arguments) : undefined;
  return judge(result, args, asNamed, mode, offer.client.minor);
}

/** A number too long for the mender is no fault where it reaches the client with all its digits. */
function verdictDespiteLongNumber(call: ToolCall, judgeRounded: (args: unknown) => Verdict): Verdict | undefined {
  const text = String(call.arguments);
  const rounded = tryParseJson(text);
  if (rounded === undefined) return undefined;
  const verdict = judgeRounded(rounded);
  if (verdict.result.outcome === "valid") return unchecked(call, "it holds a number too long to be checked");
  const losesDigits = verdict.result.outcome === "repaired" && !keepsLongNumbers(text, verdict.result.arguments);
  return losesDigits ? undefined : verdict;
}

/** Judges a call straight from a model, whose name may be garbled and whose text may be broken or cut off. */
export function judgeCall(wire: WireCall, offer: Offer, circumstances: Circumstances): JudgedCall {
  const { toolbox, hasHiddenTools, client } = offer;
  const call = { name: wire.name, arguments: argumentsToMend(wire), id: wire.id };
  const found = toolbox.find(wire.name, wire.namespace);
  const match = found?.repair && hasHiddenTools && mayBeHiddenTool(wire, found.tool) ? undefined : found;
  const tool = match?.tool;
  if (wire.isFreeText || (tool && tool.definition.inputSchema === undefined))
    return { call, tool, verdict: unchecked(call, "the tool has no schema") };
  if (!tool && ((hasHiddenTools && wire.name !== "") || toolbox.isEmpty))
    return { call, tool, verdict: unchecked(call, "the request does not list this tool") };

  if (circumstances.cutOff === "last") call.arguments = asCutOff(call.arguments, tool);
  const judgeWith = (args: unknown): Verdict => verdictOn({ ...call, arguments: args }, match, offer, circumstances);
  const verdict = judgeWith(call.arguments);
  const { result } = verdict;
  const isLong = client.keepsDigits && result.outcome === "rejected" && result.problems[0]?.code === "lossy-number";
  return {
    call,
    tool,
    verdict: (isLong && verdictDespiteLongNumber(call, judgeWith)) || verdict,
    truncated: circumstances.cutOff !== undefined,
  };
}

/** Whether a refused call, handed over as it is, would get past the client and surely do damage. */
export function wouldDoDamage({ call, tool, verdict: { result } }: JudgedCall): boolean {
  if (result.outcome !== "rejected" || !tool?.isCheckable) return false;
  const hasCode = (wanted: ProblemCode): boolean => result.problems.some(({ code }) => code === wanted);
  if (hasCode("loop") || hasCode("forbidden-text")) return true;
  const args = parsedArguments(call.arguments);
  // A client may read text that we cannot check as it stands.
  if (!isObject(args) || argumentsLimitProblem(args)) return hasCode("leaked-markup");
  const damages = findFaults(args, tool).flatMap(({ damage }) => damage ?? []);
  const certain = damages.filter(({ isSuspicion }) => !isSuspicion);
  if (hasCode("leaked-markup") && (damages.length === 0 || certain.some(({ code }) => code === "leaked-markup")))
    return true;
  // A client may well take "5" for 5, but none makes up a required field.
  return certain.length > 0 && !lacksRequiredField(args, tool);
}
