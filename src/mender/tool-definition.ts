import type { JsonObject } from "../json/values.js";
import { asObject, asString, isObject, objectsIn } from "../json/values.js";
import type { ToolSpec } from "./types.js";

/** OpenAI's `custom` tools take free text. Anthropic's are ordinary ones, with a schema. */
function takesFreeText(definition: JsonObject): boolean {
  return definition.type === "custom" && definition.input_schema === undefined;
}

/** Any vendor's tool definition in MCP's form, or undefined when it has no name. */
export function toToolSpec(definition: unknown): ToolSpec | undefined {
  const outer = asObject(definition);
  const tool = [outer.function, outer.custom].find(isObject) ?? outer;
  if (typeof tool.name !== "string") return undefined;
  if (takesFreeText(outer)) return { name: tool.name, isFreeText: true };
  // OpenAI functions without parameters leave the schema out; Anthropic's own tools have one that we cannot see.
  const implied =
    outer.type === "function" || tool.parameters === null ? { type: "object", properties: {} } : undefined;
  const inputSchema =
    tool.inputSchema ??
    tool.input_schema ??
    tool.parametersJsonSchema ??
    tool.parameters_json_schema ??
    tool.parameters ??
    implied;
  return isObject(tool.annotations)
    ? { name: tool.name, inputSchema, annotations: tool.annotations }
    : { name: tool.name, inputSchema };
}

/** The tools in any vendor's list, with OpenAI's namespaces and Gemini's groups opened. */
export function toolSpecsIn(list: unknown): ToolSpec[] {
  return objectsIn(list).flatMap((item) => {
    const group =
      item.functionDeclarations ?? item.function_declarations ?? (item.type === "namespace" ? item.tools : undefined);
    if (group === undefined) return toToolSpec(item) ?? [];
    // A Gemini declaration without parameters takes none.
    const members = objectsIn(group).flatMap((member) => toToolSpec({ type: "function", ...member }) ?? []);
    const namespace = asString(item.name);
    return namespace ? members.map((member) => ({ ...member, namespace })) : members;
  });
}

export function qualifiedName(namespace: unknown, name: unknown): string {
  return typeof namespace === "string" && namespace !== "" ? `${namespace.replace(/__$/, "")}__${name}` : String(name);
}

/** Whether OpenAI gives this namespace to a tool that is in none. One that tool search has loaded gets its own name. */
export function isImpliedNamespace(namespace: string | undefined, toolName: string): boolean {
  return namespace === toolName || namespace === "functions";
}
