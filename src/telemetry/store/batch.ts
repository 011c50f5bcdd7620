import { createHash } from "node:crypto";
import { canonicalJson } from "../../json/values.js";
import type { ToolSpec } from "../../mender/types.js";
import { ALL_TIME, DAY, type Database, formatVersion, openDatabase, transaction } from "./database.js";
import { PROMPT_SUMS, type PromptTally } from "./prompt-tally.js";
import { COUNT_NAMES, REPLY_SUMS, type ReplyTally, type Series, type Tally } from "./tally.js";
import type { UnwrittenCall } from "./unwritten-call.js";

export const MAX_STORED_CALLS = 20_000;

const sums = (names: readonly string[]): string =>
  names.map((name) => `${name} = ${name} + excluded.${name}`).join(", ");

const SQL = {
  series: `INSERT INTO series (model, server, tool, client) VALUES (?, ?, ?, ?)
    ON CONFLICT DO UPDATE SET model = model RETURNING id`,
  schema: "INSERT INTO schemas (hash, definition) VALUES (?, ?) ON CONFLICT DO UPDATE SET hash = hash RETURNING id",
  counts: `INSERT INTO counts (series, hour, ${COUNT_NAMES.join(", ")}) VALUES (?, ?${", ?".repeat(COUNT_NAMES.length)})
    ON CONFLICT DO UPDATE SET ${sums(COUNT_NAMES)}`,
  reason: `INSERT INTO reasons (series, kind, name, hour, calls, succeeded, failed) VALUES (?, ?, ?, ?, ?, ?, ?)
    ON CONFLICT DO UPDATE SET ${sums(["calls", "succeeded", "failed"])}`,
  prompts: `INSERT INTO prompts (model, server, hour, band, peak, "window", ${PROMPT_SUMS.join(", ")})
    VALUES (?, ?, ?, ?, ?, ?${", ?".repeat(PROMPT_SUMS.length)})
    ON CONFLICT DO UPDATE SET peak = max(peak, excluded.peak), "window" = max("window", excluded."window"), ${sums(PROMPT_SUMS)}`,
  reply: `INSERT INTO failedReplies (model, server, cause, hour, ${REPLY_SUMS.join(", ")})
    VALUES (?, ?, ?, ?${", ?".repeat(REPLY_SUMS.length)}) ON CONFLICT DO UPDATE SET ${sums(REPLY_SUMS)}`,
  insertCall: "INSERT INTO calls (series, time, outcome, schema, details, expires) VALUES (?, ?, ?, ?, ?, ?)",
  updateCall: "UPDATE calls SET details = ? WHERE id = ? AND time = ?",
  dropExpiredCalls: "DELETE FROM calls WHERE expires <= ? AND correction IS NULL",
  dropOldCalls: "DELETE FROM calls WHERE expires IS NULL AND time < ? AND correction IS NULL",
  dropSurplusCalls: `DELETE FROM calls WHERE id <= (SELECT max(id) FROM calls) - ${MAX_STORED_CALLS} AND correction IS NULL`,
};

export interface Batch {
  tallies: Iterable<Tally>;
  prompts: Iterable<PromptTally>;
  replies: Iterable<ReplyTally>;
  /** Already prepared: redaction must not hold the lock. */
  calls: Iterable<UnwrittenCall>;
  /** Set when the batch holds calls. Calls of format 1 have no expiry of their own, and are deleted at this age. */
  retentionDays: number | undefined;
}

/** A connection that writes each batch whole or not at all, and never waits for a lock. */
export class BatchWriter {
  readonly #database: Database;
  readonly #statements: Record<keyof typeof SQL, ReturnType<Database["prepare"]>>;

  constructor(file: string) {
    const database = openDatabase(file, 0);
    this.#database = database;
    this.#statements = Object.fromEntries(
      Object.entries(SQL).map(([name, sql]) => [name, database.prepare(sql)]),
    ) as never;
  }

  write({ tallies, prompts, replies, calls, retentionDays }: Batch): void {
    const statements = this.#statements;
    const rowIds = new Map<UnwrittenCall, number>();
    transaction(this.#database, () => {
      formatVersion(this.#database);
      const ids = new Map<unknown, number>();
      const idOf = (key: unknown, upsert: () => unknown[]): number => {
        if (!ids.has(key)) ids.set(key, (upsert()[0] as { id: number }).id);
        return ids.get(key) as number;
      };
      const seriesId = ({ model, server, tool, client }: Series): number =>
        idOf(JSON.stringify([model, server, tool, client]), () => statements.series.all([model, server, tool, client]));
      const schemaId = (tool: ToolSpec): number =>
        idOf(tool, () =>
          statements.schema.all([createHash("sha256").update(canonicalJson(tool)).digest("hex"), JSON.stringify(tool)]),
        );

      for (const { series, hour, counts, reasons } of tallies) {
        const id = seriesId(series);
        for (const bucket of [hour, ALL_TIME]) {
          statements.counts.run([id, bucket, ...COUNT_NAMES.map((name) => counts[name])]);
          for (const { kind, name, calls: count, succeeded, failed } of reasons.values())
            statements.reason.run([id, kind, name, bucket, count, succeeded, failed]);
        }
      }
      for (const tally of prompts) {
        const { model, server, hour, band, peak, window } = tally;
        statements.prompts.run([model, server, hour, band, peak, window, ...PROMPT_SUMS.map((name) => tally[name])]);
      }
      for (const tally of replies) {
        const { model, server, cause, hour } = tally;
        statements.reply.run([model, server, cause, hour, ...REPLY_SUMS.map((name) => tally[name])]);
      }
      for (const call of calls) {
        const details = call.prepared as string;
        if (call.rowId === undefined) {
          const row = [seriesId(call.series), call.time, call.outcome, call.tool ? schemaId(call.tool) : null, details];
          rowIds.set(call, Number(statements.insertCall.run([...row, call.expires]).lastInsertRowid));
        } else {
          statements.updateCall.run([details, call.rowId, call.time]);
        }
      }
      statements.dropExpiredCalls.run([Date.now()]);
      if (retentionDays !== undefined) {
        statements.dropOldCalls.run([Date.now() - retentionDays * DAY]);
        statements.dropSurplusCalls.run([]);
      }
    });
    for (const [call, rowId] of rowIds) call.rowId = rowId;
  }

  close(): void {
    this.#database.close();
  }
}
