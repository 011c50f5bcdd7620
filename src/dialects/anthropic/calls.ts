import type { WireCall } from "../../history/types.js";
import type { JsonObject } from "../../json/values.js";
import { asString } from "../../json/values.js";
import { argumentObject, isSeal } from "../fields.js";
import type { ItemWriter } from "../items.js";

/** The call that a block is, if the client is to run it. In a stream, its input is still the model's text. */
export function anthropicCall(wire: JsonObject): WireCall | undefined {
  if (wire.type !== "tool_use") return undefined;
  return { id: asString(wire.id), name: asString(wire.name) ?? "", arguments: wire.input, wire };
}

export function isSignedThinking({ type, signature, thinking }: JsonObject): boolean {
  return type === "redacted_thinking" || (type === "thinking" && isSeal(signature, thinking));
}

export const anthropicBlocks: ItemWriter = {
  call: (call) => ({ ...call.wire, type: "tool_use", id: call.id, name: call.name, input: argumentObject(call) }),
  text: (text) => ({ type: "text", text }),
  isEmptied: ({ type, text }) => type === "text" && String(text).trim() === "",
  // Claude refuses a call that comes back without the thinking that led to it.
  carried: ({ items, isSigned }) => (isSigned ? items.filter(({ type }) => String(type).endsWith("thinking")) : []),
};
