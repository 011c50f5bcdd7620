import type { WireCall } from "../history/types.js";
import { isUnparsable, quotedArguments } from "../pipeline/argument-text.js";
import type { CheckedTurn } from "../pipeline/checked-turn.js";
import { mendedCall } from "../pipeline/checked-turn.js";

const NOT_RUN =
  "This call was not run, because another call in the same reply was faulty. None of them ran. Send them all again.";

const NONE_RAN = "None of the calls in this reply ran.";

/** Mistral and others refuse a history in which a tool's name is not of this form. */
function legalName(name: string): string {
  return name.replace(/[^\w-]+/g, "_").slice(0, 64) || "unnamed";
}

/** The calls of a failed turn in a form that servers take back, and what the model is told of each. */
export function hiddenTurn({ calls, leak }: CheckedTurn): { calls: WireCall[]; answers: string[] } {
  // Calls that came as text stay text, and one message answers them all.
  if (leak)
    return { calls: [], answers: [[...calls.flatMap(({ refusal }) => refusal?.text ?? []), NONE_RAN].join("\n\n")] };
  const parsable = calls.map((call) => {
    const mended = mendedCall(call);
    const isOffered = mended.name === call.tool?.definition.name;
    const name = isOffered || !call.refusal ? mended.name : legalName(mended.name);
    const wire = name === mended.name ? mended : { ...mended, name };
    return isUnparsable(wire) || Array.isArray(wire.arguments) ? { ...wire, arguments: "{}" } : wire;
  });
  const answers = calls.map(({ wire, refusal }) => {
    if (!refusal) return NOT_RUN;
    const others = calls.length > 1 ? NONE_RAN : undefined;
    return [refusal.text, isUnparsable(wire) ? quotedArguments(wire) : undefined, others].filter(Boolean).join("\n\n");
  });
  return { calls: parsable, answers };
}
