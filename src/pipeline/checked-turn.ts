import { saidIn } from "../dialects/slots.js";
import type { Turn, TurnEdit } from "../dialects/types.js";
import type { WireCall } from "../history/types.js";
import { isImpliedNamespace } from "../mender/tool-definition.js";
import { quoteKey } from "../text/display.js";
import { repairedText } from "./argument-text.js";
import { wouldDoDamage } from "./judge-call.js";
import type { JudgedLeak } from "./leaked-calls.js";
import type { Mode } from "./options.js";
import type { AdmittedCall, Refusal } from "./pipeline.js";

/** A call of a reply, judged and counted. */
export interface CheckedCall extends AdmittedCall {
  wire: WireCall;
  /** Set when it may not run. */
  refusal: Refusal | undefined;
}

/** One try of the model's at a turn. */
export interface CheckedTurn {
  turn: Turn;
  calls: CheckedCall[];
  /** Set when the calls came as text. */
  leak?: JudgedLeak;
}

export function firstRefused({ calls }: CheckedTurn): CheckedCall | undefined {
  return calls.find(({ refusal }) => refusal);
}

/** OpenAI refuses the next request if a call comes back without the namespace that it gave. */
function impliedNamespace({ name, namespace }: WireCall, toolName: string): string | undefined {
  if (namespace === name) return toolName;
  return isImpliedNamespace(namespace, toolName) ? namespace : undefined;
}

/** The calls that must not reach the client, with the reason for each. A call may depend on any before it. */
export function withheldCalls({ calls }: CheckedTurn, mode: Mode | undefined): Map<CheckedCall, Refusal> {
  const first = calls.findIndex(
    (call) => call.refusal && !call.verdict.isSuspicion && (mode === "strict" || wouldDoDamage(call)),
  );
  const cause = "an earlier call in the same reply was not run";
  const afterWithheld = ({ exchange }: CheckedCall): Refusal => ({
    text: `The call to ${quoteKey(exchange.tool)} was not run, because ${cause}. Send it again after that one.`,
    cause,
    places: [],
  });
  return new Map((first === -1 ? [] : calls.slice(first)).map((call) => [call, call.refusal ?? afterWithheld(call)]));
}

/** The call as the client is to get it. */
export function mendedCall({ wire, call, tool, verdict: { action, result } }: CheckedCall): WireCall {
  if (action !== "repair" || result.outcome !== "repaired") return wire.isGarbledInTransit ? { ...wire } : wire;
  return {
    ...wire,
    name: result.name,
    namespace: tool?.definition.namespace ?? impliedNamespace(wire, result.name),
    arguments: repairedText(typeof wire.arguments === "string" ? wire.arguments : call.arguments, result.arguments),
  };
}

/** The edit that gives a turn these calls and this much more text. Any markup that it leaked is cut out. */
export function editOf({ turn, leak }: CheckedTurn, calls: WireCall[], moreText: string): TurnEdit {
  const isInText = leak?.channel === "text";
  const kept = saidIn(turn.slots).text.slice(0, isInText ? leak.start : undefined);
  const gap = moreText !== "" && kept.trim() !== "" ? "\n\n" : "";
  const cut = isInText || !turn.isSigned ? leak : undefined;
  return { calls, cut, addedText: (isInText ? leak.reasoningEnd : "") + gap + moreText };
}
