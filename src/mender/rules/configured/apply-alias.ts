import { has, isEmpty } from "../../../json/values.js";
import type { Shape } from "../../../schema/shape.js";
import { renameMembers } from "../keys/members.js";
import type { Member, Rule, ToolConfig } from "../types.js";

function aliasedKey(config: ToolConfig, shape: Shape, key: string): string | undefined {
  const target = config.aliases.get(key);
  return target !== undefined && shape.fields.has(target) && !shape.declares(key) ? target : undefined;
}

export const applyAlias: Rule = {
  name: "apply-alias",
  description: "Renames a key as `perTool.aliases` says.",
  advice: "use the keys that the schema declares",
  needsConfig: true,
  inspectKey(key, object, shape, _place, { config, isRepairing }) {
    const target = aliasedKey(config, shape, key);
    if (target === undefined) return undefined;
    const takesOver = !has(object, target) || (isEmpty(object[target]) && !isEmpty(object[key]));
    return takesOver || isRepairing ? { code: "misspelled-key" } : undefined;
  },
  rewrite(members, { shape }, { config }) {
    const targetOf = ({ key }: Member): string | undefined => aliasedKey(config, shape, key);
    // A declared key that was sent empty gives way to an alias with a value.
    const claimed = new Set(members.filter(({ value }) => !isEmpty(value)).map(targetOf));
    return renameMembers(
      members.filter(({ key, value }) => !claimed.has(key) || !isEmpty(value)),
      targetOf,
    );
  },
};
