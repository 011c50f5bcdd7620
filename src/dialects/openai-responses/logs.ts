import { asArray, asObject, asString, type JsonObject } from "../../json/values.js";
import type { LogForm, ProviderCall } from "../log-form.js";

const UNPUBLISHED = "the provider defines this tool, and its schema is not published";

function providerCall(item: JsonObject): ProviderCall | [] {
  const { type, id, name, error, output } = item;
  if (type === "local_shell_call")
    return { id: asString(item.call_id), name: "local_shell", arguments: item.action, unusable: UNPUBLISHED };
  if (type !== "mcp_call") return [];
  const answer = error ?? output ?? "";
  const text = asString(answer) ?? asString(asObject(answer).message) ?? JSON.stringify(answer);
  const result = { text, isError: Boolean(error) };
  return {
    id: asString(id),
    name: String(name),
    arguments: item.arguments,
    server: asString(item.server_label),
    result,
  };
}

export const responsesLogs: LogForm = {
  knows: ({ input, model, tools, output, messages }) =>
    messages === undefined &&
    (Array.isArray(output) || (input !== undefined && (typeof model === "string" || Array.isArray(tools)))),
  providerCalls: (items) => items.flatMap(providerCall),
  providerTools: (items) => items.flatMap(({ type, tools }) => (type === "mcp_list_tools" ? asArray(tools) : [])),
};
