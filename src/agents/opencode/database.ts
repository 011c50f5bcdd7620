import type Libsql from "libsql";
import { asObject, tryParseJson } from "../../json/values.js";
import { openToRead, PAGE_SIZE } from "../open-database.js";
import type { DatabaseRecord, LogDatabase } from "../types.js";

interface Row {
  id: string;
  data: string;
  position: number;
  type?: string;
}

function* messagesIn(query: Libsql.Statement, session: string): Generator<Row> {
  for (let after: [number, string] | undefined = [-1, ""]; after; ) {
    const rows = query.all([session, ...after]) as Row[];
    yield* rows;
    const last = rows.length === PAGE_SIZE ? rows.at(-1) : undefined;
    after = last && [last.position, last.id];
  }
}

/** The messages in opencode's SQLite file, oldest session first. Each has the form of an export with one message. */
function* recordsIn(database: Libsql.Database, has: (table: string) => boolean): Generator<DatabaseRecord> {
  try {
    const pages = (table: string, order: string): Libsql.Statement | undefined =>
      has(table)
        ? database.prepare(`SELECT *, ${order} AS position FROM ${table}
            WHERE session_id = ? AND (${order}, id) > (?, ?) ORDER BY ${order}, id LIMIT ${PAGE_SIZE}`)
        : undefined;
    const [version1, version2] = [pages("message", "time_created"), pages("session_message", "seq")];
    const parts = version1 && database.prepare("SELECT data FROM part WHERE message_id = ? ORDER BY id");
    const sessions = database.prepare("SELECT id, parent_id AS parentID FROM session ORDER BY time_updated, id").all();
    for (const info of sessions as { id: string }[]) {
      // Some releases write a session in both forms.
      const query = version1?.all([info.id, -1, ""]).length ? version1 : version2;
      for (const { id, type, data } of query ? messagesIn(query, info.id) : []) {
        const partRows = query === version1 ? (parts?.all([id]) as Row[]) : [];
        const texts = [data, ...partRows.map((row) => row.data)];
        const values = texts.map(tryParseJson);
        const [fields, ...rest] = values;
        const message =
          query === version1 ? { info: { ...asObject(fields), id }, parts: rest } : { ...asObject(fields), id, type };
        if (values.includes(undefined)) yield { id, record: undefined, size: 0 };
        yield { id, record: { info, messages: [message] }, size: texts.reduce((sum, text) => sum + text.length, 0) };
      }
    }
  } finally {
    database.close();
  }
}

export const database: LogDatabase = {
  names: /^opencode.*\.db$/i,
  open(path) {
    const file = openToRead(path);
    const tables = file.prepare("SELECT name FROM sqlite_master").all() as { name: string }[];
    const has = (table: string): boolean => tables.some(({ name }) => name === table);
    if (has("session") && (has("part") || has("session_message"))) return recordsIn(file, has);
    file.close();
    return undefined;
  },
};
