import type { Worth } from "../pipeline/recording.js";
import { plural } from "../text/display.js";
import type { Counts } from "./types.js";

/** Below this share of the calls, what toolmend saves is not worth setting it up for. */
const LITTLE = 1 / 200;

export function isNextToNothing(saved: number, calls: number): boolean {
  return saved === 0 || saved < LITTLE * calls;
}

export function failedReplyCount(count: number): string {
  return `${count} failed ${count === 1 ? "reply" : "replies"}`;
}

const grouped = (count: number): string => count.toLocaleString("en");

/** "saved 3 turns (about 60,000 tokens)". An MCP server sees no prompt, so the tokens may be unknown. */
export function savingClause({
  savedTurns,
  savedTokens,
}: Pick<Worth, "savedTurns" | "savedTokens">): string | undefined {
  if (savedTurns <= 0) return undefined;
  const tokens = savedTokens > 0 ? ` (about ${grouped(Number(savedTokens.toPrecision(2)))} tokens)` : "";
  return `saved ${plural(savedTurns, "turn")}${tokens}`;
}

/** "4 hidden requests took 81,000 extra tokens, and 3 worked". */
export function costClause({ retries, retryTokens, retriesWorked, retriesFailed }: Worth): string | undefined {
  if (retries === 0) return undefined;
  const known = retriesWorked + retriesFailed;
  const worked = known === retries ? `${retriesWorked}` : `${retriesWorked} of the last ${known}`;
  return `${plural(retries, "hidden request")} took ${grouped(retryTokens)} extra tokens${known > 0 ? `, and ${worked} worked` : ""}`;
}

/** What toolmend has saved over these calls, in sentences. Nothing is saved in observe mode, so there are none for it. */
export function savingSentences(worth: Worth, totals: Pick<Counts, "calls" | "observed" | "repaired">): string[] {
  const { calls, observed, repaired } = totals;
  const saving = savingClause(worth);
  if (calls === observed && !saving) return [];
  if (!saving && repaired === 0) return ["toolmend is not known to have saved anything here so far."];
  return [
    saving
      ? `toolmend ${saving} that would surely have failed.`
      : `toolmend repaired ${plural(repaired, "call")}, but none is known to have saved a turn.`,
    ...(isNextToNothing(Math.max(worth.savedTurns, repaired), calls) ? ["That is next to nothing."] : []),
  ];
}
