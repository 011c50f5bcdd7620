import { RuleSet } from "./rule-set.js";
import { toRule } from "./rules/custom-rule.js";
import { RULES } from "./rules/index.js";
import type { ToolConfig } from "./rules/types.js";
import type { PerToolOptions, RepairOptions } from "./types.js";
import type { Warn } from "./warnings.js";
import { warnOnce } from "./warnings.js";

/** Checked options, in the form that the engine reads. */
export class Settings {
  readonly warn: Warn;
  readonly rules: RuleSet;
  /** With the rules that act on `perTool`. */
  readonly configuredRules: RuleSet;
  readonly #perTool: ReadonlyMap<string, PerToolOptions>;

  constructor(options: RepairOptions) {
    this.warn = warnOnce(options.onWarning);
    this.#perTool = new Map(Object.entries(options.perTool ?? {}));
    const enabled = [...(options.rules ?? []).map(toRule), ...RULES].filter(
      ({ name }) => !options.disable?.includes(name),
    );
    this.rules = new RuleSet(enabled.filter(({ needsConfig }) => !needsConfig));
    this.configuredRules = this.#perTool.size > 0 ? new RuleSet(enabled) : this.rules;
  }

  /** The tool's own entry, without that of `"*"`. */
  entryFor(toolName: string): PerToolOptions | undefined {
    return this.#perTool.get(toolName);
  }

  /** Undefined when nothing is configured for the tool. */
  configFor(toolName: string): ToolConfig | undefined {
    const [own, all] = [this.entryFor(toolName), this.entryFor("*")];
    return own || all ? mergeConfig(own ?? {}, all ?? {}) : undefined;
  }
}

function joinLists<Item>(...byField: (Record<string, Item[]> | undefined)[]): Map<string, Item[]> {
  const joined = new Map<string, Item[]>();
  for (const [field, items] of byField.flatMap((lists) => Object.entries(lists ?? {})))
    joined.set(field, [...(joined.get(field) ?? []), ...items]);
  return joined;
}

function mergeConfig(own: PerToolOptions, all: PerToolOptions): ToolConfig {
  const valueAliases = new Map<string, Map<string, unknown>>();
  for (const [field, aliases] of [all, own].flatMap((entry) => Object.entries(entry.valueAliases ?? {})))
    valueAliases.set(field, new Map([...(valueAliases.get(field) ?? []), ...Object.entries(aliases)]));
  return {
    risk: own.risk ?? all.risk,
    relations: [own, all].flatMap((entry) =>
      (entry.relations ?? []).map((relation) => ({ ...relation, forAllTools: entry === all })),
    ),
    paths: new Set([...(own.paths ?? []), ...(all.paths ?? [])]),
    aliases: new Map(Object.entries({ ...all.aliases, ...own.aliases })),
    valueAliases,
    placeholders: joinLists(all.placeholders, own.placeholders),
    drop: new Set([...(own.drop ?? []), ...(all.drop ?? [])]),
    forbiddenText: joinLists(all.forbiddenText, own.forbiddenText),
  };
}

export const NO_CONFIG: ToolConfig = mergeConfig({}, {});
