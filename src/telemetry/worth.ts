import type { Worth } from "../pipeline/recording.js";
import { plural } from "../text/display.js";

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

/** What toolmend was worth over these calls, in sentences. Nothing is saved in observe mode, so there is none for it. */
export function worthSentences(worth: Worth, totals: { calls: number; observed: number; repaired: number }): string[] {
  const { calls, observed, repaired } = totals;
  const [saving, cost] = [savingClause(worth), costClause(worth)];
  if (calls === observed && !saving && !cost) return [];
  const isLittle = isNextToNothing(worth.savedTurns + repaired, calls);
  return [
    saving && `toolmend ${saving} that would surely have failed.`,
    !saving && repaired > 0 && `toolmend repaired ${plural(repaired, "call")}, but none is known to have saved a turn.`,
    isLittle && (saving || repaired > 0 ? "That is next to nothing." : "toolmend has saved nothing here so far."),
    cost && `${cost}.`,
  ].filter((sentence) => typeof sentence === "string");
}
