import type Libsql from "libsql";
import { type JsonObject, tryParseJson } from "../../json/values.js";
import { openToRead, PAGE_SIZE } from "../open-database.js";
import type { DatabaseRecord, LogDatabase } from "../types.js";

/** Before a content that is a list of parts. */
const JSON_MARK = "\0json:";
/** The rows of one batch are stamped a microsecond apart, which no two writes are. In seconds. */
const BATCH_GAP = 5e-6;

interface Row {
  id: number;
  role: string;
  timestamp: number;
  tool_call_id: string | null;
  tool_calls: string | null;
  /** As bytes, since SQLite's text ends at the first NUL. */
  bytes: ArrayBuffer | null;
  compacted?: number;
  /** The time to the next row. */
  gap: number | null;
}

function* rowsIn(query: Libsql.Statement, session: unknown): Generator<Row> {
  for (let after: number | undefined = -1; after !== undefined; ) {
    const rows = query.all([session, after]) as Row[];
    yield* rows;
    after = rows.length === PAGE_SIZE ? rows.at(-1)?.id : undefined;
  }
}

const isBatchGap = (gap: number | null | undefined): boolean => Boolean(gap) && Math.abs(gap as number) < BATCH_GAP;

/** To compact a session, Hermes marks its rows and adds a batch of shortened copies, with old or new times. */
function* withoutCopies(rows: Iterable<Row>): Generator<Row> {
  const keys = new Set<string>();
  let previous: Row | undefined;
  let isCopy = false;
  for (const row of rows) {
    const key = `${row.role} ${row.timestamp} ${row.tool_call_id}`;
    const followsInBatch = isBatchGap(previous?.gap);
    const beginsCopies: boolean = !followsInBatch && isBatchGap(row.gap) && Boolean(previous?.compacted);
    isCopy = keys.has(key) || beginsCopies || (isCopy && followsInBatch);
    if (row.compacted) keys.add(key);
    if (!isCopy) yield row;
    previous = row;
  }
}

function toRecord(session: JsonObject, { bytes, tool_calls: callText, ...row }: Row): DatabaseRecord {
  const text = Buffer.from(bytes ?? new ArrayBuffer(0)).toString();
  const content = text.startsWith(JSON_MARK) ? tryParseJson(text.slice(JSON_MARK.length)) : text;
  const calls = callText ? tryParseJson(callText) : [];
  const isReadable = content !== undefined && calls !== undefined;
  return {
    id: String(row.id),
    record: isReadable ? { ...session, messages: [{ ...row, content, tool_calls: calls }] } : undefined,
    size: text.length + (callText?.length ?? 0),
  };
}

/** The messages, with the session that was used last at the end. Each has the form of an export with one message. */
function* recordsIn(database: Libsql.Database): Generator<DatabaseRecord> {
  try {
    const sessions = database.prepare(`SELECT id, source, model, started_at FROM sessions
      ORDER BY (SELECT max(id) FROM messages WHERE session_id = sessions.id)`);
    const page = database.prepare(`SELECT *, CAST(content AS BLOB) AS bytes,
        (SELECT timestamp FROM messages AS next WHERE next.id = messages.id + 1) - timestamp AS gap
      FROM messages WHERE session_id = ? AND id > ? ORDER BY id LIMIT ${PAGE_SIZE}`);
    for (const session of sessions.all() as JsonObject[])
      for (const row of withoutCopies(rowsIn(page, session.id))) yield toRecord(session, row);
  } finally {
    database.close();
  }
}

export const database: LogDatabase = {
  names: /(?:^|[\\/])state\.db$/,
  open(path) {
    const file = openToRead(path);
    const has = (table: string, column: string): boolean =>
      file.prepare("SELECT name FROM pragma_table_info(?) WHERE name = ?").all([table, column]).length > 0;
    if (has("sessions", "started_at") && has("messages", "tool_calls")) return recordsIn(file);
    file.close();
    return undefined;
  },
};
