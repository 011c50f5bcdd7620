import { readablePath, withAnyIndex } from "../../json/pointer.js";
import { causesOf } from "../../mender/causes.js";
import { RULES } from "../../mender/rules/index.js";
import type { Rule } from "../../mender/rules/types.js";
import { percent } from "../../report/cells.js";
import { type CallWithTool, storedMalformed } from "../../telemetry/store/call-queries.js";
import type { StoreConnection } from "../../telemetry/store/connection.js";
import { groupStats, malformed } from "../../telemetry/store/count-queries.js";
import type { Filter } from "../../telemetry/types.js";
import { quoteKey } from "../../text/display.js";

export interface Advice {
  tool: string;
  /** A rule's name or a problem's code. */
  cause: string;
  /** A JSON Pointer, with `*` for any index. */
  path: string;
  evidence: number;
  share: number;
  text: string;
}

/** For each cause, what the calls do and what the tool's author can do about it. `%` stands for the field. */
const REMEDIES: Record<string, Rule["forAuthors"]> = {
  ...Object.fromEntries(RULES.flatMap(({ name, forAuthors }) => (forAuthors ? [[name, forAuthors]] : []))),
  missing: ["leave out %", "say in its description that it is required"],
  "unknown-key": ["send the unknown key %", "accept it, or name the right key in the tool's description"],
  "wrong-type": ["send the wrong type for %", "show an example in its description"],
  "not-allowed": ["send an unlisted value for %", "name the allowed values in its description"],
  "out-of-range": ["break the limits of %", "state the limits in its description"],
  "bad-format": ["send % in another format", "show an example in its description"],
  "bad-pattern": ["send % in another form", "show an example in its description"],
};

/**
 * The checked calls that a share is taken of, as in `stats`. Counts outlive stored calls, so where some of those are
 * gone, it is taken over the time that both cover.
 */
export function checkedCalls(reader: StoreConnection, filter: Filter & { tool: string }): number {
  const { count, since } = storedMalformed(reader, filter);
  const [all] = groupStats(reader, ["tool"], filter);
  const isWhole = !all || since === null || count >= malformed(all);
  const [covered] = isWhole ? [all] : groupStats(reader, ["tool"], { ...filter, since });
  return covered ? covered.calls - covered.unchecked : 0;
}

/** Advice for tools' authors, the most frequent cause first. `callsTo` gives all calls in the same period. */
export function adviseAuthors(stored: Iterable<CallWithTool>, callsTo: (tool: string) => number): Advice[] {
  const counts = new Map<string, number>();
  for (const { call } of stored) {
    // A field sent under another key is one mistake, not two.
    const hasUnknownKey = call.problems.some(({ code }) => code === "unknown-key");
    const keys = causesOf(call)
      .filter(
        ({ name, path }) => path !== "" && Object.hasOwn(REMEDIES, name) && !(name === "missing" && hasUnknownKey),
      )
      .map(({ name, path }) => JSON.stringify([call.tool, name, withAnyIndex(path)]));
    for (const key of new Set(keys)) counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  const totals = new Map<string, number>();
  return [...counts]
    .map(([key, evidence]): Advice => {
      const [tool, cause, path] = JSON.parse(key) as [string, string, string];
      const [finding, remedy] = REMEDIES[cause] as [string, string];
      const total = totals.get(tool) ?? callsTo(tool);
      totals.set(tool, total);
      const share = evidence / Math.max(evidence, total);
      const field = quoteKey(readablePath(path).replaceAll(".*", "[]"));
      return {
        tool,
        cause,
        path,
        evidence,
        share,
        text: `${percent(share)} of calls ${finding.replace("%", () => field)}: ${remedy}`,
      };
    })
    .sort((a, b) => b.evidence - a.evidence);
}
