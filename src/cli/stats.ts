import { formatCsv, percent } from "../report/cells.js";
import { formatNamedRows, wrapped } from "../report/columns.js";
import { causeRows, causeTotals } from "../telemetry/store/cause-queries.js";
import type { StoreConnection } from "../telemetry/store/connection.js";
import { addCounts, groupStats, pairStats, ruleStats, seriesNames } from "../telemetry/store/count-queries.js";
import type { PromptStats } from "../telemetry/store/prompt-queries.js";
import { promptStats } from "../telemetry/store/prompt-queries.js";
import { failedReplyStats, worthOf } from "../telemetry/store/reply-queries.js";
import type { Series } from "../telemetry/store/tally.js";
import { COUNT_NAMES, UNKNOWN, zeroCounts } from "../telemetry/store/tally.js";
import type { Counts, Filter, GroupStats, PairStats, RuleStats } from "../telemetry/types.js";
import { costClause, failedReplyCount, savingSentences } from "../telemetry/worth.js";
import { causeCsv, causeTables, failedReplyTable, leadingCauses } from "./cause-report.js";
import { remark, say, toJson, write } from "./io/output.js";
import { logsJson, readingLines, savingLines } from "./log-report.js";
import { HOW_TO_GET_DATA, type LogsFlag, openSource } from "./open-store.js";
import { bandCsv, bandTable, fullnessTable } from "./prompt-report.js";

interface StatsFlags extends Filter, LogsFlag {
  by: "pair" | "model" | "tool" | "server" | "cause" | "rule" | "context";
  json?: boolean;
  csv?: boolean;
  config?: string;
}

type Group = Partial<Series> & GroupStats;

const TOP_CAUSES = 2;
/** Shown only for a row that has any. */
const RARE_COUNTS = ["tolerated", "unchecked", "loops", "retries", "corrections"] as const;
/** These go last, since programs may read the other columns by position. */
const LAST_CSV_COLUMNS = COUNT_NAMES.slice(COUNT_NAMES.indexOf("retries"));

function listed(counts: Record<string, number>, most = Infinity): string {
  return Object.entries(counts)
    .slice(0, most)
    .map(([name, count]) => `${name} ${count}`)
    .join(", ");
}

function groupCsv(keys: (keyof Series)[], groups: Group[]): string {
  const numbers = [...COUNT_NAMES.filter((name) => !LAST_CSV_COLUMNS.includes(name)), "corrections"] as const;
  return formatCsv(
    [...keys, ...numbers, "malformedRate", "rising", "rules", "problems", ...LAST_CSV_COLUMNS, "causes"],
    groups.map((group) => [
      ...keys.map((key) => group[key] ?? ""),
      ...numbers.map((name) => group[name]),
      Number(group.malformedRate.toFixed(4)),
      String(group.rising),
      listed(group.rules),
      listed(group.problems),
      ...LAST_CSV_COLUMNS.map((name) => group[name]),
      listed(group.causes),
    ]),
  );
}

function detailsOf(group: Group): string {
  const causes = (["causes", "rules", "problems"] as const).map((kind) => [kind, listed(group[kind], TOP_CAUSES)]);
  const rare = RARE_COUNTS.map((name) => [name, group[name]]);
  const servers = (group.byServer ?? []).map(({ server, calls, slips, failed }) => [
    `on ${server}`,
    `${calls} calls, ${percent(slips / calls)} slips, ${percent(failed / calls)} failed`,
  ]);
  return [...servers, ...causes, ...rare, ["result not known", group.noResult]]
    .flatMap(([label, value]) => (value ? `${label}: ${value}` : []))
    .join("; ");
}

