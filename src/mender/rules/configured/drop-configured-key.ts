import type { Shape } from "../../../schema/shape.js";
import { dropMembers } from "../keys/members.js";
import type { Rule, ToolConfig } from "../types.js";

/** Keys inside a nested free-form map are the user's data, whatever they are called. */
function isDroppable(config: ToolConfig, shape: Shape, key: string, depth: number): boolean {
  return config.drop.has(key) && (depth === 0 ? !shape.declares(key) : shape.isStray(key));
}

export const dropConfiguredKey: Rule = {
  name: "drop-configured-key",
  description: "Drops a key that `perTool.drop` lists.",
  advice: "the tool does not take this key",
  needsConfig: true,
  inspectKey: (key, _object, shape, { depth }, { config }) =>
    isDroppable(config, shape, key, depth) ? { code: "unknown-key" } : undefined,
  rewrite: (members, { shape, depth }, { config }) =>
    dropMembers(members, ({ key }) => isDroppable(config, shape, key, depth)),
};
