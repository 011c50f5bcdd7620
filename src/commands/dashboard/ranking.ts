import { isSlip } from "../../history/causes.js";
import type { ReplyFailure } from "../../pipeline/recording.js";
import { malformed } from "../../telemetry/store/count-queries.js";
import { lowestRate, type Sample, zScore } from "../../telemetry/store/trend.js";
import type { FailedReplyStats, GroupStats } from "../../telemetry/types.js";
import { failureCause, problemCause, replyCause, ruleCause } from "./causes.js";
import type { Cause, ModelView, Rated, Standing } from "./page/api.js";

/** A model with fewer calls gets no verdict. */
const ENOUGH_CALLS = 20;
/** One-sided p < 0.025. The headline makes one comparison, so it needs less than a mark that any row may get. */
const CLEAR_LEAD = 2;
/** In these the model meant to make a call, or should have. The others are the server's doing. */
const LOST_CALLS: readonly ReplyFailure[] = ["unparsed", "empty", "no-call"];

/** `lost` replies count as slips, so that a model whose calls are swallowed does not look good. */
export function rated(stats: GroupStats, lost = 0): Rated {
  const { calls, malformedRate, rising, slips, failed, noResult } = stats;
  const [tries, followed] = [calls + lost, calls - noResult];
  return {
    ...{ calls, tries, malformedRate, rising },
    checked: calls - stats.unchecked,
    slipRate: (slips + lost) / Math.max(1, tries),
    failureRate: followed > 0 ? failed / followed : null,
    lowestRate: lowestRate({ calls: tries, hits: slips + lost }),
    lowestFailureRate: lowestRate({ calls: followed, hits: failed }),
  };
}

export function byEvidence(a: Rated, b: Rated): number {
  return b.lowestRate - a.lowestRate || b.lowestFailureRate - a.lowestFailureRate;
}

/** Models that slip and have enough calls go before those with a few unlucky ones. */
export function worstModelsFirst(models: ModelView[]): ModelView[] {
  const isProven = ({ tries, slipRate }: ModelView): number => Number(tries >= ENOUGH_CALLS && slipRate > 0);
  return models.toSorted((a, b) => isProven(b) - isProven(a) || byEvidence(a, b));
}

function counted(counts: Record<string, number>, describe: (name: string) => Cause): ModelView["causes"] {
  return Object.entries(counts).map(([name, calls]) => ({ ...describe(name), calls }));
}

const mostFirst = (causes: ModelView["causes"]): ModelView["causes"] => causes.toSorted((a, b) => b.calls - a.calls);

export function modelView(stats: GroupStats & { model: string }, replies: readonly FailedReplyStats[] = []): ModelView {
  const { rules, problems, causes, servers: _servers, clients: _clients, ...counts } = stats;
  const lostByCause: Record<string, number> = {};
  for (const { model, cause, count } of replies)
    if (model === stats.model && LOST_CALLS.includes(cause)) lostByCause[cause] = (lostByCause[cause] ?? 0) + count;
  const lost = Object.values(lostByCause).reduce((sum, count) => sum + count, 0);
  const faults = mostFirst([...counted(problems, problemCause), ...counted(rules, ruleCause)]);
  const failures = counted(causes, failureCause);
  // A rule or a problem says more than `invalid-call` does.
  const isTold = ({ name, calls }: ModelView["causes"][number]): boolean =>
    name === "invalid-call" && calls <= malformed(stats);
  const slips = failures.filter((failure) => isSlip(failure.name) && !isTold(failure));
  return {
    ...counts,
    ...rated(stats, lost),
    lost,
    causes: faults,
    failures,
    reasons: [
      ...mostFirst([...faults, ...slips, ...counted(lostByCause, replyCause)]),
      ...failures.filter(({ name }) => !isSlip(name)),
    ],
  };
}

/** What the counts allow us to say of the first of these models. */
export function standingOf(models: readonly ModelView[]): Standing {
  const [first, ...others] = models;
  if (!first || others.length === 0) return "only";
  if (first.tries < ENOUGH_CALLS) return "too-few";
  const rivals = others.filter(({ tries }) => tries >= ENOUGH_CALLS);
  if (rivals.length === 0) return "others-too-few";
  const sample = ({ tries, slipRate }: ModelView): Sample => ({ calls: tries, hits: slipRate * tries });
  return rivals.every((rival) => zScore(sample(first), sample(rival)) >= CLEAR_LEAD) ? "worst" : "close";
}
