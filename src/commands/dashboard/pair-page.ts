import { LRUCache } from "lru-cache";
import { storedRevision } from "../../telemetry/store/call-queries.js";
import { malformed, pairStats } from "../../telemetry/store/count-queries.js";
import type { Filter, PairStats } from "../../telemetry/types.js";
import { nextSteps } from "./next-steps.js";
import type { NextStep, PairPage } from "./page/api.js";
import { byEvidence, modelView, rated } from "./ranking.js";
import type { Source } from "./source.js";

const COUNTS: Record<string, (pair: PairStats) => number> = {
  count: (pair) => malformed(pair) + pair.failed - pair.malformedFailed,
  unrepaired: (pair) => pair.failed,
};

/** The store lists pairs by their number of slips, which settles the ties of any other order. */
function ordered(pairs: PairStats[], order = ""): PairStats[] {
  const countOf = Object.hasOwn(COUNTS, order) ? COUNTS[order] : undefined;
  return pairs.toSorted((a, b) => (countOf ? countOf(b) - countOf(a) : byEvidence(rated(a), rated(b))));
}

export interface PairQuery extends Filter {
  order: string | undefined;
  limit: number;
}

/** Lists the pairs that fail, each with what to do about it. */
export function pairPages(source: Source): (query: PairQuery) => PairPage {
  // A pair's advice changes with its own counts and calls, not with each call of the others. Calls also expire, hence the `ttl`.
  const advised = new LRUCache<string, NextStep[]>({ max: 1000, ttl: 60_000 });
  return ({ order, limit, ...filter }) => {
    const failing = pairStats(source.reader, filter).filter((pair) => pair.slips + pair.failed > 0);
    const pairs = ordered(failing, order)
      .slice(0, limit)
      .map((pair) => {
        const stored = storedRevision(source.reader, { model: pair.model, tool: pair.tool });
        const key = JSON.stringify([filter.server, filter.since, pair, stored]);
        if (!advised.has(key)) advised.set(key, nextSteps(source, filter, pair));
        return { ...modelView(pair), tool: pair.tool, steps: advised.get(key) ?? [] };
      });
    return { pairs, total: failing.length };
  };
}
