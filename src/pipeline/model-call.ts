import { isObject, tryParseJson } from "../json/values.js";
import { textLimitProblem } from "../mender/limits.js";
import type { Tool } from "../mender/tool.js";
import type { Match, Toolbox } from "../mender/toolbox.js";
import type { MendResult, ToolCall } from "../mender/types.js";
import type { Mode } from "./modes.js";
import type { MinorFaults, Verdict } from "./verdict.js";
import { judge } from "./verdict.js";

/** A call as a model made it, with what is known of it so far. */
export interface JudgedCall {
  call: ToolCall;
  tool: Tool | undefined;
  verdict: Verdict;
  truncated?: boolean | undefined;
  wasLeaked?: boolean;
}

export interface ModelCallPolicy {
  mode: Mode | undefined;
  minor: MinorFaults;
  /** `last` is the call in which the model hit its token limit, and `earlier` a call before it. */
  cutOff?: "earlier" | "last" | undefined;
}

export function parsedArguments(args: unknown): unknown {
  if (typeof args !== "string") return args;
  return textLimitProblem(args) ? undefined : tryParseJson(args);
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
    tool?.risk === "write" &&
    tool.accepts({})
  );
}

/** Judges a call straight from a model, whose name may be garbled and whose text may be broken or cut off. */
export function judgeModelCall(
  sent: ToolCall,
  match: Match | undefined,
  toolbox: Toolbox,
  { mode, minor, cutOff }: ModelCallPolicy,
): JudgedCall {
  const tool = match?.tool;
  const call = cutOff === "last" ? { ...sent, arguments: asCutOff(sent.arguments, tool) } : sent;
  const truncated = cutOff !== undefined;
  const result = toolbox.mend(match, call.name, call.arguments, truncated);
  // Under a garbled name the call cannot go on as it is.
  const asNamed = match?.repair ? undefined : tool;
  const verdict: Verdict =
    (mode ?? "repair") === "repair" && !truncated && isHarmlessEmptyText(call, result, asNamed)
      ? { action: "tolerate", result }
      : judge(
          result,
          result.outcome === "rejected" ? parsedArguments(call.arguments) : undefined,
          asNamed,
          mode,
          minor,
        );
  return { call, tool, verdict, truncated };
}
