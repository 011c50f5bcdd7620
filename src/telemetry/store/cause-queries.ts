import { isSlip } from "../../history/causes.js";
import type { PairStats } from "../types.js";

/** The failed calls of one model and tool that have one cause. */
export interface CauseRow {
  cause: string;
  model: string;
  tool: string;
  calls: number;
}

export interface CauseTotal {
  cause: string;
  isSlip: boolean;
  calls: number;
  /** Of all failed calls. */
  share: number;
  usualTool: string;
}

/** The model's slips first, and the most frequent first among those and among the rest. */
function inOrder(a: { cause: string; calls: number }, b: { cause: string; calls: number }): number {
  return Number(isSlip(b.cause)) - Number(isSlip(a.cause)) || b.calls - a.calls || a.cause.localeCompare(b.cause);
}

export function causeRows(pairs: readonly PairStats[]): CauseRow[] {
  return pairs
    .flatMap(({ model, tool, causes }) =>
      Object.entries(causes).map(([cause, calls]) => ({ cause, model, tool, calls })),
    )
    .sort(inOrder);
}

export function causeTotals(pairs: readonly PairStats[]): CauseTotal[] {
  const toolsByCause = new Map<string, Map<string, number>>();
  let failed = 0;
  for (const { cause, tool, calls } of causeRows(pairs)) {
    const tools = toolsByCause.get(cause) ?? new Map<string, number>();
    toolsByCause.set(cause, tools.set(tool, (tools.get(tool) ?? 0) + calls));
    failed += calls;
  }
  return Array.from(toolsByCause, ([cause, tools]) => {
    const calls = [...tools.values()].reduce((sum, count) => sum + count);
    const [usualTool] = [...tools].reduce((most, other) => (other[1] > most[1] ? other : most));
    return { cause, isSlip: isSlip(cause), calls, share: calls / failed, usualTool };
  }).sort(inOrder);
}