function groupTable(keys: (keyof Series)[], groups: Group[]): string {
  return formatNamedRows(
    { names: keys, figures: ["calls", "slips", "failed", "malformed", "repaired"] },
    groups.map((group) => ({
      names: keys.map((key) => `${group[key] ?? ""}${group.rising && key === keys.at(-1) ? " ▲ rising" : ""}`),
      figures: [
        group.calls,
        group.calls > group.unchecked || group.slips > 0 ? percent(group.slips / group.calls) : "-",
        group.calls > group.noResult ? percent(group.failed / (group.calls - group.noResult)) : "not known",
        group.calls > group.unchecked ? percent(group.malformedRate) : "-",
        group.repaired,
      ],
      details: detailsOf(group),
    })),
  );
}

function footnotes(groups: Group[], isFromLogs: boolean): string[] {
  const unnamed = groups.filter(({ model }) => model === UNKNOWN);
  const clients = [...new Set(unnamed.flatMap((group) => group.clients))].filter((client) => client !== UNKNOWN);
  return [
    groups.some(({ rising }) => rising) &&
      "▲ The malformed rate of the last 24 hours is significantly above that of the four weeks before.",
    !isFromLogs &&
      groups.some(({ observed }) => observed > 0) &&
      "Calls in observe mode were sent unchanged, and count under the outcome that they would have had.",
    !isFromLogs &&
      unnamed.length > 0 &&
      `Some calls name no model${clients.length > 0 ? ` (from ${clients.join(", ")})` : ""}. Set it with --model on proxy or wrap, the model option, or TOOLMEND_MODEL.`,
  ].filter((note) => note !== false);
}

function ruleReport(rules: RuleStats[], csv: boolean): string {
  const rows = rules.map(({ rule, calls, succeeded, failed }) => [rule, calls, succeeded, failed]);
  if (csv) return formatCsv(["rule", "calls", "succeeded", "failed"], rows);
  const rates = rules.map(({ succeeded, failed }) =>
    succeeded + failed > 0 ? percent(succeeded / (succeeded + failed)) : "-",
  );
  return `${formatNamedRows(
    { names: ["rule"], figures: ["calls", "then succeeded", "then failed", "success"] },
    rows.map(([rule, ...counts], index) => ({ names: [String(rule)], figures: [...counts, rates[index] ?? ""] })),
  )}\n`;
}

/** Paragraphs for a person, each after an empty line. */
function sayBelow(...paragraphs: string[][]): void {
  say(...paragraphs.flatMap((lines) => (lines.length > 0 ? ["", ...lines.flatMap(wrapped)] : [])));
}

function whyEmpty(reader: StoreConnection, by: StatsFlags["by"], isFromLogs: boolean): string[] {
  if (by === "context")
    return ["No prompts match. Their sizes come from toolmend run, the gateway, repairFetch and the usage in logs."];
  if (seriesNames(reader, "model").length === 0)
    return isFromLogs
      ? ["No tool calls were found."]
      : [`No calls are recorded yet in ${reader.file}.`, "", ...HOW_TO_GET_DATA];
  if (by === "cause") return ["No failed calls match."];
  return [
    by === "rule" ? "No repairs match." : "No calls match. Run it without filters to see the names that there are.",
  ];
}

/** One grouping of the counts, in each form that `stats` prints. */
interface Report {
  json: object;
  csv(): string;
  /** Undefined when there is nothing to show. */
  table(): string | undefined;
  /** Paragraphs. */
  notes: string[][];
}

function contextReport(prompts: PromptStats[], isFromLogs: boolean): Report {
  const lacksWindow = !isFromLogs && prompts.some(({ window }) => window === null);
  return {
    json: { prompts },
    csv: () => bandCsv(prompts),
    table: () => (prompts.length > 0 ? `${fullnessTable(prompts, "all")}\n\n${bandTable(prompts)}\n` : undefined),
    notes: lacksWindow ? [["Where the window is not known, give it with --window on run or gateway."]] : [],
  };
}

function joined(tables: string[]): string | undefined {
  return tables.length > 0 ? `${tables.join("\n\n")}\n` : undefined;
}

