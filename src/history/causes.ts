/** Why a call failed. The order is that in which wordings are tried. */
export const FAILURE_CAUSES = [
  "denied",
  "timeout",
  "not-read",
  "edit-no-change",
  "edit-ambiguous",
  "edit-mismatch",
  "bad-pattern",
  "shell-syntax",
  "command-not-found",
  "file-not-found",
  "invalid-call",
  "command-failed",
  "other",
] as const;

export type FailureCause = (typeof FAILURE_CAUSES)[number];

/** Wordings for some of the causes. */
export type ByCause<Pattern> = Partial<Record<FailureCause, Pattern>>;

const NO_SLIPS: readonly string[] = ["denied", "timeout", "command-failed", "other"] satisfies FailureCause[];

/** Whether the model made a mistake. Otherwise the work itself failed, or was stopped, or we cannot tell. */
export function isSlip(cause: string): boolean {
  return (FAILURE_CAUSES as readonly string[]).includes(cause) && !NO_SLIPS.includes(cause);
}
