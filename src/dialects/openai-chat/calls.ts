import type { WireCall } from "../../history/types.js";
import type { JsonObject } from "../../json/values.js";
import { asObject, asString, isObject, objectsIn } from "../../json/values.js";
import { argumentText } from "../fields.js";

/** The calls of an assistant's message. */
export function chatCalls(message: JsonObject): WireCall[] {
  return objectsIn(message.tool_calls).map((wire) => {
    const isFreeText = isObject(wire.custom) && !isObject(wire.function);
    const { name, arguments: args, input } = asObject(isFreeText ? wire.custom : wire.function);
    return {
      id: asString(wire.id),
      name: asString(name) ?? "",
      arguments: isFreeText ? input : args,
      isFreeText,
      wire,
    };
  });
}

export function writeChatCall(call: WireCall): JsonObject {
  const { index: _index, ...wire } = call.wire;
  if (call.isFreeText) return { ...wire, id: call.id };
  return {
    ...wire,
    id: call.id,
    type: "function",
    function: { ...asObject(wire.function), name: call.name, arguments: argumentText(call) },
  };
}
