import { startDashboard } from "../commands/dashboard/server.js";
import { say } from "./io/output.js";
import { loadConfig } from "./load-config.js";
import { type LogsFlag, openCalls } from "./open-store.js";

interface DashboardFlags extends LogsFlag {
  port?: number;
  config?: string;
}

export async function dashboard({ port, config: path, ...flags }: DashboardFlags): Promise<void> {
  const config = await loadConfig(path);
  const source = { reader: await openCalls(config, flags), config, fromLogs: flags.logs !== undefined };
  say(`The dashboard is at ${await startDashboard(source, port)} (Ctrl+C stops it)`);
}
