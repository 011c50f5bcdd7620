import { Kind } from "../../../schema/kinds.js";
import { alternatives } from "../../../schema/shapes-within.js";
import { clip } from "../../../text/display.js";
import type { Place, Rule, ToolConfig } from "../types.js";

/** An alias whose target is an alias too is left alone, or mending twice would give two results. */
function targetOf(text: string, { name }: Place, { valueAliases }: ToolConfig): unknown {
  const aliases = valueAliases.get(name);
  const target = aliases?.get(text);
  return typeof target === "string" && aliases?.has(target) ? undefined : target;
}

/** A field of the same name elsewhere in the call may take other values. */
function takes(target: unknown, { name, holderShape }: Place): boolean {
  const shapes = holderShape ? alternatives(holderShape.member(name)) : [];
  return shapes.some((shape) => shape.accepts(target) || (shape.admits(Kind.array) && shape.item(0).accepts(target)));
}

export const applyValueAlias: Rule = {
  name: "apply-value-alias",
  description: "Replaces a value by the one that `perTool.valueAliases` gives for it.",
  advice: "send the value that the schema lists",
  forAuthors: ["send another word for a value of %", "accept that word too"],
  needsConfig: true,
  overrules: true,
  kinds: Kind.string,
  inspectText(text, place, { config }) {
    const target = targetOf(text, place, config);
    return target !== undefined && takes(target, place) ? { code: "not-allowed" } : undefined;
  },
  propose(site, { config }) {
    const value = targetOf(site.value as string, site, config);
    if (value === undefined) return undefined;
    return { value, advice: `send ${clip(JSON.stringify(value), 60)}, not ${clip(JSON.stringify(site.value), 60)}` };
  },
};
