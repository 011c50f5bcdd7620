import { tryParseJson } from "../../json/values.js";
import { causeNames } from "../../mender/causes.js";
import { type CallQuery, type CallWithTool, storedCall, storedCalls } from "../../telemetry/store/call-queries.js";
import type { StoreConnection } from "../../telemetry/store/connection.js";
import { hourlyCounts } from "../../telemetry/store/count-queries.js";
import type { StoredCall } from "../../telemetry/types.js";
import { callView, sentText } from "./call-view.js";
import type { CallPage } from "./page/api.js";

export interface CallSearch extends CallQuery {
  /** Text in any case, or a call's id. With `#` before it, an id alone, whatever the other filters say. */
  search: string | undefined;
  limit: number;
}

function mentions(call: StoredCall, search: string): boolean {
  const { id, callId, name, tool, model, error, cause, source } = call;
  if (String(id) === search) return true;
  const sent = sentText(call);
  // The arguments are read again, so that `é` also finds the call that spelled it as an escape.
  const values = JSON.stringify(
    [tryParseJson(sent), call.repairedArguments, call.retry, call.correction].filter(Boolean),
  );
  const text = [sent, values, callId, name, tool, model, error, cause, source, ...causeNames(call)]
    .join("\n")
    .toLowerCase();
  const wanted = search.toLowerCase();
  return text.includes(wanted) || text.includes(JSON.stringify(wanted).slice(1, -1));
}

/** Up to one more than the limit, which shows that there are more. */
function findCalls(reader: StoreConnection, { search, limit, ...query }: CallSearch): CallWithTool[] {
  const id = /^#(\d{1,15})$/.exec(search ?? "")?.[1];
  if (id !== undefined) return [storedCall(reader, Number(id)) ?? []].flat();
  const found: CallWithTool[] = [];
  for (const stored of storedCalls(reader, { ...query, limit: Infinity })) {
    if ((search === undefined || mentions(stored.call, search)) && found.push(stored) > limit) break;
  }
  return found;
}

/** A call of format 1 does not say so itself, but the counts of its hour do, unless the modes were mixed. */
function wasObserved(reader: StoreConnection, { observed, model, server, tool, time }: StoredCall): boolean {
  if (observed !== undefined) return observed;
  const [counts] = hourlyCounts(reader, { model, server, tool, since: time, until: time + 1 });
  return counts !== undefined && counts.observed === counts.calls;
}

export function callPage(reader: StoreConnection, query: CallSearch): CallPage {
  const { models, server, tool, since, limit } = query;
  const found = findCalls(reader, query);
  return {
    calls: found.slice(0, limit).map((stored) => callView(stored, wasObserved(reader, stored.call))),
    hasMore: found.length > limit,
    hasStored: found.length > 0 || [...storedCalls(reader, { models, server, tool, since, limit: 1 })].length > 0,
  };
}
