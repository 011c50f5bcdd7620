/** `hits` of `calls` calls were malformed, or failed, or whatever is being compared. */
export interface Sample {
  calls: number;
  hits: number;
}

export const MIN_CALLS = 30;
const MIN_HITS = 5;
/** One-sided p < 0.001: with a hundred pairs on the page, a weaker test would flag some by chance. */
const MIN_Z = 3.1;

export const rateOf = ({ calls, hits }: Sample): number => hits / Math.max(1, calls);

/** By how many standard errors the first rate is above the second, in a two-proportion z-test. */
export function zScore(first: Sample, second: Sample): number {
  const pooled = rateOf({ calls: first.calls + second.calls, hits: first.hits + second.hits });
  const error = Math.sqrt(pooled * (1 - pooled) * (1 / first.calls + 1 / second.calls));
  return (rateOf(first) - rateOf(second)) / error || 0;
}

/** A z-test, plus a floor on the size of the rise, since with enough calls any rise is significant. */
export function isRising(recent: Sample, past: Sample): boolean {
  if (recent.calls < MIN_CALLS || past.calls < MIN_CALLS || recent.hits < MIN_HITS) return false;
  const [now, before] = [rateOf(recent), rateOf(past)];
  return zScore(recent, past) >= MIN_Z && (now >= 1.5 * before || now - before >= 0.1);
}

/** Whether any of these rates is significantly above another. */
export function anyDiffer(samples: readonly Sample[]): boolean {
  return samples.some((one) => samples.some((other) => isRising(one, other)));
}

/**
 * The lowest rate that the counts support: the lower end of the Wilson interval. It is 9% for 1 of 1, and 54% for
 * 22 of 26, so an order by it does not put chance first.
 */
export function lowestRate({ calls, hits }: Sample): number {
  if (hits <= 0) return 0;
  const squared = MIN_Z ** 2;
  const margin = MIN_Z * Math.sqrt((hits * Math.max(0, calls - hits)) / calls + squared / 4);
  return (hits + squared / 2 - margin) / (calls + squared);
}
