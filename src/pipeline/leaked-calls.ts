import { isObject, tryParseJson } from "../json/values.js";
import { isCopied, spellingsOfLeak } from "../leaks/echo.js";
import type { PlacedLeak, Said } from "../leaks/find-leak.js";
import { asRecovered, findLeak, scanOptionsFor, unreadableCall } from "../leaks/find-leak.js";
import { BrokenCall } from "../leaks/reading/cursor.js";
import type { LeakPolicy } from "../leaks/scanning/scanner.js";
import { typedArguments } from "../leaks/typed-arguments.js";
import type { Toolbox } from "../mender/toolbox.js";
import type { ToolCall } from "../mender/types.js";
import { clip } from "../text/display.js";
import { newCallId } from "./call-ids.js";
import type { Pipeline } from "./pipeline.js";
import type { JudgedCall } from "./verdict.js";

const MAX_CALLS = 128;
const QUOTED_LENGTH = 2000;
const MAY_END_UNMARKED_CALL = /[}\])`>;]/;
const UNMARKED_ADVICE =
  'a reply was nothing but a call written as plain JSON or Python, and stayed text; textCalls: "all" (--text-calls all) would have recovered it';

/** The calls that a reply ends in as text. They run only if none of them is refused. */
export interface JudgedLeak extends Pick<PlacedLeak, "channel" | "start" | "reasoningEnd"> {
  calls: JudgedCall[];
}

export interface LeakSettings {
  policy: LeakPolicy;
  toolbox: Toolbox;
  hasHiddenTools: boolean;
  chosenTools: readonly string[] | undefined;
  /** All that tools have told the model. */
  toolOutput(): string[];
  /** Mends a call as the caller would one that came as a call. */
  judge(call: ToolCall): JudgedCall;
}

/** Judges the calls that a whole, uncut reply has leaked. Undefined when there are none that we could stand for. */
export function judgeLeak(said: Said, settings: LeakSettings, pipeline: Pipeline): JudgedLeak | undefined {
  const leak = judgeUnder(settings, said, pipeline);
  if (leak || settings.policy === "all" || !MAY_END_UNMARKED_CALL.test(said.text.trimEnd().slice(-1))) return leak;
  const missed = judgeUnder({ ...settings, policy: "all" }, said, pipeline);
  if (missed?.calls.every(isPlainlyMeant)) pipeline.settings.warn(UNMARKED_ADVICE);
  return undefined;
}

/** Advice to take more risk needs more than broken text that could be read as a call. */
function isPlainlyMeant({ call, verdict }: JudgedCall): boolean {
  return verdict.result.outcome !== "rejected" && isObject(tryParseJson(String(call.arguments)));
}

function judgeUnder(settings: LeakSettings, said: Said, pipeline: Pipeline): JudgedLeak | undefined {
  const { policy, toolbox, chosenTools, toolOutput } = settings;
  const leak = findLeak(said, scanOptionsFor(toolbox, policy));
  if (!leak || leak.calls.length > MAX_CALLS) return undefined;
  const calls = judgeCalls(leak, said, settings, pipeline);
  // The server would not have let the model make a call that `tool_choice` rules out.
  if (!calls || calls.some(({ tool }) => tool && chosenTools?.includes(tool.toolName) === false)) return undefined;
  // An echo gets no retry either, since that would invite the model to make the call.
  return isCopied(spellingsOfLeak(leak), toolOutput()) ? undefined : { ...leak, calls };
}

function judgeCalls(
  leak: PlacedLeak,
  said: Said,
  { toolbox, hasHiddenTools, judge }: LeakSettings,
  pipeline: Pipeline,
): JudgedCall[] | undefined {
  const unreadable = (name: string | undefined, reason: string): JudgedCall => ({
    call: { name: name ?? "", arguments: clip(said[leak.channel].slice(leak.start), QUOTED_LENGTH), id: newCallId() },
    wasLeaked: true,
    tool: name === undefined ? undefined : toolbox.find(name)?.tool,
    verdict: { action: pipeline.isObserving ? "send" : "refuse", result: unreadableCall(name, reason) },
  });
  if (leak.fault) return [unreadable(leak.fault.name, leak.fault.reason)];

  const calls: JudgedCall[] = [];
  for (const leaked of leak.calls) {
    const rule = pipeline.settings.rules.recovering(leaked.format.name);
    const tool = toolbox.find(leaked.name)?.tool;
    if (!rule || (tool ? !tool.isCheckable : hasHiddenTools)) return undefined;
    const args = tool ? typedArguments(leaked, tool.shape) : "{}";
    const judged =
      args instanceof BrokenCall
        ? unreadable(leaked.name, args.reason)
        : judge({ name: leaked.name, arguments: args, id: newCallId() });
    const { action, result } = judged.verdict;
    if (result.outcome === "unchecked" && !isObject(tryParseJson(String(args)))) return undefined;
    const isAsWritten = result.outcome === "valid" && !pipeline.isObserving;
    calls.push({
      ...judged,
      wasLeaked: true,
      verdict: { action: isAsWritten ? "repair" : action, result: asRecovered(result, rule) },
    });
  }
  return calls;
}
