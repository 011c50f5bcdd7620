import { claudeCode } from "../agents/claude/log.js";
import { codex } from "../agents/codex/log.js";
import { geminiCli } from "../agents/gemini/log.js";
import { opencodeRecords } from "../agents/opencode/database.js";
import { opencode } from "../agents/opencode/log.js";
import { pi } from "../agents/pi/log.js";
import { qwenCode } from "../agents/qwen/log.js";
import { asString, isObject, type JsonObject, tryParseJson } from "../json/values.js";
import { errorText } from "../text/display.js";
import { anthropic } from "./readers/anthropic.js";
import { ClaudeDesktopReader } from "./readers/claude-desktop.js";
import { fixture } from "./readers/fixture.js";
import { gemini } from "./readers/gemini.js";
import { mcp } from "./readers/mcp.js";
import { openaiChat } from "./readers/openai-chat.js";
import { openaiResponses } from "./readers/openai-responses.js";
import { plain } from "./readers/plain.js";
import type { Reader } from "./readers/reader.js";
import { NOT_JSON, RecordScanner } from "./records.js";
import type { LogState } from "./state/log-state.js";
import type { Entry } from "./state/types.js";

/** The first that knows a record takes it. */
const READERS: readonly Reader[] = [
  plain,
  mcp,
  fixture,
  geminiCli,
  gemini,
  qwenCode,
  claudeCode,
  codex,
  pi,
  opencode,
  anthropic,
  openaiChat,
  openaiResponses,
];
/** Where loggers and batch files put a request or a response. */
const ENVELOPE_KEYS = ["request", "body", "response", "message"];
const HISTORY_KEYS = ["messages", "contents", "input"];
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
      if (!this.#read(record, 0) && this.#unknown.push(source) > UNKNOWN_LOOKAHEAD) this.reportUnknown();
      if (batchId !== undefined && log.offered) toolsByBatchId.set(batchId, log.offered);
    } catch (error) {
      log.unreadable(source, `cannot be read: ${errorText(error)}`);
    }
  }

  #read(record: JsonObject, depth: number): boolean {
    this.log.setTime(record.timestamp ?? record.created ?? record.created_at ?? record.startTime);
    const reader = READERS.find((candidate) => candidate.read(record, this.log));
    this.#isSessionLog ||= reader?.isSessionLog === true;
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

export async function* readDatabase(log: LogState, onBytes: (count: number) => void): AsyncGenerator<Entry[]> {
  const dispatcher = new Dispatcher(log);
  for (const { id, record, size } of opencodeRecords(log.name)) {
    if (record) dispatcher.record(record, `${log.name}:${id}`, size);
    else log.unreadable(`${log.name}:${id}`, NOT_JSON);
    onBytes(size);
    // Queries block, and a signal can be handled only between them.
    await new Promise(setImmediate);
    yield log.take(false);
  }
}
