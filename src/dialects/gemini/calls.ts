import type { WireCall } from "../../history/types.js";
import type { JsonObject } from "../../json/values.js";
import { asObject, asString, isObject } from "../../json/values.js";
import { argumentObject, NO_SIGNATURE } from "../fields.js";
import type { ItemWriter } from "../items.js";
import { editedItems } from "../items.js";
import type { Turn, TurnEdit } from "../types.js";

/** The call that a part is. The API takes snake_case too, and Python's SDK logs it. */
export function geminiCall(wire: JsonObject): WireCall | undefined {
  const call = wire.functionCall ?? wire.function_call;
  return isObject(call)
    ? { id: asString(call.id), name: asString(call.name) ?? "", arguments: call.args, wire }
    : undefined;
}

export function geminiResponse(part: JsonObject): JsonObject | undefined {
  return [part.functionResponse, part.function_response].find(isObject);
}

export const geminiParts: ItemWriter = {
  call(call) {
    const { function_call, functionCall = function_call, ...wire } = call.wire;
    const written = {
      ...asObject(functionCall),
      ...(call.id !== undefined && { id: call.id }),
      name: call.name,
      args: argumentObject(call),
    };
    return { functionCall: written, ...(functionCall === undefined && { thoughtSignature: NO_SIGNATURE }), ...wire };
  },
  text: (text) => ({ text }),
  isEmptied: (part) => part.text === "" && !part.thoughtSignature,
};

export function editedParts(turn: Turn, edit: TurnEdit): JsonObject[] {
  return editedItems(turn, edit, geminiParts);
}
