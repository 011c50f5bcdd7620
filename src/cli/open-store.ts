import type { Config } from "../commands/config-file.js";
import { StoreConnection } from "../telemetry/store/connection.js";
import { storeFile } from "../telemetry/store/database.js";
import type { Filter } from "../telemetry/types.js";
import { remark } from "./io/output.js";
import type { LogStore } from "./log-store.js";

export const HOW_TO_GET_DATA = [
  "To get data, put toolmend in front of an agent or a server, and use it:",
  "  toolmend run -- AGENT               starts an agent with its calls repaired",
  "  toolmend wrap                       lists the client configs it can edit",
  "  toolmend proxy -- SERVER_COMMAND    is the command for any other client",
  "In a program, use repairFetch, withRepair or repairMiddleware.",
  "For the calls that your agents have made so far: toolmend stats --logs",
];

export function openReader(home?: string): StoreConnection {
  return new StoreConnection(storeFile(home));
}

export async function openConfiguredReader(config: string | undefined): Promise<StoreConnection> {
  return openReader(
    config === undefined ? undefined : (await (await import("./load-config.js")).loadConfig(config)).home,
  );
}

export interface LogsFlag {
  /** The paths after `--logs`, or true when it has none. */
  logs?: string[] | true;
}

/** The user's store or, with `--logs`, a temporary one that holds what the logs do. */
export async function openSource(
  config: Config,
  { logs: paths, ...filter }: LogsFlag & Filter,
  keeps: "counts" | "calls",
): Promise<{ reader: StoreConnection; logs?: LogStore }> {
  if (paths === undefined) return { reader: openReader(config.home) };
  const logs = await (await import("./log-store.js")).storeFromLogs(paths === true ? [] : paths, config, filter, keeps);
  return { reader: logs.reader, logs };
}

/** The same, for a command that works on failed calls. What the logs held goes to stderr. */
export async function openCalls(config: Config, flags: LogsFlag & Filter): Promise<StoreConnection> {
  const { reader, logs } = await openSource(config, flags, "calls");
  if (logs) remark(...(await import("./log-report.js")).readingLines(logs));
  return reader;
}