function causeReport(reader: StoreConnection, filter: Filter): Report {
  const [pairs, replies] = [pairStats(reader, filter), failedReplyStats(reader, filter)];
  const causes = causeRows(pairs);
  return {
    json: { causes },
    csv: () => causeCsv(causes),
    table: () =>
      joined([...causeTables(causeTotals(pairs)), ...(replies.length > 0 ? [failedReplyTable(replies)] : [])]),
    notes: [],
  };
}

function groupReport(reader: StoreConnection, by: "pair" | keyof Series, filter: Filter, isFromLogs: boolean): Report {
  const keys: (keyof Series)[] = by === "pair" ? ["model", "tool"] : [by];
  const groups: Group[] = groupStats(reader, keys, filter);
  const prompts = keys.includes("model") && filter.tool === undefined ? promptStats(reader, filter) : [];
  const failedReplies = failedReplyStats(reader, filter);
  const worth = worthOf(reader, filter, groups);
  const [hasCalls, hasPrompts, hasReplies] = [groups.length > 0, prompts.length > 0, failedReplies.length > 0];
  const totals = groups.reduce<Counts>(addCounts, zeroCounts());
  const cost = costClause(worth);
  const causes = causeTotals(by === "pair" ? (groups as PairStats[]) : pairStats(reader, filter));
  return {
    json: {
      [`${by}s`]: groups,
      ...(hasPrompts && { prompts }),
      ...((hasCalls || hasPrompts || hasReplies) && { failedReplies, worth: isFromLogs ? undefined : worth }),
    },
    csv: () => groupCsv(keys, groups),
    // Failed replies come first: the calls that were lost in them are in no other table.
    table: () =>
      joined([
        ...(hasReplies ? [failedReplyTable(failedReplies)] : []),
        ...(hasCalls ? [groupTable(keys, groups)] : []),
        ...(hasPrompts ? [fullnessTable(prompts, "worse")] : []),
      ]),
    notes: [
      leadingCauses(causes),
      isFromLogs ? [] : [...savingSentences(worth, totals), ...(cost ? [`${cost}.`] : [])],
      [
        ...(totals.slips > 0 ? ["A slip is a malformed call, or one that failed for a mistake of the model's."] : []),
        ...(hasPrompts ? ["--by context shows whether a model fails more in long prompts."] : []),
        ...footnotes(groups, isFromLogs),
      ],
    ],
  };
}

function reportOf(reader: StoreConnection, by: StatsFlags["by"], filter: Filter, isFromLogs: boolean): Report {
  if (by === "context") return contextReport(promptStats(reader, filter), isFromLogs);
  if (by === "rule") {
    const rules = ruleStats(reader, filter);
    const table = (): string | undefined => (rules.length > 0 ? ruleReport(rules, false) : undefined);
    return { json: { rules }, csv: () => ruleReport(rules, true), table, notes: [] };
  }
  if (by === "cause") return causeReport(reader, filter);
  return groupReport(reader, by, filter, isFromLogs);
}

export async function stats({ by, json, csv, config: path, ...filter }: StatsFlags): Promise<void> {
  const config = path === undefined ? {} : await (await import("./load-config.js")).loadConfig(path);
  const { reader, logs } = await openSource(config, filter, "counts");
  const report = reportOf(reader, by, filter, logs !== undefined);
  if (json) return write(`${toJson({ ...report.json, logs: logs && logsJson(logs) }, 2)}\n`);
  if (csv) {
    if (logs) remark(...readingLines(logs));
    const lost = failedReplyStats(reader, filter).reduce((sum, { count }) => sum + count, 0);
    if (lost > 0) remark(`CSV leaves out ${failedReplyCount(lost)}; the table and --json have them.`);
    return write(report.csv());
  }
  const table = report.table();
  if (table === undefined) say(...whyEmpty(reader, by, logs !== undefined).flatMap(wrapped));
  else await write(table);
  sayBelow(...report.notes);
  if (!logs) return;
  const { counts, runsEnded } = logs.findings;
  sayBelow(readingLines(logs), ...(counts.calls + runsEnded.size > 0 ? savingLines(logs.findings) : []));
}
