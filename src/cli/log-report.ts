import { agentNamed } from "../agents/index.js";
import type { Findings } from "../logs/findings.js";
import { isNextToNothing, savingClause } from "../telemetry/worth.js";
import { plural } from "../text/display.js";
import type { LogStore } from "./log-store.js";
import { skipLines } from "./replay-report.js";

/** What was read, and what could not be judged. */
export function readingLines({ files, findings }: LogStore): string[] {
  const { counts, agents, skips, unchecked, ofOtherVersions, noResult, judgedByWords } = findings;
  const byAgent = [...agents].map(([agent, { calls }]) => `${agentNamed(agent)?.title} ${calls}`).join(", ");
  return [
    `Found ${plural(counts.calls, "call")} in ${plural(files, "log")}${byAgent && ` (${byAgent})`}.`,
    ofOtherVersions > 0 &&
      `Counted as valid: ${plural(ofOtherVersions, "call")} that the agent accepted and its known schema does not, as happens between versions.`,
    noResult > 0 && `Not known: how ${plural(noResult, "call")} ended. The results are missing, or in no known form.`,
    judgedByWords > 0 &&
      `Judged by their words, so some errors may be missed: ${plural(judgedByWords, "result")} with no error flag.`,
    unchecked > 0 && `Counted as unchecked: ${plural(unchecked, "call")}.`,
    counts.unreadable > 0 && `Lines or files that cannot be read: ${counts.unreadable}.`,
    ...skipLines(skips.values()),
  ].filter((line) => line !== false);
}

/** Whether toolmend would have been worth setting up, as far as the logs tell. */
function verdictOn(findings: Findings): "worth" | "little" | "not-known" {
  const { counts, saved, runsToRescue, noResult, unchecked } = findings;
  const helped =
    saved.failedCallsRepaired + saved.failedCallsRetried + saved.silentDamageCaught + saved.runsEndedByLeak;
  if (!isNextToNothing(helped + runsToRescue, counts.calls)) return "worth";
  const unjudged = Math.max(noResult, unchecked);
  return 2 * unjudged > counts.calls ? "not-known" : "little";
}

/** One sentence on what toolmend would have been worth. */
function worthLine(findings: Findings): string {
  const saving = savingClause(findings);
  const sure = saving && `would have ${saving} in ${plural(findings.counts.calls, "call")}.`;
  return {
    worth: `toolmend ${sure ?? "would have stepped in, though no turn is sure to have been saved."}`,
    little: `toolmend would add next to nothing here.${sure ? ` It ${sure}` : ""}`,
    "not-known": "What toolmend would have saved is not known, since most of these calls could not be judged.",
  }[verdictOn(findings)];
}

function findingLines({ saved, runsEnded }: Findings): string[] {
  const { failedCallsRepaired, failedCallsRetried, silentDamageCaught, runsEndedByLeak, leaksRecovered } = saved;
  const retried = failedCallsRetried > 0 ? `, and ${failedCallsRetried} more asked for again` : "";
  return [
    failedCallsRepaired > 0
      ? `${plural(failedCallsRepaired, "failed call")} repaired${retried}`
      : failedCallsRetried > 0 && `${plural(failedCallsRetried, "failed call")} asked for again`,
    silentDamageCaught > 0 && `${plural(silentDamageCaught, "case")} of silent damage caught`,
    runsEndedByLeak > 0 && `${plural(runsEndedByLeak, "run")} ended by a leaked call (${leaksRecovered} recovered)`,
    ...Array.from(runsEnded, ([cause, runs]) => {
      const remedy = cause === "overflow" ? "no rescue" : "a rescue would be tried";
      return `${plural(runs, "run")} ended by a failed reply: ${cause} (${remedy})`;
    }),
  ].filter((line) => line !== false);
}

/** Paragraphs. */
export function savingLines(findings: Findings): string[][] {
  const found = findingLines(findings).map((line) => `  ${line}`);
  const helped = [...findings.agents].filter(([, { saved }]) => saved > 0).sort(([, a], [, b]) => b.saved - a.saved);
  const commands = (helped.length > 0 ? helped.map(([agent]) => agent) : ["AGENT"]).map(
    (agent) => `  toolmend run -- ${agent}`,
  );
  return [
    found.length > 0 ? ["What toolmend would have saved:", ...found] : [],
    [worthLine(findings), ...(verdictOn(findings) === "worth" ? ["To turn it on:", ...commands] : [])],
  ];
}

/** The same in short, for the dashboard. */
export function pageNotes({ findings }: LogStore): string[] {
  const { calls, unreadable } = findings.counts;
  return [
    ...(calls > 0 ? [`Over all the logs, ${worthLine(findings).replace(/^What/, "what")}`] : []),
    ...(unreadable > 0 ? [`Lines or files that cannot be read: ${unreadable}.`] : []),
  ];
}

export function logsJson({ files, findings }: LogStore): object {
  const { counts, agents, saved, skips, ofOtherVersions } = findings;
  return {
    files,
    calls: counts.calls,
    unchecked: findings.unchecked,
    unreadable: counts.unreadable,
    ofOtherVersions,
    agents: Object.fromEntries([...agents].map(([agent, { calls }]) => [agent, calls])),
    noResult: findings.noResult,
    judgedByWords: findings.judgedByWords,
    saved,
    savedTurns: findings.savedTurns,
    savedTokens: findings.savedTokens,
    runsEnded: Object.fromEntries(findings.runsEnded),
    skipReasons: [...skips.values()],
  };
}
