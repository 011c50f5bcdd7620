import { deepEqual } from "../../../json/values.js";
import type { Shape } from "../../../schema/shape.js";
import { dropMembers } from "../keys/members.js";
import type { Rule, ToolConfig } from "../types.js";

export function isPlaceholder(config: ToolConfig, shape: Shape, key: string, value: unknown): boolean {
  const placeholders = config.placeholders.get(key);
  return (
    placeholders?.some((placeholder) => deepEqual(placeholder, value)) === true &&
    shape.fields.get(key)?.required === false
  );
}

export const omitConfiguredPlaceholder: Rule = {
  name: "omit-configured-placeholder",
  description: "Leaves out a field whose value `perTool.placeholders` lists.",
  advice: "leave this field out when it has no value",
  needsConfig: true,
  inspectObject: (object, shape, _place, { config }) =>
    Object.keys(object).some((key) => isPlaceholder(config, shape, key, object[key])),
  rewrite: (members, { shape }, { config }) =>
    dropMembers(members, ({ key, value }) => isPlaceholder(config, shape, key, value)),
};
