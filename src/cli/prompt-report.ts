import { formatCsv, percent, tokenSize } from "../report/cells.js";
import { formatNamedRows } from "../report/columns.js";
import { promptVerdict } from "../telemetry/prompt-verdict.js";
import type { PromptStats } from "../telemetry/store/prompt-queries.js";

const nameOf = (model: string, server: string | undefined): string =>
  server === undefined ? model : `${model} on ${server}`;
const share = (value: number | null): string => (value === null ? "-" : percent(value));
const rate = (count: number, calls: number): string => share(calls > 0 ? count / calls : null);

/** How full each model's prompts are. Whether that makes it worse is said of all models, or of those where it does. */
export function fullnessTable(models: readonly PromptStats[], verdicts: "all" | "worse"): string {
  const verdictOn = (bands: PromptStats["bands"]): string => {
    const { isWorse, text } = promptVerdict(bands);
    return isWorse || verdicts === "all" ? text : "";
  };
  return formatNamedRows(
    { names: ["model"], figures: ["prompts", "mean", "peak", "window", "mean fill", "peak fill", "over 80%"] },
    models.map(
      ({ model, server, bands, requests, meanTokens, peakTokens, window, meanShare, peakShare, saturated }) => ({
        names: [nameOf(model, server)],
        details: verdictOn(bands),
        figures: [
          requests,
          tokenSize(meanTokens),
          tokenSize(peakTokens),
          window === null ? "-" : tokenSize(window),
          share(meanShare),
          share(peakShare),
          window === null ? "-" : saturated,
        ],
      }),
    ),
  );
}

/** How each model's calls went, by the size of the prompt that they answered. */
export function bandTable(models: readonly PromptStats[]): string {
  return formatNamedRows(
    { names: ["model"], figures: ["prompt up to", "prompts", "calls", "slips", "failed", "malformed", "loops"] },
    models.flatMap(({ model, server, bands }) =>
      bands.map(({ upTo, requests, calls, malformed, loops, followed, slips, failed }) => ({
        names: [nameOf(model, server)],
        figures: [
          tokenSize(upTo),
          requests,
          Math.max(calls, followed),
          rate(slips, followed),
          rate(failed, followed),
          rate(malformed, calls),
          rate(loops, Math.max(calls, followed)),
        ],
      })),
    ),
  );
}

export function bandCsv(models: readonly PromptStats[]): string {
  const numbers = ["upTo", "requests", "calls", "malformed", "loops", "followed", "slips", "failed"] as const;
  return formatCsv(
    ["model", "window", ...numbers, "server"],
    models.flatMap(({ model, server, window, bands }) =>
      bands.map((band) => [model, window ?? "", ...numbers.map((name) => band[name]), server ?? ""]),
    ),
  );
}
