import type { Filter } from "../types.js";
import type { StoreConnection } from "./connection.js";
import { modelHours } from "./connection.js";
import type { PromptTally } from "./prompt-tally.js";
import { PROMPT_SUMS } from "./prompt-tally.js";
import { anyDiffer } from "./trend.js";

/** The prompts of one size, and how the model's calls went after them. */
export interface PromptBand {
  /** These prompts had up to this many tokens, and more than half as many unless this is the first band. */
  upTo: number;
  requests: number;
  calls: number;
  malformed: number;
  loops: number;
  /** Calls whose ending was followed, checked or not, and those of them that failed or were slips. Format 2 has none. */
  followed: number;
  failed: number;
  slips: number;
}

/** How full one model's prompts are. The shares are null where its window is not known. */
export interface PromptStats {
  model: string;
  /** Given where the model has a row for each of its servers, since their windows or their slips differ. */
  server?: string;
  requests: number;
  meanTokens: number;
  peakTokens: number;
  window: number | null;
  meanShare: number | null;
  peakShare: number | null;
  /** Requests that filled more than 80% of the window. */
  saturated: number;
  bands: PromptBand[];
}

const BAND_SUMS = ["requests", "calls", "malformed", "loops", "followed", "failed", "slips"] as const;

type Row = Pick<PromptTally, (typeof PROMPT_SUMS)[number] | "model" | "server" | "band" | "peak" | "window">;

function sumOf(rows: readonly Row[], name: (typeof PROMPT_SUMS)[number]): number {
  return rows.reduce((total, row) => total + row[name], 0);
}

function groupedBy(rows: readonly Row[], key: "model" | "server" | "band"): [Row, ...Row[]][] {
  const groups = new Map<unknown, [Row, ...Row[]]>();
  for (const row of rows) if (!groups.get(row[key])?.push(row)) groups.set(row[key], [row]);
  return [...groups.values()];
}

function bandOfRows(rows: [Row, ...Row[]]): PromptBand {
  const sums = Object.fromEntries(BAND_SUMS.map((name) => [name, sumOf(rows, name)]));
  return { upTo: rows[0].band, ...(sums as Omit<PromptBand, "upTo">) };
}

function statsOf(rows: [Row, ...Row[]]): PromptStats {
  const peakTokens = Math.max(...rows.map(({ peak }) => peak));
  const window = Math.max(...rows.map((row) => row.window)) || null;
  return {
    model: rows[0].model,
    requests: sumOf(rows, "requests"),
    meanTokens: Math.round(sumOf(rows, "tokens") / Math.max(1, sumOf(rows, "requests"))),
    peakTokens,
    window,
    meanShare: window && sumOf(rows, "shares") / sumOf(rows, "measured"),
    peakShare: window && peakTokens / window,
    saturated: sumOf(rows, "saturated"),
    bands: groupedBy(rows, "band").map(bandOfRows),
  };
}

function statsOfModel(rows: [Row, ...Row[]]): PromptStats[] {
  // In a log, a call to an MCP server's tool counts under that server, which got no prompt.
  const servers = groupedBy(rows, "server").filter((some) => sumOf(some, "requests") > 0);
  const apart = servers.map((some) => ({ ...statsOf(some), server: some[0].server }));
  const slips = servers.map((some) => ({ calls: sumOf(some, "followed"), hits: sumOf(some, "slips") }));
  return new Set(apart.map(({ window }) => window)).size > 1 || anyDiffer(slips) ? apart : [statsOf(rows)];
}

/** For each model, the one with the most requests first. Prompts belong to no tool, so the filter's `tool` is ignored. */
export function promptStats(connection: StoreConnection, filter: Filter): PromptStats[] {
  const { sql, parameters } = modelHours(filter);
  const sums = PROMPT_SUMS.map((name) => `sum(${name}) AS ${name}`).join(", ");
  const rows = connection.rows<Row>(
    `SELECT model, server, band, ${sums}, max(peak) AS peak, max("window") AS "window" FROM prompts WHERE ${sql}
     GROUP BY model, server, band ORDER BY band`,
    parameters,
  );
  return groupedBy(rows, "model")
    .flatMap(statsOfModel)
    .sort((a, b) => b.requests - a.requests);
}
