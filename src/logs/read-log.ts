import { AGENTS } from "../agents/index.js";
import type { DatabaseRecord } from "../agents/types.js";
import { DIALECTS } from "../dialects/index.js";
import { asString, isObject, type JsonObject, tryParseJson } from "../json/values.js";
import { errorText } from "../text/display.js";
import { ClaudeDesktopReader } from "./readers/claude-desktop.js";
import { readClineLog } from "./readers/cline.js";
import { readFixture } from "./readers/fixture.js";
import { readHeldHistories } from "./readers/held-histories.js";
import { readMcp } from "./readers/mcp.js";
import { readModelApi } from "./readers/model-api.js";
import { readPlainCall } from "./readers/plain.js";
import { NOT_JSON, RecordScanner } from "./records.js";
import type { LogState, Reader } from "./state/log-state.js";
import type { Entry } from "./state/types.js";

/** A session log has many kinds of line that say nothing about calls; they are not reported as unreadable. */
const SESSION_READERS = AGENTS.map(({ readLog }) => readLog);
/** The first that knows a record takes it. */
const READERS: readonly Reader[] = [
  readPlainCall,
  readMcp,
  readFixture,
  readClineLog,
  ...SESSION_READERS,
  readModelApi,
];
/** Where loggers and batch files put a request or a response. */
const ENVELOPE_KEYS = ["request", "body", "response", "message"];
const HISTORY_KEYS = DIALECTS.map(({ messages }) => messages.key);
/** Records of no known format are reported only after this many, since a session log may open with such lines. */
const UNKNOWN_LOOKAHEAD = 200;

/** Hands each record of one log to the reader that knows it. */
class Dispatcher {
  #isSessionLog = false;
  #unknown: string[] = [];

  constructor(private readonly log: LogState) {}

  record(record: JsonObject, source: string, size: number): void {
    const { log } = this;
    const { toolsByBatchId } = log.seen;
    log.beginRecord(source, size);
    try {
      const batchId = asString(record.custom_id);
      // A batch's responses come in any order, and in another file than its requests.
      if (batchId !== undefined) log.offered = toolsByBatchId.get(batchId);
      const isKnown = this.#read(record, 0) || (!this.#isSessionLog && readHeldHistories(record, log));
      if (!isKnown && this.#unknown.push(source) > UNKNOWN_LOOKAHEAD) this.reportUnknown();
      if (batchId !== undefined && log.offered) toolsByBatchId.set(batchId, log.offered);
    } catch (error) {
      log.unreadable(source, `cannot be read: ${errorText(error)}`);
    }
  }

  #read(record: JsonObject, depth: number): boolean {
    this.log.setTime(record.timestamp ?? record.created ?? record.created_at ?? record.startTime);
    const reader = READERS.find((candidate) => candidate(record, this.log));
    this.#isSessionLog ||= reader !== undefined && SESSION_READERS.includes(reader);
    if (depth === 2) return reader !== undefined;
    // LiteLLM and others write a response beside the fields of its request.
    const keys = !reader ? ENVELOPE_KEYS : HISTORY_KEYS.some((key) => key in record) ? ["response"] : [];
    const known = keys
      .map((key) => record[key])
      .map((inner) => (typeof inner === "string" && inner.startsWith("{") ? tryParseJson(inner) : inner))
      .filter((inner) => isObject(inner) && this.#read(inner, depth + 1));
    return reader !== undefined || known.length > 0;
  }

  reportUnknown(): void {
    for (const source of this.#isSessionLog ? [] : this.#unknown)
      this.log.unreadable(source, "JSON in no known log format");
    this.#unknown = [];
  }
}

/** Reads a text log of any known format, and yields the entries that have waited long enough. */
export async function* readText(log: LogState, chunks: AsyncIterable<Buffer>): AsyncGenerator<Entry[]> {
  const dispatcher = new Dispatcher(log);
  const desktop = new ClaudeDesktopReader();
  const scanner = new RecordScanner({
    takesLine: (text, line) => desktop.takesLine(text, log, `${log.name}:${line}`),
    unreadable: (reason, line) => log.unreadable(`${log.name}:${line}`, reason),
    record: (record, line, size) => dispatcher.record(record, `${log.name}:${line}`, size),
  });
  for await (const chunk of chunks) {
    scanner.push(chunk);
    yield log.take(false);
  }
  scanner.end();
  dispatcher.reportUnknown();
}

function recordsInDatabase(path: string): Iterable<DatabaseRecord> {
  const keepers = AGENTS.filter(({ database }) => database);
  for (const { database } of keepers) {
    const records = database?.open(path);
    if (records) return records;
  }
  throw new Error(`it is a SQLite file, but not ${keepers.map(({ title }) => `${title}'s`).join(" or ")}`);
}

export async function* readDatabase(log: LogState, onBytes: (count: number) => void): AsyncGenerator<Entry[]> {
  const dispatcher = new Dispatcher(log);
  for (const { id, record, size } of recordsInDatabase(log.name)) {
    if (record) dispatcher.record(record, `${log.name}:${id}`, size);
    else log.unreadable(`${log.name}:${id}`, NOT_JSON);
    onBytes(size);
    // Queries block, and a signal can be handled only between them.
    await new Promise(setImmediate);
    yield log.take(false);
  }
}
