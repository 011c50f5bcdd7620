import { existsSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import type Libsql from "libsql";

/** Rows are fetched in pages, since one session can hold more than should be in memory. */
export const PAGE_SIZE = 50;

/** Opens an agent's SQLite file, and leaves it and its folder as they are. */
export function openToRead(path: string): Libsql.Database {
  const Sqlite = createRequire(import.meta.url)("libsql") as typeof Libsql;
  const file = realpathSync(path);
  // Even a reader makes SQLite create its side files. While the agent runs they are there, and hold the newest rows.
  const database = new Sqlite(`${pathToFileURL(file).href}?${existsSync(`${file}-wal`) ? "mode=ro" : "immutable=1"}`);
  database.exec("PRAGMA busy_timeout = 3000");
  return database;
}
