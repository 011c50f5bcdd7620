import { setOwn } from "../../json/values.js";
import type { Counts, Filter, GroupStats, PairStats, RuleStats, ServerShare } from "../types.js";
import { allOf, hourRange, type StoreConnection, seriesConditions } from "./connection.js";
import { ALL_TIME, HOUR, hourOf } from "./database.js";
import { COUNT_NAMES, type ReasonCounts, type Series, zeroCounts } from "./tally.js";
import { anyDiffer, isRising, type Sample } from "./trend.js";

const RECENT_HOURS = 24;
const PAST_HOURS = 28 * 24;
const SUMS = COUNT_NAMES.map((name) => `sum(${name}) AS ${name}`).join(", ");

export function malformed(counts: Counts): number {
  return counts.repaired + counts.rejected + counts.tolerated;
}

export function addCounts(total: Counts, more: Counts): Counts {
  for (const name of COUNT_NAMES) total[name] += more[name];
  return total;
}

/** The rows to add up for the filter's time span. */
function summedHours(filter: Filter): { first: number; end: number } {
  return (filter.since ?? filter.until) === undefined ? { first: ALL_TIME, end: ALL_TIME + 1 } : hourRange(filter);
}

/** Series are chosen first, so that each reads one range of the primary key and grouping needs no sort. */
function select<Row>(
  reader: StoreConnection,
  columns: string,
  table: string,
  groups: string,
  filter: Filter,
  hours = hourRange(filter),
): Row[] {
  const { sql, parameters } = allOf(...seriesConditions(filter));
  const where = `series IN (SELECT id FROM series WHERE ${sql}) AND hour >= ? AND hour < ?`;
  return reader.rows(`SELECT ${columns} FROM ${table} WHERE ${where} GROUP BY ${groups}`, [
    ...parameters,
    hours.first,
    hours.end,
  ]);
}

function reasonsBySeries(reader: StoreConnection, filter: Filter): (ReasonCounts & { series: number })[] {
  const columns = "series, kind, name, sum(calls) AS calls, sum(succeeded) AS succeeded, sum(failed) AS failed";
  // Joining on the names first lets SQLite read only the wanted hours of each.
  const names = `SELECT series, kind, name FROM reasons INDEXED BY reasonNames WHERE hour = ${ALL_TIME}`;
  return select(
    reader,
    columns,
    `(${names}) CROSS JOIN reasons USING (series, kind, name)`,
    "series, kind, name",
    filter,
    summedHours(filter),
  );
}

function byCount(counts: Record<string, number>): Record<string, number> {
  // A cause is taken back when the tool's answer shows another.
  const given = Object.entries(counts).filter(([, count]) => count > 0);
  return Object.fromEntries(given.sort(([a, m], [b, n]) => n - m || a.localeCompare(b)));
}

export function blankStats(): GroupStats {
  return {
    ...zeroCounts(),
    malformedRate: 0,
    corrections: 0,
    rules: {},
    problems: {},
    causes: {},
    servers: [],
    clients: [],
    rising: false,
  };
}

/** The groups whose malformed rate has risen. Each is compared with its own past, whatever the filter's `since`. */
function risingGroups<Group>(reader: StoreConnection, filter: Filter, groupOf: (series: number) => Group): Group[] {
  const end = Math.min(hourRange(filter).end, hourOf(Date.now()) + 1);
  const samples = (hours: { first: number; end: number }): Map<Group, Sample> => {
    const byGroup = new Map<Group, Sample>();
    const columns = "series, sum(calls - unchecked) AS calls, sum(repaired + rejected + tolerated) AS hits";
    for (const row of select<Sample & { series: number }>(reader, columns, "counts", "series", filter, hours)) {
      const total = byGroup.get(groupOf(row.series)) ?? { calls: 0, hits: 0 };
      byGroup.set(groupOf(row.series), {
        calls: total.calls + row.calls,
        hits: total.hits + row.hits,
      });
    }
    return byGroup;
  };
  const past = samples({ first: end - RECENT_HOURS - PAST_HOURS, end: end - RECENT_HOURS });
  return [...samples({ first: end - RECENT_HOURS, end })]
    .filter(([group, recent]) => isRising(recent, past.get(group) ?? { calls: 0, hits: 0 }))
    .map(([group]) => group);
}

function withShare(shares: ServerShare[], server: string, { calls, slips, failed }: Counts): ServerShare[] {
  const share = shares.find((other) => other.server === server);
  if (!share) return [...shares, { server, calls, slips, failed }];
  Object.assign(share, { calls: share.calls + calls, slips: share.slips + slips, failed: share.failed + failed });
  return shares;
}

