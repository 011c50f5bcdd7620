import { errorText } from "../../text/display.js";
import type { Filter } from "../types.js";
import { type Database, fileIdentity, HOUR, hourOf, openDatabase } from "./database.js";

const BUSY_TIMEOUT = 3000;

export type Parameter = string | number | null;

/** Queries a store. One that does not exist reads as empty, and is not created. */
export class StoreConnection {
  #database: Database | undefined;
  #identity: string | undefined;

  constructor(readonly file: string) {}

  rows<Row>(sql: string, parameters: Parameter[] = []): Row[] {
    try {
      const identity = fileIdentity(this.file);
      if (identity !== this.#identity) this.close();
      this.#identity = identity;
      if (identity === undefined) return [];
      this.#database ??= openDatabase(this.file, BUSY_TIMEOUT);
      return this.#database.prepare(sql).all(parameters) as Row[];
    } catch (error) {
      throw new Error(`cannot use the store ${this.file}: ${errorText(error)}`);
    }
  }

  /** Changes when another connection has written to the store, or another file has taken its place. */
  revision(): string {
    return JSON.stringify([this.rows("PRAGMA data_version"), this.#identity]);
  }

  close(): void {
    this.#database?.close();
    this.#database = undefined;
  }
}

export interface Condition {
  sql: string;
  parameters: Parameter[];
}

export function allOf(...conditions: [sql: string, parameter: Parameter | undefined][]): Condition {
  const given = conditions.filter((condition): condition is [string, Parameter] => condition[1] !== undefined);
  return { sql: given.map(([sql]) => sql).join(" AND ") || "1", parameters: given.map(([, parameter]) => parameter) };
}

/** A filter that may let several models through. */
export interface Scope extends Filter {
  models?: string[] | undefined;
}

/** Conditions on a table with the columns `model` and `server`. */
function modelConditions({ model, models, server }: Scope): [string, Parameter | undefined][] {
  return [
    ["model = ?", model],
    ["model IN (SELECT value FROM json_each(?))", models && JSON.stringify(models)],
    ["server = ?", server],
  ];
}

/** Conditions on the table `series`. */
export function seriesConditions(filter: Scope): [string, Parameter | undefined][] {
  return [...modelConditions(filter), ["series.tool = ?", filter.tool]];
}

/** The condition on a table that is kept by model, server and hour. */
export function modelHours(filter: Scope): Condition {
  const { first, end } = hourRange(filter);
  return allOf(...modelConditions(filter), ["hour >= ?", first], ["hour < ?", end]);
}

/** A condition on the table `calls`. An expired call stays there until the next write, and must not be shown. */
export function unexpired(): [string, Parameter] {
  return ["(expires IS NULL OR expires > ? OR correction IS NOT NULL)", Date.now()];
}

/** The filter's time span, widened to whole hours. */
export function hourRange({ since, until }: Filter): { first: number; end: number } {
  return {
    first: hourOf(Number(since ?? 0)),
    end: until === undefined ? Number.MAX_SAFE_INTEGER : Math.ceil(Number(until) / HOUR),
  };
}
