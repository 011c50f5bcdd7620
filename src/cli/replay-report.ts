import { NO_SCHEMA } from "../logs/judging/replayer.js";
import type { ReplayResult } from "../logs/judging/types.js";
import type { SkipGroup, Summary } from "../logs/summary.js";
import { argumentsLimitProblem } from "../mender/limits.js";
import { adviceFor, problemLines } from "../mender/wording/messages.js";
import { type DiffLine, diffArguments } from "../report/call-diff.js";
import { clip, plural } from "../text/display.js";
import { plainLines, toJson } from "./io/output.js";

const CONTEXT = 2;
const MAX_DIFF_LINES = 24;

/** A replay's output, written piece by piece as the calls go by. */
export interface Report {
  start(): string;
  result(result: ReplayResult): string;
  end(summary: Summary): string;
}

export function jsonReport(listsResults: boolean, executes: boolean): Report {
  let separator = "\n";
  return {
    start: () => '{"results":[',
    result(result) {
      if (!listsResults) return "";
      const isOverLimit = result.outcome === "rejected" && argumentsLimitProblem(result.before);
      const text = separator + toJson(isOverLimit ? { ...result, before: undefined } : result);
      separator = ",\n";
      return text;
    },
    end({ counts, rules, skips, executed }) {
      const totals = {
        ...counts,
        rules: Object.fromEntries(rules),
        skipReasons: [...skips.values()],
        ...(executes && { executed }),
      };
      return `\n],${toJson(totals).slice(1)}\n`;
    },
  };
}

/** The changed lines with a little around them, or the start of arguments that did not change. */
export function diffLines(diff: DiffLine[]): string[] {
  const hasChanges = diff.some(({ mark }) => mark !== " ");
  const isNearChange = (index: number): boolean =>
    diff.slice(Math.max(0, index - CONTEXT), index + CONTEXT + 1).some(({ mark }) => mark !== " ");
  const lines = diff.flatMap(({ mark, text }, index) => {
    if (!hasChanges || isNearChange(index)) return [`  ${mark} ${text}`];
    return index === 0 || isNearChange(index - 1) ? ["    …"] : [];
  });
  return lines.length > MAX_DIFF_LINES ? [...lines.slice(0, MAX_DIFF_LINES), "    …"] : lines;
}

function headline({ source, model, tool, outcome, was, change, silentDamage }: ReplayResult): string {
  const past = was === "failed" || was === "succeeded" ? `${was} in the log` : `was ${was}`;
  const comparison = {
    none: was === outcome ? "as before" : past,
    fixed: `fixed: ${past}`,
    different: `changed: ${past}`,
    regression: `REGRESSION: ${past}`,
  };
  const remark = silentDamage ? "SILENT DAMAGE: the log reports a success" : was && change && comparison[change];
  return [source, model, tool, remark ? `${outcome} (${remark})` : outcome].filter(Boolean).join("  ");
}

function describe(result: ReplayResult): string[] {
  const { repairs, problems, error, execution, reason } = result;
  if (reason) return [`${headline(result)} (REGRESSION: ${reason})`, ""];
  return [
    headline(result),
    ...diffLines(diffArguments(result.before, result.after)),
    ...(repairs ? [`  ${[...new Set(repairs.map(({ rule }) => rule))].join(", ")} — ${adviceFor(repairs)}`] : []),
    ...(problems
      ? problemLines(problems)
          .split("\n- ")
          .slice(1)
          .map((line) => `  ${line}`)
      : []),
    ...(error ? [`  the tool said: ${clip(error.replace(/\s+/g, " "), 200)}`] : []),
    ...(execution
      ? [`  sent again: ${execution.status.replace("-", " ")}${execution.detail ? ` (${execution.detail})` : ""}`]
      : []),
    "",
  ];
}

export function skipLines(groups: Iterable<SkipGroup>): string[] {
  return Array.from(groups, ({ reason, count, failed, sources, tools }) => {
    const places = `${sources.join(", ")}${count > sources.length ? ", …" : ""}`;
    const ending = failed > 0 ? `; ${failed} failed in the log` : "";
    return `  ${count} skipped: ${reason}${ending} (${tools.length > 0 ? `${tools.join(", ")} at ` : ""}${places})`;
  });
}

function totals(summary: Summary, executes: boolean): string[] {
  const { counts, unchecked, rules, skips, executed, failedThoughValid } = summary;
  const unreadable = counts.unreadable > 0 ? `; ${plural(counts.unreadable, "unreadable line")}` : "";
  return [
    `${plural(counts.calls, "call")}: ${counts.valid} valid, ${counts.repaired} repaired, ${counts.rejected} rejected, ${unchecked} skipped${unreadable}`,
    ...(failedThoughValid > 0
      ? [
          `  ${failedThoughValid} of the valid calls failed in their tool. toolmend stats --by cause says why, and --json lists them.`,
        ]
      : []),
    ...skipLines(skips.values()),
    ...(skips.has(NO_SCHEMA) ? ["  For the missing schemas, give --tools FILE or a server after --."] : []),
    ...(counts.silentDamage > 0
      ? [`Silent damage: ${plural(counts.silentDamage, "call")} that the log reports as a success`]
      : []),
    ...(rules.size > 0
      ? [
          `Rules: ${[...rules]
            .sort((a, b) => b[1] - a[1])
            .map(([rule, count]) => `${rule} ${count}`)
            .join(", ")}`,
        ]
      : []),
    ...(counts.fixed + counts.regressions > 0
      ? [`Since they were recorded: ${counts.fixed} fixed, ${plural(counts.regressions, "regression")}`]
      : []),
    ...(executes
      ? [`Sent again: ${executed.succeeded} succeeded, ${executed.failed} failed, ${executed.notSent} not sent`]
      : []),
  ];
}

export function textReport(listsResults: boolean, executes: boolean): Report {
  const isNoteworthy = ({ outcome, change = "none" }: ReplayResult): boolean =>
    change !== "none" || outcome === "repaired" || outcome === "rejected";
  return {
    start: () => "",
    result: (result) => (listsResults && isNoteworthy(result) ? plainLines(describe(result)) : ""),
    end: (summary) => plainLines(totals(summary, executes)),
  };
}
