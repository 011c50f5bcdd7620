import type { Worth } from "../../pipeline/recording.js";
import type { FailedReplyStats, Filter } from "../types.js";
import { modelHours, type StoreConnection } from "./connection.js";
import { addWorth, REPLY_SUMS, zeroWorth } from "./tally.js";

/** Replies belong to no tool, so a filter that names one leaves none. */
function summedReplies(reader: StoreConnection, filter: Filter): (FailedReplyStats & Worth)[] {
  if (filter.tool !== undefined) return [];
  const { sql, parameters } = modelHours(filter);
  return reader.rows(
    `SELECT model, server, cause, ${REPLY_SUMS.map((name) => `sum(${name}) AS ${name}`).join(", ")}
     FROM failedReplies WHERE ${sql} GROUP BY model, server, cause ORDER BY count DESC, model, server, cause`,
    parameters,
  );
}

/** The most frequent first. */
export function failedReplyStats(reader: StoreConnection, filter: Filter): FailedReplyStats[] {
  return summedReplies(reader, filter).map(({ model, server, cause, count, rescued }) => ({
    model,
    server,
    cause,
    count,
    rescued,
  }));
}

/** The worth of these groups of calls, with that of the failed replies under the same filter. */
export function worthOf(reader: StoreConnection, filter: Filter, groups: readonly Worth[]): Worth {
  return [...groups, ...summedReplies(reader, filter)].reduce(addWorth, zeroWorth());
}
