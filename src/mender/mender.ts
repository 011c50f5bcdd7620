import { z } from "zod";
import { isObject } from "../json/values.js";
import { isZodSchema, zodInputSchema, zodIssues } from "../schema/zod.js";
import { checkOptions, repairOptions } from "./options.js";
import { Settings } from "./settings.js";
import { Tool } from "./tool.js";
import { toolSpecsIn, toToolSpec } from "./tool-definition.js";
import { Toolbox } from "./toolbox.js";
import type { Mender, MenderOptions, ToolSpec } from "./types.js";
import { guarded } from "./warnings.js";

// A provider's own tools, such as `{ type: "web_search" }`, have no name and are never called through us.
const isToolDefinition = (tool: unknown): boolean =>
  toToolSpec(tool) !== undefined || (isObject(tool) && typeof tool.type === "string" && tool.type !== "function");

// The MCP SDK takes bare Zod fields. Read as JSON Schema they would accept anything.
const isZodShape = (schema: unknown): boolean =>
  isObject(schema) &&
  !isZodSchema(schema) &&
  typeof schema.type !== "string" &&
  Object.values(schema).some(isZodSchema);

const menderOptions = z.strictObject({
  ...repairOptions,
  tools: z.array(
    z
      .custom(isToolDefinition, "expected a tool definition with a name")
      .refine((tool) => !isZodShape(toToolSpec(tool)?.inputSchema), "wrap its Zod fields in z.object()"),
  ),
});

function prepare(definition: ToolSpec, settings: Settings): Tool {
  const schema = definition.inputSchema;
  if (!isZodSchema(schema)) return new Tool(definition, settings);
  return new Tool(definition, settings, {
    toJsonSchema: () => zodInputSchema(schema),
    issues: (value) => zodIssues(schema, value),
  });
}

/**
 * Creates a mender for a set of tools. Throws a `TypeError` for bad options; `mend` never throws for a bad call.
 *
 * @example
 * const result = createMender({ tools }).mend({ name: "read_files", arguments: '{"paths": "a.md"}' });
 * // { outcome: "repaired", arguments: { paths: ["a.md"] }, repairs, note, ... }
 */
export function createMender(options: MenderOptions): Mender {
  checkOptions(menderOptions, options, "createMender");
  const settings = new Settings(options);
  const definitions = toolSpecsIn(options.tools);
  const toolbox = new Toolbox(
    definitions.map((definition) => prepare(definition, settings)),
    settings,
  );
  const onResult = guarded("onResult", options.onResult, settings.warn);
  return {
    mend(call, context) {
      const match = toolbox.find(call?.name, call?.namespace);
      const result = toolbox.mend(match, call?.name, call?.arguments, context?.truncated);
      onResult?.({ call, result, model: context?.model, truncated: context?.truncated, tool: match?.tool.definition });
      return result;
    },
  };
}
