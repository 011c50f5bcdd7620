import type { StoreConnection } from "../../telemetry/store/connection.js";
import { addCounts, groupStats, pairStats, ruleStats, seriesNames } from "../../telemetry/store/count-queries.js";
import { type PromptBand, type PromptStats, promptStats } from "../../telemetry/store/prompt-queries.js";
import { zeroCounts } from "../../telemetry/store/tally.js";
import { isRising, lowestRate, type Sample } from "../../telemetry/store/trend.js";
import type { Filter, GroupStats } from "../../telemetry/types.js";
import { problemCause, ruleCause } from "./causes.js";
import type { ContextView, Names, Overview } from "./page/api.js";
import { modelView, rated, worstFirst } from "./ranking.js";
import type { Source } from "./source.js";
import { timeline } from "./timeline.js";

function sampleOf(bands: PromptBand[]): Sample {
  return {
    checked: bands.reduce((sum, { calls }) => sum + calls, 0),
    malformed: bands.reduce((sum, { malformed }) => sum + malformed, 0),
  };
}

function contextView(stats: PromptStats): ContextView {
  const { bands } = stats;
  const firstWorse = bands.find((band, index) => isRising(sampleOf([band]), sampleOf(bands.slice(0, index))));
  return {
    ...stats,
    bands: bands.map((band) => ({ ...band, lowestRate: lowestRate(sampleOf([band])) })),
    slipsAbove: firstWorse ? firstWorse.upTo / 2 : null,
  };
}

function problemCounts(groups: GroupStats[]): Overview["problems"] {
  const counts = new Map<string, number>();
  for (const [code, calls] of groups.flatMap(({ problems }) => Object.entries(problems)))
    counts.set(code, (counts.get(code) ?? 0) + calls);
  return [...counts].map(([code, calls]) => ({ ...problemCause(code), calls })).sort((a, b) => b.calls - a.calls);
}

function namesUnder(reader: StoreConnection, filter: Filter): Names {
  return {
    model: seriesNames(reader, "model", filter),
    server: seriesNames(reader, "server", filter),
    tool: seriesNames(reader, "tool", filter),
  };
}

export function overview({ reader, fromLogs }: Source, filter: Filter, timeZone: string): Overview {
  const pairs = pairStats(reader, filter);
  return {
    since: filter.since === undefined ? null : Number(filter.since),
    fromLogs,
    totals: pairs.reduce(addCounts, zeroCounts()),
    models: worstFirst(groupStats(reader, ["model"], filter)).map(modelView),
    pairs: pairs.map((pair) => ({ model: pair.model, tool: pair.tool, ...rated(pair) })),
    rules: ruleStats(reader, filter).map((stats) => ({ ...stats, description: ruleCause(stats.rule).description })),
    problems: problemCounts(pairs),
    timeline: timeline(reader, filter, timeZone),
    context: promptStats(reader, filter).map(contextView),
    names: namesUnder(reader, {}),
    choices: namesUnder(reader, filter),
  };
}
