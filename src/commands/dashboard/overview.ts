import { promptVerdict, sampleOf } from "../../telemetry/prompt-verdict.js";
import { causeTotals } from "../../telemetry/store/cause-queries.js";
import type { Scope, StoreConnection } from "../../telemetry/store/connection.js";
import {
  addCounts,
  blankStats,
  groupStats,
  pairStats,
  ruleStats,
  seriesNames,
} from "../../telemetry/store/count-queries.js";
import { type PromptBand, type PromptStats, promptStats } from "../../telemetry/store/prompt-queries.js";
import { failedReplyStats, worthOf } from "../../telemetry/store/reply-queries.js";
import { zeroCounts } from "../../telemetry/store/tally.js";
import { isRising, lowestRate, type Sample } from "../../telemetry/store/trend.js";
import type { FailedReplyStats, Filter, GroupStats } from "../../telemetry/types.js";
import { savingSentences } from "../../telemetry/worth.js";
import { failureCause, problemCause, replyCause, ruleCause } from "./causes.js";
import type { ContextView, ModelView, Names, Overview } from "./page/api.js";
import { modelView, rated, standingOf, worstModelsFirst } from "./ranking.js";
import type { Source } from "./source.js";
import { timeline } from "./timeline.js";

function contextView(stats: PromptStats): ContextView {
  const { bands } = stats;
  const malformedIn = (some: PromptBand[]): Sample => sampleOf(some, ["malformed", "calls"]);
  const firstWorse = bands.find((band, index) => isRising(malformedIn([band]), malformedIn(bands.slice(0, index))));
  const shade = (band: PromptBand): number =>
    Math.max(lowestRate(malformedIn([band])), lowestRate(sampleOf([band], ["failed", "followed"])));
  return {
    ...stats,
    bands: bands.map((band) => ({ ...band, lowestRate: shade(band) })),
    slipsAbove: firstWorse ? firstWorse.upTo / 2 : null,
    verdict: promptVerdict(bands),
  };
}

/** With those that have failed replies and no counted call. */
function modelViews(reader: StoreConnection, filter: Filter, replies: FailedReplyStats[]): ModelView[] {
  const groups = groupStats(reader, ["model"], filter);
  for (const { model } of replies)
    if (!groups.some((group) => group.model === model)) groups.push({ model, ...blankStats() });
  return worstModelsFirst(groups.map((group) => modelView(group, replies)));
}

function problemCounts(groups: GroupStats[]): Overview["problems"] {
  const counts = new Map<string, number>();
  for (const [code, calls] of groups.flatMap(({ problems }) => Object.entries(problems)))
    counts.set(code, (counts.get(code) ?? 0) + calls);
  return [...counts].map(([code, calls]) => ({ ...problemCause(code), calls })).sort((a, b) => b.calls - a.calls);
}

function namesUnder(reader: StoreConnection, filter: Scope): Names {
  const withReplies = (key: "model" | "server"): string[] => {
    const replies = failedReplyStats(reader, { ...filter, [key]: undefined, [`${key}s`]: undefined });
    return [...new Set([...seriesNames(reader, key, filter), ...replies.map((reply) => reply[key])])].sort();
  };
  return { model: withReplies("model"), server: withReplies("server"), tool: seriesNames(reader, "tool", filter) };
}

export function overview({ reader, fromLogs, logNotes = [] }: Source, filter: Filter, timeZone: string): Overview {
  const [pairs, replies] = [pairStats(reader, filter), failedReplyStats(reader, filter)];
  const [totals, worth] = [pairs.reduce(addCounts, zeroCounts()), worthOf(reader, filter, pairs)];
  const models = modelViews(reader, filter, replies);
  return {
    since: filter.since === undefined ? null : Number(filter.since),
    fromLogs,
    totals,
    worth,
    notes: fromLogs ? logNotes : savingSentences(worth, totals),
    models,
    standing: standingOf(models),
    pairs: pairs.map((pair) => ({ model: pair.model, tool: pair.tool, ...rated(pair) })),
    failures: causeTotals(pairs).map(({ cause, ...total }) => ({ ...failureCause(cause), ...total })),
    failedReplies: replies.map((reply) => ({ ...reply, description: replyCause(reply.cause).description })),
    rules: ruleStats(reader, filter).map((stats) => ({ ...stats, description: ruleCause(stats.rule).description })),
    problems: problemCounts(pairs),
    timeline: timeline(reader, filter, timeZone),
    context: promptStats(reader, filter).map(contextView),
    names: namesUnder(reader, {}),
    choices: namesUnder(reader, filter),
  };
}
