import { agentNamed } from "../agents/index.js";
import type { Findings } from "../logs/findings.js";
import { plural } from "../text/display.js";
import type { LogStore } from "./log-store.js";
import { skipLines } from "./replay-report.js";

/** What was read, and what could not be judged. */
export function readingLines({ files, findings }: LogStore): string[] {
  const { counts, agents, skips, ofOtherVersions } = findings;
  const byAgent = [...agents].map(([agent, { calls }]) => `${agentNamed(agent)?.title} ${calls}`).join(", ");
  const unchecked = counts.skipped - counts.unreadable;
  return [
    `Found ${plural(counts.calls, "call")} in ${plural(files, "log")}${byAgent && ` (${byAgent})`}.`,
    ofOtherVersions > 0 &&
      `Counted as valid: ${plural(ofOtherVersions, "call")} that the agent accepted and its known schema does not, as happens between versions.`,
    unchecked > 0 && `Counted as unchecked: ${plural(unchecked, "call")}.`,
    counts.unreadable > 0 && `Lines or files that cannot be read: ${counts.unreadable}.`,
    ...skipLines(skips.values()),
  ].filter((line) => line !== false);
}

export function savingLines({ saved, agents }: Findings): string[] {
  const { failedCallsRepaired, failedCallsRetried, silentDamageCaught, runsEndedByLeak, leaksRecovered } = saved;
  const mostHelped = [...agents].sort(([, a], [, b]) => b.saved - a.saved || b.calls - a.calls).map(([agent]) => agent);
  return [
    "What toolmend would have saved:",
    `  ${plural(failedCallsRepaired, "failed call")} repaired${failedCallsRetried > 0 ? `, and ${failedCallsRetried} more asked for again` : ""}`,
    `  ${plural(silentDamageCaught, "case")} of silent damage caught`,
    `  ${plural(runsEndedByLeak, "run")} ended by a leaked call${runsEndedByLeak > 0 ? ` (${leaksRecovered} recovered)` : ""}`,
    "",
    "To turn it on:",
    ...(mostHelped.length > 0 ? mostHelped : ["AGENT"]).map((agent) => `  toolmend run -- ${agent}`),
  ];
}

export function logsJson({ files, findings }: LogStore): object {
  const { counts, agents, saved, skips, ofOtherVersions } = findings;
  return {
    files,
    calls: counts.calls,
    unchecked: counts.skipped - counts.unreadable,
    unreadable: counts.unreadable,
    ofOtherVersions,
    agents: Object.fromEntries([...agents].map(([agent, { calls }]) => [agent, calls])),
    saved,
    skipReasons: [...skips.values()],
  };
}
