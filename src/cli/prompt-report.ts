import { formatCsv, percent } from "../report/cells.js";
import { formatNamedRows } from "../report/columns.js";
import type { PromptStats } from "../telemetry/store/prompt-queries.js";

/** As sizes are written in options: `32k`. */
function size(tokens: number): string {
  if (tokens < 1000) return String(tokens);
  return tokens < 999_500 ? `${Math.round(tokens / 1000)}k` : `${Number((tokens / 1_000_000).toFixed(1))}M`;
}

const share = (value: number | null): string => (value === null ? "-" : percent(value));
const rate = (count: number, calls: number): string => share(calls > 0 ? count / calls : null);

/** How full each model's prompts are. */
export function fullnessTable(models: readonly PromptStats[]): string {
  return formatNamedRows(
    { names: ["model"], figures: ["prompts", "mean", "peak", "window", "mean fill", "peak fill", "over 80%"] },
    models.map(({ model, requests, meanTokens, peakTokens, window, meanShare, peakShare, saturated }) => ({
      names: [model],
      figures: [
        requests,
        size(meanTokens),
        size(peakTokens),
        window === null ? "-" : size(window),
        share(meanShare),
        share(peakShare),
        window === null ? "-" : saturated,
      ],
    })),
  );
}

/** How each model's calls went, by the size of the prompt that they answered. */
export function bandTable(models: readonly PromptStats[]): string {
  return formatNamedRows(
    { names: ["model"], figures: ["prompt up to", "prompts", "calls", "malformed", "loops"] },
    models.flatMap(({ model, bands }) =>
      bands.map(({ upTo, requests, calls, malformed, loops }) => ({
        names: [model],
        figures: [size(upTo), requests, calls, rate(malformed, calls), rate(loops, calls)],
      })),
    ),
  );
}

export function bandCsv(models: readonly PromptStats[]): string {
  const numbers = ["upTo", "requests", "calls", "malformed", "loops"] as const;
  return formatCsv(
    ["model", "window", ...numbers],
    models.flatMap(({ model, window, bands }) =>
      bands.map((band) => [model, window ?? "", ...numbers.map((name) => band[name])]),
    ),
  );
}
