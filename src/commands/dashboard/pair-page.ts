import { LRUCache } from "lru-cache";
import { malformed, pairStats } from "../../telemetry/store/count-queries.js";
import type { Filter, PairStats } from "../../telemetry/types.js";
import { nextSteps } from "./next-steps.js";
import type { NextStep, PairPage } from "./page/api.js";
import { modelView, worstFirst } from "./ranking.js";
import type { Source } from "./source.js";

function unrepaired({ rejected, tolerated, toolErrors }: PairStats): number {
  return rejected + tolerated + toolErrors;
}

/** The store lists pairs by their number of failed calls, which settles the ties of any other order. */
function ordered(pairs: PairStats[], order: string | undefined): PairStats[] {
  if (order === "count") return pairs;
  return order === "unrepaired" ? pairs.toSorted((a, b) => unrepaired(b) - unrepaired(a)) : worstFirst(pairs);
}

export interface PairQuery extends Filter {
  order: string | undefined;
  limit: number;
}

/** Lists the pairs that fail, each with what to do about it. */
export function pairPages(source: Source): (query: PairQuery) => PairPage {
  // A pair's advice changes with its own counts, not with each call of the others. Calls also expire, hence the `ttl`.
  const advised = new LRUCache<string, NextStep[]>({ max: 1000, ttl: 60_000 });
  return ({ order, limit, ...filter }) => {
    const failing = pairStats(source.reader, filter).filter((pair) => malformed(pair) + pair.toolErrors > 0);
    const pairs = ordered(failing, order)
      .slice(0, limit)
      .map((pair) => {
        const key = JSON.stringify([filter.server, filter.since, pair]);
        if (!advised.has(key)) advised.set(key, nextSteps(source, filter, pair));
        return { ...modelView(pair), tool: pair.tool, steps: advised.get(key) ?? [] };
      });
    return { pairs, total: failing.length };
  };
}
