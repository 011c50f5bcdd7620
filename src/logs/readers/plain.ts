import type { JsonObject } from "../../json/values.js";
import { asString, isObject } from "../../json/values.js";
import { offeredTools } from "../state/definitions.js";
import type { LogState } from "../state/log-state.js";

/** `{ name, arguments }`, by itself or as an OpenAI `{ function }` call. */
export function readPlainCall(record: JsonObject, log: LogState): boolean {
  const { name, arguments: args } = isObject(record.function) ? record.function : record;
  // A bare Responses item looks the same, but has a namespace and a `call_id`.
  if (record.type === "function_call") return false;
  if (typeof name !== "string" || (args === undefined && Object.keys(record).length > 1)) return false;
  const offered = offeredTools(record.tools);
  const [id, model, server] = [record.id, record.model, record.server].map(asString);
  log.call({ name, arguments: args, id, model, server, offered, truncated: record.truncated === true }, "never");
  return true;
}
