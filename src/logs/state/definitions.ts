import { qualifiedName, toolSpecsIn } from "../../mender/tool-definition.js";
import type { ToolSpec } from "../../mender/types.js";
import type { ToolList } from "./types.js";

/** Logs name a namespace's member by both names. */
export function withQualifiedNames(tools: readonly ToolSpec[]): ToolSpec[] {
  return tools.map(({ namespace, ...tool }) => ({ ...tool, name: qualifiedName(namespace, tool.name) }));
}

/** Tool definitions in any vendor's form. */
export function definitionsIn(list: unknown): ToolSpec[] {
  return withQualifiedNames(toolSpecsIn(list));
}

/** The tools that a request offered its model, if it lists them. */
export function offeredTools(list: unknown): ToolList | undefined {
  return Array.isArray(list) ? { tools: definitionsIn(list), isComplete: true } : undefined;
}
