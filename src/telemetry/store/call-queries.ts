import type { ToolSpec } from "../../mender/types.js";
import type { CallFilter, Filter, Outcome, StoredCall } from "../types.js";
import { allOf, type Parameter, type Scope, type StoreConnection, seriesConditions, unexpired } from "./connection.js";
import { type Series, UNKNOWN } from "./tally.js";
import type { CallDetails } from "./unwritten-call.js";

const PAGE_SIZE = 200;
const LATEST_CALLS = 20;

interface CallRow extends Series {
  id: number;
  time: number;
  outcome: Outcome;
  schema: number | null;
  correction: string | null;
  details: string;
}

export interface CallWithTool {
  call: StoredCall;
  /** The same object for every call of one query that shares the schema. */
  tool: ToolSpec | undefined;
}

export interface CallQuery extends CallFilter, Scope {
  /** The code of a problem that the call had. */
  problem?: string | undefined;
  /** Why the call failed. */
  cause?: string | undefined;
  /** Only calls that are older than the one with this id. */
  before?: number | undefined;
}

function* queryCalls(
  reader: StoreConnection,
  conditions: [string, Parameter | undefined][],
  newestFirst: boolean,
): Generator<CallWithTool> {
  const tools = new Map<number | null, ToolSpec | undefined>();
  const [beyond, direction] = newestFirst ? ["<", "DESC"] : [">", "ASC"];
  const { sql, parameters } = allOf(...conditions, unexpired());
  for (let last: CallRow | undefined, isLastPage = false; !isLastPage; ) {
    // Calls from logs are not stored in the order of their times.
    const rest = last ? `AND (time, calls.id) ${beyond} (?, ?)` : "";
    const rows: CallRow[] = reader.rows(
      `SELECT calls.id, time, model, server, client, tool, outcome, schema, correction, details
       FROM calls CROSS JOIN series ON series.id = calls.series WHERE ${sql} ${rest}
       ORDER BY time ${direction}, calls.id ${direction} LIMIT ${PAGE_SIZE}`,
      last ? [...parameters, last.time, last.id] : parameters,
    );
    for (const { schema, correction, details, ...columns } of rows) {
      if (!tools.has(schema)) tools.set(schema, toolsWhere(reader, "id = ?", [schema])[0]);
      yield {
        call: { ...columns, ...(JSON.parse(details) as CallDetails), correction: JSON.parse(correction ?? "null") },
        tool: tools.get(schema),
      };
    }
    last = rows.at(-1);
    isLastPage = rows.length < PAGE_SIZE;
  }
}

function toolsWhere(reader: StoreConnection, sql: string, parameters: Parameter[]): ToolSpec[] {
  return reader
    .rows<{ definition: string }>(`SELECT definition FROM schemas WHERE ${sql}`, parameters)
    .map(({ definition }) => JSON.parse(definition));
}

function spanConditions(filter: Filter): [string, Parameter | undefined][] {
  const { since, until } = filter;
  return [
    ...seriesConditions(filter),
    ["time >= ?", since === undefined ? undefined : Number(since)],
    ["time < ?", until === undefined ? undefined : Number(until)],
  ];
}

/** Stored calls, a page at a time: oldest first, or newest first up to the filter's `limit`. */
export function* storedCalls(reader: StoreConnection, filter: CallQuery): Generator<CallWithTool> {
  const { outcome, rule, problem, cause, before, limit } = filter;
  const conditions: [string, Parameter | undefined][] = [
    ...spanConditions(filter),
    ["outcome = ?", outcome],
    ["EXISTS (SELECT 1 FROM json_each(details, '$.repairs') WHERE value ->> 'rule' = ?)", rule],
    ["EXISTS (SELECT 1 FROM json_each(details, '$.problems') WHERE value ->> 'code' = ?)", problem],
    [`coalesce(details ->> 'cause', iif(details ->> 'status' = 'failed', '${UNKNOWN}', NULL)) = ?`, cause],
    ["(time, calls.id) < (SELECT time, id FROM calls AS last WHERE last.id = ?)", before],
  ];
  let left = limit ?? Infinity;
  for (const found of queryCalls(reader, conditions, limit !== undefined)) {
    if (left-- <= 0) return;
    yield found;
  }
}

/** Changes when one of these calls is stored or deleted, or one of the latest gains an answer, a retry or a correction. */
export function storedRevision(reader: StoreConnection, filter: Filter): string {
  const { sql, parameters } = allOf(...seriesConditions(filter));
  const calls = `FROM calls WHERE series IN (SELECT id FROM series WHERE ${sql})`;
  return JSON.stringify([
    reader.rows(`SELECT count(*), group_concat(correction) ${calls}`, parameters),
    reader.rows(`SELECT id, length(details) ${calls} ORDER BY id DESC LIMIT ${LATEST_CALLS}`, parameters),
  ]);
}

/** How many malformed calls are stored, and when the oldest was made. */
export function storedMalformed(reader: StoreConnection, filter: Filter): { count: number; since: number | null } {
  const { sql, parameters } = allOf(...spanConditions(filter), unexpired());
  const [row] = reader.rows<{ count: number; since: number | null }>(
    `SELECT count(*) AS count, min(time) AS since FROM calls JOIN series ON series.id = calls.series
     WHERE outcome NOT IN ('valid', 'unchecked') AND ${sql}`,
    parameters,
  );
  return row ?? { count: 0, since: null };
}

export function storedCall(reader: StoreConnection, id: number): CallWithTool | undefined {
  return [...queryCalls(reader, [["calls.id = ?", id]], false)][0];
}

/** The latest stored definition of each server's tools. */
export function storedTools(reader: StoreConnection): { server: string; client: string; tool: ToolSpec }[] {
  return reader
    .rows<{ server: string; client: string; definition: string }>(
      `SELECT server, client, definition, max(calls.id) FROM calls
       JOIN series ON series.id = calls.series JOIN schemas ON schemas.id = calls.schema GROUP BY server, tool`,
    )
    .map(({ definition, server, client }) => ({ server, client, tool: JSON.parse(definition) }));
}

/** `args` must already be redacted; undefined removes the correction. */
export function saveCorrection(reader: StoreConnection, id: number, args: unknown, redacted: boolean): void {
  const details = redacted ? "json_set(details, '$.redacted', json('true'))" : "details";
  reader.rows(`UPDATE calls SET correction = ?, details = ${details} WHERE id = ? RETURNING id`, [
    JSON.stringify(args) ?? null,
    id,
  ]);
}
