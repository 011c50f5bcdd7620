import { isObject } from "../json/values.js";
import type { MinorFaults } from "../mender/tolerance.js";
import { failsOnlyBy, isOnlySuspected, mayBeMinor, repairsLeavingOnly } from "../mender/tolerance.js";
import type { Tool } from "../mender/tool.js";
import type { MendResult, ToolCall } from "../mender/types.js";
import { adviceFor, MAX_MESSAGE_LENGTH, MAX_NOTE_LENGTH } from "../mender/wording/messages.js";
import { clip } from "../text/display.js";
import type { Mode } from "./options.js";

export interface Verdict {
  result: MendResult;
  action: "send" | "repair" | "tolerate" | "refuse";
  /** The call is refused on a mere suspicion, which yields if the model sends it again. */
  isSuspicion?: boolean;
}

/** A call as a model made it, with what is known of it so far. */
export interface JudgedCall {
  call: ToolCall;
  tool: Tool | undefined;
  verdict: Verdict;
  truncated?: boolean | undefined;
  wasLeaked?: boolean;
}

/** Many tools advertise more strictness than they enforce, and some hosts add keys that the model cannot remove. */
export const USUAL_MINOR_FAULTS: MinorFaults = ["unknown-key", "bad-format"];

/** What becomes of a mended call. `args` are its arguments as the tool would get them without a repair. */
export function judge(
  result: MendResult,
  args: unknown,
  tool: Tool | undefined,
  mode: Mode | undefined,
  minor: MinorFaults,
): Verdict {
  if (mode === "observe" || result.outcome === "valid" || result.outcome === "unchecked")
    return { action: "send", result };
  if (result.outcome === "repaired") return { action: "repair", result };
  if (!tool || !isObject(args)) return { action: "refuse", result };
  if (isOnlySuspected(result.problems, mode === "strict" ? [] : minor, args, tool)) {
    const message = `${result.message}\nIf the value is meant exactly as it is, send the same call again.`;
    return { action: "refuse", result: { ...result, message }, isSuspicion: true };
  }
  if (mode === "strict" || !mayBeMinor(result.problems, minor)) return { action: "refuse", result };

  if (failsOnlyBy(minor, args, tool)) return { action: "tolerate", result };
  // The model may be unable to remove a minor fault, such as a key that its host adds. So it is told what else to mend.
  const repairs = repairsLeavingOnly(minor, args, tool);
  const message =
    repairs.length > 0
      ? clip(`${result.message}\nAlso, ${adviceFor(repairs)}.`, MAX_MESSAGE_LENGTH + MAX_NOTE_LENGTH)
      : result.message;
  return { action: "refuse", result: { ...result, message } };
}

export function unchecked({ name, arguments: args }: ToolCall, reason: string): Verdict {
  return { action: "send", result: { outcome: "unchecked", name, arguments: args, reason } };
}
