import type { WireCall } from "../../history/types.js";
import type { JsonObject } from "../../json/values.js";
import { asArray, asString, objectsIn } from "../../json/values.js";
import { argumentText } from "../fields.js";
import type { ItemWriter } from "../items.js";

/** The call that an item is, if the client is to run it with its own code. */
export function responsesCall(wire: JsonObject): WireCall | undefined {
  const isFreeText = wire.type === "custom_tool_call";
  if (wire.type !== "function_call" && !isFreeText) return undefined;
  return {
    id: asString(wire.call_id),
    name: asString(wire.name) ?? "",
    namespace: asString(wire.namespace) || undefined,
    arguments: isFreeText ? wire.input : wire.arguments,
    isFreeText,
    wire,
  };
}

/** The definitions that an item of the input or the output brings along. */
export function toolsAddedBy(item: JsonObject): unknown[] {
  return item.type === "tool_search_output" || item.type === "additional_tools" ? asArray(item.tools) : [];
}

export const responsesItems: ItemWriter = {
  call(call) {
    if (call.isFreeText) return { ...call.wire, call_id: call.id };
    const { namespace: _sent, ...wire } = call.wire;
    return {
      id: `fc_${call.id}`,
      status: "completed",
      ...wire,
      type: "function_call",
      call_id: call.id,
      name: call.name,
      ...(call.namespace && { namespace: call.namespace }),
      arguments: argumentText(call),
    };
  },
  text: (text) => ({
    type: "message",
    id: `msg_${crypto.randomUUID().replaceAll("-", "")}`,
    role: "assistant",
    status: "completed",
    content: [{ type: "output_text", text, annotations: [] }],
  }),
  isEmptied: ({ type, content }) => type === "message" && objectsIn(content).every(({ text }) => text === ""),
  // OpenAI refuses a call that comes back without the reasoning that led to it, or the search that loaded its tool.
  carried: ({ items }) => items.filter(({ type }) => /^(?:reasoning|tool_search_(?:call|output))$/.test(String(type))),
};
