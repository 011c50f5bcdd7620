import { isContainer, isObject, type JsonObject } from "../../json/values.js";
import type { LogState } from "../state/log-state.js";
import { readModelApi } from "./model-api.js";

const MAX_DEPTH = 4;

function isHistory(value: unknown): boolean {
  return (
    Array.isArray(value) &&
    value.every((message) => isObject(message) && typeof message.role === "string") &&
    value.some(({ role }) => role === "assistant")
  );
}

/** The histories in a value, each as a request with the model and the tools that stand beside it or above it. */
function requestsIn(value: unknown, beside: JsonObject, depth: number): JsonObject[] {
  if (isHistory(value)) return [{ ...beside, messages: value }];
  if (depth === MAX_DEPTH || !isContainer(value)) return [];
  const { model = beside.model, tools = beside.tools } = value as JsonObject;
  return Object.values(value as JsonObject).flatMap((inner) => requestsIn(inner, { model, tools }, depth + 1));
}

/** A record that holds Chat or Messages histories under keys of its own, as benchmarks write them. */
export function readHeldHistories(record: JsonObject, log: LogState): boolean {
  return requestsIn(record, {}, 0).filter((request) => readModelApi(request, log)).length > 0;
}
