import type { RepairOptions } from "../../mender/types.js";
import type { StoreConnection } from "../../telemetry/store/connection.js";
import type { StoreOptions } from "../../telemetry/types.js";

/** What a dashboard shows. */
export interface Source {
  reader: StoreConnection;
  /** The config in use, which suggested entries build on. */
  config: RepairOptions & StoreOptions;
  /** The store is a temporary one that holds the calls of agents' logs, each counted as observed. */
  fromLogs: boolean;
  /** What toolmend would have saved in those logs, and what in them was not understood. */
  logNotes?: string[] | undefined;
}
