import { startDashboard } from "../commands/dashboard/server.js";
import { remark, say } from "./io/output.js";
import { loadConfig } from "./load-config.js";
import { pageNotes, readingLines } from "./log-report.js";
import { type LogsFlag, openSource } from "./open-store.js";

interface DashboardFlags extends LogsFlag {
  port?: number;
  config?: string;
}

export async function dashboard({ port, config: path, ...flags }: DashboardFlags): Promise<void> {
  const config = await loadConfig(path);
  const { reader, logs } = await openSource(config, flags, "calls");
  if (logs) remark(...readingLines(logs));
  const source = { reader, config, fromLogs: logs !== undefined, logNotes: logs && pageNotes(logs) };
  say(`The dashboard is at ${await startDashboard(source, port)} (Ctrl+C stops it)`);
}
