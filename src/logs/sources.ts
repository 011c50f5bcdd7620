import { closeSync, createReadStream, openSync, readSync } from "node:fs";
import { WORDINGS } from "../agents/index.js";
import { errorText } from "../text/display.js";
import { type LogFile, STDIN } from "./find-logs.js";
import { readDatabase, readText } from "./read-log.js";
import { type Listeners, LogState } from "./state/log-state.js";
import { Seen } from "./state/repeats.js";
import type { Entry } from "./state/types.js";

/** How a file starts, for those that are not text. */
const SIGNATURES = { sqlite: "SQLite format 3\0", zstd: "\x28\xb5\x2f\xfd", gzip: "\x1f\x8b" };

interface Reading extends Listeners {
  onBytes?(count: number): void;
}

function kindOf({ path, size }: LogFile): string | undefined {
  // What is read from a pipe cannot be read again.
  if (size === 0) return undefined;
  const [descriptor, head] = [openSync(path, "r"), Buffer.alloc(SIGNATURES.sqlite.length)];
  try {
    readSync(descriptor, head);
  } finally {
    closeSync(descriptor);
  }
  return Object.entries(SIGNATURES).find(([, start]) => head.toString("latin1").startsWith(start))?.[0];
}

function entriesInFile(file: LogFile, log: LogState, onBytes: (count: number) => void): AsyncGenerator<Entry[]> {
  const kind = kindOf(file);
  if (kind === "sqlite") return readDatabase(log, onBytes);
  if (kind) throw new Error(`it is compressed; unpack it with ${kind} -d`);
  async function* chunks(): AsyncGenerator<Buffer> {
    for await (const chunk of file.path === STDIN ? process.stdin : createReadStream(file.path)) {
      onBytes(chunk.length);
      yield chunk;
    }
  }
  return readText(log, chunks());
}

/** The entries of these logs, in batches. A file that cannot be read is one entry, and costs no other. */
export async function* entriesInLogs(files: readonly LogFile[], reading: Reading): AsyncGenerator<Entry[]> {
  const seen = new Seen();
  for (const file of files) {
    const log = new LogState(file.path === STDIN ? "stdin" : file.path, file.changedAt, seen, WORDINGS, reading);
    try {
      yield* entriesInFile(file, log, (count) => reading.onBytes?.(count));
    } catch (error) {
      log.unreadable(log.name, `the file cannot be read: ${errorText(error).replace(/, \w+ '.*/s, "")}`);
    }
    yield log.take(true);
  }
}
