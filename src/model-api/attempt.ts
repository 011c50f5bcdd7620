import { cutSlots, saidIn } from "../dialects/slots.js";
import type { ModelReply, ReplyEdit, Turn, TurnEdit } from "../dialects/types.js";
import type { WireCall } from "../history/types.js";
import type { JudgedLeak } from "../pipeline/leaked-calls.js";
import type { AdmittedCall, Refusal } from "../pipeline/pipeline.js";
import { isUnparsable, quotedArguments, repairedText } from "./argument-text.js";

/** A call of a reply, judged and counted. */
export interface CheckedCall extends AdmittedCall {
  wire: WireCall;
  /** Set when it may not run. */
  refusal: Refusal | undefined;
}

/** One try of the model's at a turn. */
export interface TurnAttempt {
  turn: Turn;
  calls: CheckedCall[];
  /** Set when the calls came as text. */
  leak?: JudgedLeak;
}

const NOT_RUN =
  "This call was not run, because another call in the same reply was faulty. None of them ran. Send them all again.";

const NONE_RAN = "None of the calls in this reply ran.";

export function firstRefused({ calls }: TurnAttempt): CheckedCall | undefined {
  return calls.find(({ refusal }) => refusal);
}

/** The call as the client is to get it. */
export function mendedCall({ wire, tool, verdict: { action, result } }: CheckedCall): WireCall {
  if (action !== "repair" || result.outcome !== "repaired") return wire.isGarbledInTransit ? { ...wire } : wire;
  return {
    ...wire,
    name: result.name,
    namespace: tool?.definition.namespace,
    arguments: repairedText(wire.arguments, result.arguments),
  };
}

/** The calls of a failed attempt in a form that servers take back, and what the model is told of each. */
export function hiddenTurn({ calls, leak }: TurnAttempt): { calls: WireCall[]; answers: string[] } {
  // Calls that came as text stay text, and one message answers them all.
  if (leak)
    return { calls: [], answers: [[...calls.flatMap(({ refusal }) => refusal?.text ?? []), NONE_RAN].join("\n\n")] };
  const parsable = calls.map((call) => {
    const wire = mendedCall(call);
    return isUnparsable(wire) || Array.isArray(wire.arguments) ? { ...wire, arguments: "{}" } : wire;
  });
  const answers = calls.map(({ wire, refusal }) => {
    if (!refusal) return NOT_RUN;
    const others = calls.length > 1 ? NONE_RAN : undefined;
    return [refusal.text, isUnparsable(wire) ? quotedArguments(wire) : undefined, others].filter(Boolean).join("\n\n");
  });
  return { calls: parsable, answers };
}

/** What the reply's text says of the calls that the client does not get. */
export function withheldNotice(calls: readonly CheckedCall[]): string {
  return calls.map(({ refusal }) => `[toolmend] ${refusal?.text}`).join("\n\n");
}

/** The edit that gives a turn these calls and this much more text. Any markup that it leaked is cut out. */
export function editOf({ turn, leak }: TurnAttempt, calls: WireCall[], moreText: string): TurnEdit {
  const isInText = leak?.channel === "text";
  const kept = saidIn(turn.slots).text.slice(0, isInText ? leak.start : undefined);
  const gap = moreText !== "" && kept.trim() !== "" ? "\n\n" : "";
  const cut = isInText || !turn.isSigned ? leak : undefined;
  return { calls, cut, addedText: (isInText ? leak.reasoningEnd : "") + gap + moreText };
}

export function cutLeakedMarkup({ turns: [turn] }: ModelReply, { turns: [edit] }: ReplyEdit): void {
  if (turn && edit?.cut) cutSlots(turn.slots, edit.cut);
}
