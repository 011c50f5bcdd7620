import { has, type JsonObject } from "../../../json/values.js";
import type { Shape } from "../../../schema/shape.js";
import type { Fill, Rule, ToolConfig } from "../types.js";
import { isPlaceholder } from "./omit-configured-placeholder.js";

/** The first top-level field that a configured relation adds. A value that the schema refuses is never added. */
function configuredFill(config: ToolConfig, shape: Shape, object: JsonObject): Fill | undefined {
  for (const { when, fill, forAllTools } of config.relations) {
    if (!has(object, when) || object[when] === null) continue;
    for (const [key, value] of Object.entries(fill)) {
      const isTaken = shape.declares(key) || (!forAllTools && shape.otherKeys === "welcome");
      if (!isTaken || has(object, key) || isPlaceholder(config, shape, key, value)) continue;
      const keepsItValid = shape.accepts(object)
        ? shape.accepts({ ...object, [key]: value })
        : shape.member(key).accepts(value);
      if (keepsItValid) return { partner: when, key, value: structuredClone(value) };
    }
  }
  return undefined;
}

export const fillRelation: Rule = {
  name: "fill-relation",
  description: "Adds the fields that `perTool.relations` ties to one that was sent.",
  advice: "send related fields together",
  needsConfig: true,
  inspectObject: (object, shape, { depth }, { config }) =>
    depth === 0 && configuredFill(config, shape, object) !== undefined,
  supply: (object, { shape, depth }, { config }) => (depth === 0 ? configuredFill(config, shape, object) : undefined),
};
