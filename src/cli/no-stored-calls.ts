import type { StoreConnection } from "../telemetry/store/connection.js";
import { groupStats } from "../telemetry/store/count-queries.js";
import type { Filter } from "../telemetry/types.js";
import { plural } from "../text/display.js";
import { HOW_TO_GET_DATA, type LogsFlag } from "./open-store.js";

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
  const counted = `${plural(
    models.reduce((sum, { calls }) => sum + calls, 0),
    "call",
  )} counted`;
  return models.some(({ malformedRate, toolErrors }) => malformedRate > 0 || toolErrors > 0)
    ? [finding, `Of ${counted}, those that failed were not stored, or have expired.`, ...HOW_TO_STORE]
    : [finding, `Of ${counted}, none failed.`];
}
