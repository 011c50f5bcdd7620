import { percent, tokenSize } from "../report/cells.js";
import type { PromptBand } from "./store/prompt-queries.js";
import { isRising, MIN_CALLS, rateOf, type Sample, zScore } from "./store/trend.js";

/** What is counted, and among which calls. */
type Measure = [hits: keyof PromptBand, calls: keyof PromptBand];

/** The calls in prompts over a size, and those in all shorter ones. */
interface Split {
  size: number;
  above: Sample;
  below: Sample;
}

export function sampleOf(bands: readonly PromptBand[], [hits, calls]: Measure): Sample {
  const sum = (name: keyof PromptBand): number => bands.reduce((total, band) => total + band[name], 0);
  return { calls: sum(calls), hits: sum(hits) };
}

/** The sizes that have enough calls on each side, that with the clearest rise first. */
function splitsOf(bands: readonly PromptBand[], measure: Measure): Split[] {
  return bands
    .map(({ upTo }, index) => ({
      size: upTo / 2,
      above: sampleOf(bands.slice(index), measure),
      below: sampleOf(bands.slice(0, index), measure),
    }))
    .filter(({ above, below }) => Math.min(above.calls, below.calls) >= MIN_CALLS)
    .sort((a, b) => zScore(b.above, b.below) - zScore(a.above, a.below));
}

function riseIn(bands: readonly PromptBand[], measure: Measure, verb: string): string | undefined {
  const split = splitsOf(bands, measure).find(({ above, below }) => isRising(above, below));
  if (!split) return undefined;
  const { size, above, below } = split;
  return `${verb} more above ${tokenSize(size)} tokens: ${percent(rateOf(above))} of calls, against ${percent(rateOf(below))} below.`;
}

/** Whether long prompts make a model worse, in a sentence or two. */
export function promptVerdict(bands: readonly PromptBand[]): { isWorse: boolean; text: string } {
  // A store of format 2 counted only the malformed calls.
  const measures: Measure[] = [
    ["slips", "followed"],
    ["malformed", "calls"],
  ];
  const slips = measures.map((measure) => riseIn(bands, measure, "Slips")).find(Boolean);
  const rises = [slips, riseIn(bands, ["failed", "followed"], "Fails")].filter(Boolean);
  if (rises.length > 0) return { isWorse: true, text: rises.join(" ") };
  const text = measures.some((measure) => splitsOf(bands, measure).length > 0)
    ? "No clear sign that long prompts make it worse."
    : `Too few calls to say: it takes ${MIN_CALLS} in short prompts and ${MIN_CALLS} in longer ones.`;
  return { isWorse: false, text };
}
