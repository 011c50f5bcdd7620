import type { Config } from "../commands/config-file.js";
import { StoreConnection } from "../telemetry/store/connection.js";
import { groupStats } from "../telemetry/store/count-queries.js";
import { storeFile } from "../telemetry/store/database.js";
import type { Filter } from "../telemetry/types.js";
import { plural } from "../text/display.js";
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

const HOW_TO_STORE = [
  'In a program, toolmend keeps only counts unless you pass store: "calls",',
  'as in repairMiddleware({ store: "calls" }). On the command line it is --store calls, the default.',
];

/** The true reason why a filter finds no stored call, and what to do about it. */
export function whyNoStoredCalls(reader: StoreConnection, filter: Filter & LogsFlag): string[] {
  if (filter.logs) return ["No failed call in the logs matches."];
  const finding = `No stored failures match in ${reader.file}.`;
  const models = groupStats(reader, ["model"], filter);
  if (models.length === 0) {
    return groupStats(reader, ["model"], {}).length > 0
      ? [finding, "No call fits the filter; toolmend stats lists the names that there are."]
      : [finding, ...HOW_TO_GET_DATA, ...HOW_TO_STORE];
  }
  const total = models.reduce((sum, { calls }) => sum + calls, 0);
  const counted = `${plural(total, "call")} counted`;
  return models.some(({ malformedRate, toolErrors }) => malformedRate > 0 || toolErrors > 0)
    ? [finding, `Of ${counted}, those that failed were not stored, or have expired.`, ...HOW_TO_STORE]
    : [finding, `Of ${counted}, none failed.`];
}
