import type { ReplayResult } from "./judging/types.js";

const MAX_KEYS = 1000;
const PLACES_PER_REASON = 3;

export interface SkipGroup {
  reason: string;
  count: number;
  /** How many of them the log shows to have failed. */
  failed: number;
  /** The first few places, and tools. */
  sources: string[];
  tools: string[];
}

/** The totals of a replay, in memory that does not grow with the log. */
export class Summary {
  readonly counts = {
    calls: 0,
    valid: 0,
    repaired: 0,
    rejected: 0,
    skipped: 0,
    unreadable: 0,
    fixed: 0,
    regressions: 0,
    silentDamage: 0,
  };
  /** Valid calls that their tool failed, which no rule can help. */
  failedThoughValid = 0;
  readonly executed = { succeeded: 0, failed: 0, notSent: 0 };
  readonly rules = new Map<string, number>();
  readonly skips = new Map<string, SkipGroup>();

  /** The calls that were not judged. `counts.skipped` includes the unreadable lines too. */
  get unchecked(): number {
    return this.counts.skipped - this.counts.unreadable;
  }

  add({
    outcome,
    name,
    tool,
    source,
    reason,
    change,
    repairs,
    execution,
    silentDamage,
    was,
    error,
  }: ReplayResult): void {
    const { counts } = this;
    counts[name === undefined ? "unreadable" : "calls"]++;
    counts[outcome]++;
    if (outcome === "valid" && error !== undefined) this.failedThoughValid++;
    if (change === "fixed") counts.fixed++;
    if (change === "regression") counts.regressions++;
    if (silentDamage) counts.silentDamage++;
    if (execution) this.executed[execution.status === "not-sent" ? "notSent" : execution.status]++;
    if (repairs)
      for (const rule of new Set(repairs.map((repair) => repair.rule)))
        this.rules.set(rule, (this.rules.get(rule) ?? 0) + 1);
    if (reason === undefined) return;
    const key = this.skips.size < MAX_KEYS || this.skips.has(reason) ? reason : "other reasons";
    const group = this.skips.get(key) ?? { reason: key, count: 0, failed: 0, sources: [], tools: [] };
    this.skips.set(key, group);
    group.count++;
    if (was === "failed") group.failed++;
    if (group.sources.length < PLACES_PER_REASON) group.sources.push(source);
    if (tool && group.tools.length < 2 * PLACES_PER_REASON && !group.tools.includes(tool)) group.tools.push(tool);
  }
}
