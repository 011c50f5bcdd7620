import type { JsonObject } from "../json/values.js";
import { asObject, asString, isObject, objectsIn } from "../json/values.js";

export type Id = string | number;

export const INVALID_REQUEST = -32600;
export const INVALID_PARAMS = -32602;
export const INTERNAL_ERROR = -32603;

const PROTOCOL_PREFIX = "io.modelcontextprotocol/";
const PROTOCOL_VERSION_KEY = `${PROTOCOL_PREFIX}protocolVersion`;
export const CLIENT_INFO_KEY = `${PROTOCOL_PREFIX}clientInfo`;
export const SERVER_INFO_KEY = `${PROTOCOL_PREFIX}serverInfo`;
export const RELATED_TASK_KEY = `${PROTOCOL_PREFIX}related-task`;

export type Request = JsonObject & { id: Id; method: string };
export type Response = JsonObject & { id: Id };

function hasId(message: JsonObject): boolean {
  return typeof message.id === "string" || typeof message.id === "number";
}

export function isRequest(message: unknown): message is Request {
  return isObject(message) && typeof message.method === "string" && hasId(message);
}

export function isResponse(message: unknown): message is Response {
  return isObject(message) && message.method === undefined && hasId(message);
}

/** The messages of a batch, or the one message. */
export function messagesOf(payload: unknown): unknown[] {
  return Array.isArray(payload) ? payload : [payload];
}

export function paramsOf(message: JsonObject): JsonObject {
  return asObject(message.params);
}

export function metaOf(request: JsonObject): JsonObject {
  return asObject(paramsOf(request)._meta);
}

/** Whether the request belongs to the stateless revisions, 2026-07-28 and later. */
export function isStateless(request: JsonObject): boolean {
  return metaOf(request)[PROTOCOL_VERSION_KEY] !== undefined;
}

/** The id of the request that this message cancels. */
export function cancelledId(message: unknown): Id | undefined {
  return isObject(message) && message.method === "notifications/cancelled"
    ? (paramsOf(message).requestId as Id)
    : undefined;
}

export function errorResponse(id: Id | null, code: number, message: string): JsonObject {
  return { jsonrpc: "2.0", id, error: { code, message } };
}

export function textOf(result: JsonObject): string {
  return objectsIn(result.content)
    .flatMap((block) => asString(block.text) ?? [])
    .join("\n");
}