function serversDiffer(shares: readonly ServerShare[]): boolean {
  return (["slips", "failed"] as const).some((name) =>
    anyDiffer(shares.map((share) => ({ calls: share.calls, hits: share[name] }))),
  );
}

/** Counts grouped by some of a series' names, worst first: most slips, then most failed calls. */
export function groupStats<Key extends keyof Series>(
  reader: StoreConnection,
  keys: Key[],
  filter: Filter,
): (Pick<Series, Key> & GroupStats)[] {
  type Group = Pick<Series, Key> & GroupStats;
  const counted = select<Counts & { series: number }>(
    reader,
    `series, ${SUMS}`,
    "counts",
    "series",
    filter,
    summedHours(filter),
  );
  const groups = new Map<string, Group>();
  const members = new Map<number, { series: Series; group: Group }>();
  for (const series of reader.rows<Series & { id: number }>("SELECT * FROM series")) {
    const names = Object.fromEntries(keys.map((key) => [key, series[key]])) as Pick<Series, Key>;
    const group = groups.get(JSON.stringify(names)) ?? { ...names, ...blankStats() };
    groups.set(JSON.stringify(names), group);
    members.set(series.id, { series, group });
  }
  // Another process may add a series between two of these queries; it is left for the next report.
  const groupOf = (id: number): GroupStats => members.get(id)?.group ?? blankStats();

  const sharesByGroup = new Map<Group, ServerShare[]>();
  for (const row of counted) {
    const { series, group } = members.get(row.series) as { series: Series; group: Group };
    addCounts(group, row);
    sharesByGroup.set(group, withShare(sharesByGroup.get(group) ?? [], series.server, row));
    if (!group.clients.includes(series.client)) group.clients.push(series.client);
  }
  for (const [group, shares] of sharesByGroup) {
    group.servers = shares.map(({ server }) => server);
    if ("model" in group && serversDiffer(shares)) group.byServer = shares;
  }
  for (const { series, kind, name, calls } of reasonsBySeries(reader, filter)) {
    const counts = groupOf(series)[`${kind}s`];
    setOwn(counts, name, (Object.hasOwn(counts, name) ? (counts[name] as number) : 0) + calls);
  }
  const corrected = `(SELECT series, time / ${HOUR} AS hour FROM calls WHERE correction IS NOT NULL)`;
  for (const row of select<{ series: number; count: number }>(
    reader,
    "series, count(*) AS count",
    corrected,
    "series",
    filter,
  )) {
    groupOf(row.series).corrections += row.count;
  }
  for (const group of risingGroups(reader, filter, groupOf)) group.rising = true;

  return [...groups.values()]
    .filter((group) => group.calls > 0)
    .map((group) => ({
      ...group,
      malformedRate: malformed(group) / Math.max(1, group.calls - group.unchecked),
      rules: byCount(group.rules),
      problems: byCount(group.problems),
      causes: byCount(group.causes),
    }))
    .sort((a, b) => b.slips - a.slips || b.failed - a.failed || b.malformedRate - a.malformedRate || b.calls - a.calls);
}

export function pairStats(reader: StoreConnection, filter: Filter): PairStats[] {
  return groupStats(reader, ["model", "tool"], filter);
}

export function ruleStats(reader: StoreConnection, filter: Filter): RuleStats[] {
  const rules = new Map<string, RuleStats>();
  for (const { kind, name, ...counts } of reasonsBySeries(reader, filter)) {
    if (kind !== "rule") continue;
    const total = rules.get(name) ?? { rule: name, calls: 0, succeeded: 0, failed: 0 };
    rules.set(name, total);
    for (const count of ["calls", "succeeded", "failed"] as const) total[count] += counts[count];
  }
  return [...rules.values()].sort((a, b) => b.calls - a.calls || a.rule.localeCompare(b.rule));
}

/** Counts for each hour that has any, oldest first. */
export function hourlyCounts(reader: StoreConnection, filter: Filter): (Counts & { hour: number })[] {
  return select(reader, `hour, ${SUMS}`, "counts", "hour ORDER BY hour", filter);
}

/** The names in the store. With a filter, those that have calls under its other conditions. */
export function seriesNames(reader: StoreConnection, key: keyof Series, filter: Filter = {}): string[] {
  const { sql, parameters } = allOf(...seriesConditions({ ...filter, [key]: undefined, [`${key}s`]: undefined }));
  const { first, end } = summedHours(filter);
  const hasCalls = "EXISTS (SELECT 1 FROM counts WHERE counts.series = series.id AND hour >= ? AND hour < ?)";
  return reader
    .rows<{ name: string }>(`SELECT DISTINCT ${key} AS name FROM series WHERE ${sql} AND ${hasCalls} ORDER BY name`, [
      ...parameters,
      first,
      end,
    ])
    .map(({ name }) => name);
}
