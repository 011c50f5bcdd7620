import type { ToolSpec } from "../../mender/types.js";
import type { CallFilter, Outcome, StoredCall } from "../types.js";
import { allOf, type Parameter, type StoreConnection, seriesConditions, unexpired } from "./connection.js";
import type { Series } from "./tally.js";
import type { CallDetails } from "./unwritten-call.js";

const PAGE_SIZE = 200;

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

export interface CallQuery extends CallFilter {
  /** The code of a problem that the call had. */
  problem?: string | undefined;
  /** Only calls with a lower id. */
  before?: number | undefined;
}

function* queryCalls(
  reader: StoreConnection,
  conditions: [string, Parameter | undefined][],
  newestFirst: boolean,
): Generator<CallWithTool> {
  const tools = new Map<number | null, ToolSpec | undefined>();
  for (let after: number | undefined, isLastPage = false; !isLastPage; ) {
    const { sql, parameters } = allOf(...conditions, unexpired(), [
      newestFirst ? "calls.id < ?" : "calls.id > ?",
      after,
    ]);
    const rows = reader.rows<CallRow>(
      `SELECT calls.id, time, model, server, client, tool, outcome, schema, correction, details
       FROM calls JOIN series ON series.id = calls.series WHERE ${sql}
       ORDER BY calls.id ${newestFirst ? "DESC" : "ASC"} LIMIT ${PAGE_SIZE}`,
      parameters,
    );
    for (const { schema, correction, details, ...columns } of rows) {
      if (!tools.has(schema)) tools.set(schema, toolsWhere(reader, "id = ?", [schema])[0]);
      yield {
        call: { ...columns, ...(JSON.parse(details) as CallDetails), correction: JSON.parse(correction ?? "null") },
        tool: tools.get(schema),
      };
    }
    after = rows.at(-1)?.id;
    isLastPage = rows.length < PAGE_SIZE;
  }
}

function toolsWhere(reader: StoreConnection, sql: string, parameters: Parameter[]): ToolSpec[] {
  return reader
    .rows<{ definition: string }>(`SELECT definition FROM schemas WHERE ${sql}`, parameters)
    .map(({ definition }) => JSON.parse(definition));
}

/** Stored calls, a page at a time: oldest first, or newest first up to the filter's `limit`. */
export function* storedCalls(reader: StoreConnection, filter: CallQuery): Generator<CallWithTool> {
  const { since, until, outcome, rule, problem, before, limit } = filter;
  const conditions: [string, Parameter | undefined][] = [
    ...seriesConditions(filter),
    ["time >= ?", since === undefined ? undefined : Number(since)],
    ["time < ?", until === undefined ? undefined : Number(until)],
    ["outcome = ?", outcome],
    ["EXISTS (SELECT 1 FROM json_each(details, '$.repairs') WHERE value ->> 'rule' = ?)", rule],
    ["EXISTS (SELECT 1 FROM json_each(details, '$.problems') WHERE value ->> 'code' = ?)", problem],
    ["calls.id < ?", before],
  ];
  let left = limit ?? Infinity;
  for (const found of queryCalls(reader, conditions, limit !== undefined)) {
    if (left-- <= 0) return;
    yield found;
  }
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
