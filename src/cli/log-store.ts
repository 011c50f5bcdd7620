import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onExit } from "signal-exit";
import type { Config } from "../commands/config-file.js";
import { LogCounter } from "../logs/count-logs.js";
import { findAgentLogs } from "../logs/find-logs.js";
import type { Findings } from "../logs/findings.js";
import { Replayer } from "../logs/judging/replayer.js";
import { entriesInLogs } from "../logs/sources.js";
import { warnOnce } from "../mender/warnings.js";
import { Recorder } from "../telemetry/recorder.js";
import { MAX_STORED_CALLS } from "../telemetry/store/batch.js";
import { StoreConnection } from "../telemetry/store/connection.js";
import { storeFile } from "../telemetry/store/database.js";
import type { Filter } from "../telemetry/types.js";
import { remark } from "./io/output.js";
import { Progress } from "./io/progress.js";
import { schemaSources } from "./schema-sources.js";

/** Calls of any age are kept, for as long as the command runs. */
const RETENTION_DAYS = 100 * 365;

export interface LogStore {
  reader: StoreConnection;
  files: number;
  findings: Findings;
}

/** Judges logs into a store of their own, which only this user can read and which is gone when the process is. */
export async function storeFromLogs(
  paths: readonly string[],
  config: Config,
  filter: Filter,
  store: "counts" | "calls",
): Promise<LogStore> {
  const files = findAgentLogs(paths);
  const home = mkdtempSync(join(tmpdir(), "toolmend-logs-"));
  const reader = new StoreConnection(storeFile(home));
  const warn = (message: string): void => remark(`toolmend: ${message}`);
  const recorder = new Recorder({ store, home, retentionDays: RETENTION_DAYS }, warnOnce(warn), { isPrivate: true });
  // Last, since the store's own handler writes what is still waiting.
  onExit(
    () => {
      reader.close();
      recorder.spool?.release();
      rmSync(home, { recursive: true, force: true });
    },
    { alwaysLast: true },
  );
  const replayer = new Replayer(config, schemaSources(new StoreConnection(storeFile(config.home)), []));
  const counter = new LogCounter(replayer, recorder, filter);
  const progress = new Progress(files.reduce((sum, { size }) => sum + size, 0));
  const batches = entriesInLogs(files, {
    onBytes: (count) => progress.advance(count),
    onPrompt: (prompt) => counter.addPrompt(prompt),
    onFailedReply: (failure) => counter.addFailedReply(failure),
  });
  for await (const entries of batches) for (const entry of entries) counter.add(entry);
  await recorder.close();
  progress.clear();
  const { findings } = counter;
  if (findings.counts.calls === 0 && findings.counts.unreadable > 0) process.exitCode = 1;
  if (counter.storedCalls > MAX_STORED_CALLS)
    remark(`All calls are counted, but only the last ${MAX_STORED_CALLS} of ${counter.storedCalls} failures are kept.`);
  return { reader, files: files.length, findings };
}
