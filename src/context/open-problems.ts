import { WORDINGS } from "../agents/index.js";
import { programsIn } from "../history/actions.js";
import { isSlip } from "../history/causes.js";
import { causeOfFailure, EDGE, failingExitCode } from "../history/ending.js";
import type { TrackedCall } from "./failures.js";
import { isUsersAnswer } from "./instructions.js";

const LONE_SEARCH = /^(?:git grep|grep|rg) [^;&\n]*$/;
const SEARCHERS = ["grep", "rg", "find", "fd", "ls"];
/** How test runners name a test that failed. */
const FAILED_TEST =
  /^[ \t]*(?:(?:--- |\[\s*|\()?(?:FAIL(?:ED)?\b|fail\))|not ok |[✗✘✕×✖●] |\d+\) \S|test \S+ \.\.\. FAILED|---- \S+ stdout)/m;
const ERROR_LINE = /^[ \t]*(?:Traceback |\w*Error\b|error\b)/m;

/** A failed command's output from its first failed test or else its first error, since what passed before says little. */
export function fromFirstError(output: string): string {
  const start = (FAILED_TEST.exec(output) ?? ERROR_LINE.exec(output))?.index ?? 0;
  return start > EDGE / 3 ? `…\n${output.slice(start)}` : output;
}

/** A search ends with exit code 1 when nothing matches. */
export function foundNothing({ call, action: { kind, subjects } }: TrackedCall): boolean {
  return kind === "look" && LONE_SEARCH.test(subjects.join(" ")) && failingExitCode(call.result?.text ?? "") === "1";
}

/** It only asked about something, or never began its work. The model learns from that and goes another way. */
function isFalseStart({ call, action: { kind, subjects } }: TrackedCall): boolean {
  if (kind === "change") return false;
  if (kind === "look" || kind === "read") return true;
  const first = programsIn(subjects.join(" ")).find((program) => program !== "cd");
  if (kind === "command" && SEARCHERS.includes(first ?? "")) return true;
  return isSlip(causeOfFailure(call, call.result?.text ?? "", WORDINGS));
}

/** The failures that a conversation has left behind it, in their order. A call that the user declined is none. */
export function openProblems<Tracked extends TrackedCall & { step: number }>(calls: readonly Tracked[]): Tracked[] {
  const lastSuccess = calls.findLast(({ hasSucceeded }) => hasSucceeded)?.step ?? 0;
  return calls
    .filter(
      (tracked) => tracked.hasFailed && !tracked.isPutRight && !foundNothing(tracked) && !isUsersAnswer(tracked.call),
    )
    .filter((tracked) => tracked.step >= lastSuccess || !isFalseStart(tracked));
}
