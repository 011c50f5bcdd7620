import { asObject, asString, isObject, type JsonObject } from "../../json/values.js";
import { metaOf, paramsOf } from "../../net/json-rpc.js";
import { asSentOverMcp, readHostMeta } from "../../net/mcp-calls.js";
import { definitionsIn } from "../state/definitions.js";
import type { LogState } from "../state/log-state.js";

export function readRpcMessage(message: JsonObject, log: LogState, server?: string): void {
  const id = server === undefined ? String(message.id) : `${server} ${message.id}`;
  const { name, arguments: args } = paramsOf(message);
  const { result, error } = message;
  if (message.method === "tools/call") {
    log.call(
      {
        name: String(name),
        arguments: asSentOverMcp(args),
        id,
        server,
        model: readHostMeta(metaOf(message)).model,
        isNamedByHost: true,
      },
      "never",
    );
  } else if (Array.isArray(asObject(result).tools)) {
    log.addTools(definitionsIn(asObject(result).tools));
  } else if (message.method === undefined && (isObject(error) || Array.isArray(asObject(result).content))) {
    // Ids restart with each connection and each direction has its own, so only an unanswered call can be meant.
    const call = log.waiting.find(id);
    if (!call?.status) log.answer(call, isObject(error) || asObject(result).isError === true, error ?? result);
  }
}

export function readMcp(record: JsonObject, log: LogState): boolean {
  if (asString(record.jsonrpc) === undefined) return false;
  readRpcMessage(record, log);
  return true;
}
