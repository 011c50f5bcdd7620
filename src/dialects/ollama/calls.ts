import type { WireCall } from "../../history/types.js";
import type { JsonObject } from "../../json/values.js";
import { asObject, asString, objectsIn } from "../../json/values.js";
import { argumentObject } from "../fields.js";

/** The calls of an assistant's message. Their arguments are objects, and older servers give them no id. */
export function ollamaCalls(message: JsonObject): WireCall[] {
  return objectsIn(message.tool_calls).map((wire) => {
    const { name, arguments: args } = asObject(wire.function);
    return { id: asString(wire.id) || undefined, name: asString(name) ?? "", arguments: args ?? undefined, wire };
  });
}

/** A message's field for these calls, numbered without a gap. */
export function withOllamaCalls(calls: readonly WireCall[]): JsonObject {
  const written = calls.map((call, index) => ({
    ...call.wire,
    id: call.id,
    function: { ...asObject(call.wire.function), index, name: call.name, arguments: argumentObject(call) },
  }));
  return written.length > 0 ? { tool_calls: written } : {};
}
