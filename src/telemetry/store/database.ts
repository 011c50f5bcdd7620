import { closeSync, existsSync, mkdirSync, openSync, rmSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import envPaths from "env-paths";
import type Libsql from "libsql";
import type { Warn } from "../../mender/warnings.js";
import { errorText } from "../../text/display.js";
import { MIGRATIONS } from "./migrations.js";

export type Database = Libsql.Database;

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

export const hourOf = (time: number): number => Math.max(0, Math.floor(time / HOUR));

/** In `counts` and `reasons`, the rows of this hour hold the sums of all others, so that a plain report reads no more. */
export const ALL_TIME = -1;

export function storeFile(home?: string): string {
  return join(resolve(home || process.env.TOOLMEND_HOME || envPaths("toolmend", { suffix: "" }).data), "toolmend.db");
}

/**
 * Tells a file from one that later takes its name, as when a user deletes the store to start afresh and another process
 * creates it again. Undefined when there is no such file.
 */
export function fileIdentity(file: string): string | undefined {
  const stats = statSync(file, { bigint: true, throwIfNoEntry: false });
  return stats && `${stats.dev}:${stats.ino}`;
}

export function isBusy(error: unknown): boolean {
  return error instanceof Error && /database (?:table )?is locked|locking protocol/.test(error.message);
}

export function warnOfFailedWrite(warn: Warn, file: string, error: unknown): void {
  warn(`cannot write to ${file}: ${errorText(error)}. Calls are not affected.`, "store");
}

function createPrivately(file: string): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  // A deleted store's log and its index may still be open in other processes, and a new store must not share them.
  if (existsSync(`${file}-shm`) && !existsSync(file))
    for (const suffix of ["-shm", "-wal"]) rmSync(file + suffix, { force: true });
  try {
    // Only ever a new file: closing a descriptor of an open database would drop this process's locks on it.
    closeSync(openSync(file, "wx", 0o600));
  } catch (error) {
    if (!existsSync(file)) throw error;
  }
}

export function transaction<Result>(database: Database, work: () => Result): Result {
  database.exec("BEGIN IMMEDIATE");
  try {
    const result = work();
    database.exec("COMMIT");
    return result;
  } catch (error) {
    if (database.inTransaction) database.exec("ROLLBACK");
    throw error;
  }
}

/** Throws for a store that a later release wrote: we must not write to what we do not understand. */
export function formatVersion(database: Database): number {
  const { user_version: version } = database.prepare("PRAGMA user_version").get() as { user_version: number };
  if (version > MIGRATIONS.length) throw new Error(`it has format ${version}, from a newer toolmend; upgrade toolmend`);
  return version;
}

/** Opens the store, creating or migrating it as needed. Waits up to `busyTimeout` ms for another process's lock. */
export function openDatabase(file: string, busyTimeout: number): Database {
  createPrivately(file);
  // Loaded on first use: a native module that fails to load must cost one warning, not the import of toolmend.
  const Sqlite = createRequire(import.meta.url)("libsql") as typeof Libsql;
  const database = new Sqlite(file);
  try {
    database.exec(`PRAGMA busy_timeout = ${busyTimeout}; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON`);
    if (formatVersion(database) < MIGRATIONS.length) {
      database.exec("PRAGMA journal_mode = WAL");
      transaction(database, () => {
        // Read again under the lock: another process may have migrated meanwhile.
        for (const migration of MIGRATIONS.slice(formatVersion(database))) database.exec(migration);
        database.exec(`PRAGMA user_version = ${MIGRATIONS.length}`);
      });
    }
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}
