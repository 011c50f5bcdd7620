import type { JsonObject } from "../json/values.js";
import { isContainer, isObject } from "../json/values.js";

/** Deep enough for a part of a message in a request's list. */
const MAX_DEPTH = 5;
/** Each provider has many kinds, such as `web_fetch_tool_result` and `shell_call_output`, and keeps adding more. */
const OUTPUT_TYPE = /[_-](?:result|output)$|^(?:mcp|file_search|code_interpreter)_call$/;
const OUTPUT_KEYS = ["functionResponse", "function_response", "codeExecutionResult", "code_execution_result"];

function isToolOutput(item: JsonObject): boolean {
  const { role, type } = item;
  if (role === "tool" || role === "function" || role === "ipython") return true;
  return typeof type === "string" ? OUTPUT_TYPE.test(type) : OUTPUT_KEYS.some((key) => key in item);
}

/** As JSON, all that tools have said in a request or a turn of any dialect, also the tools that a provider runs. */
export function toolOutputIn(value: unknown, depth = 0): string[] {
  if (isObject(value) && isToolOutput(value)) return [JSON.stringify(value)];
  if (!isContainer(value) || depth === MAX_DEPTH) return [];
  return Object.values(value).flatMap((member) => toolOutputIn(member, depth + 1));
}
