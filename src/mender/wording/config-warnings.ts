import type { Shape } from "../../schema/shape.js";
import { shapesByField } from "../../schema/shapes-within.js";
import { nameList, quoteKey } from "../../text/display.js";
import type { PerToolOptions } from "../types.js";
import { didYouMean, nearestNames } from "./did-you-mean.js";

/** The parts of a tool's own `perTool` entry that can never apply. Those under `"*"` need not fit every tool. */
export function configWarnings(toolName: string, entry: PerToolOptions, root: Shape): string[] {
  const { aliases = {}, valueAliases = {}, forbiddenText = {} } = entry;
  const named = [
    ...Object.values(aliases).map((field) => ({ option: "aliases", field })),
    ...Object.keys(valueAliases).map((field) => ({ option: "valueAliases", field })),
    ...Object.keys(forbiddenText).map((field) => ({ option: "forbiddenText", field })),
  ];
  if (named.length === 0) return [];
  const byField = shapesByField(root);
  const undeclared = named
    .filter(({ field }) => !byField.has(field))
    .map(({ option, field }) => {
      const hint = didYouMean(nearestNames(field, byField.keys(), 1)) || `it has ${nameList(byField.keys())}`;
      return `${option} names the field ${quoteKey(field)}, which the tool does not declare; ${hint}`;
    });
  const refused = Object.entries(valueAliases).flatMap(([field, targets]) =>
    Object.values(targets)
      .filter((target) => byField.get(field)?.every((shape) => !shape.accepts(target) && !shape.accepts([target])))
      .map(
        (target) => `valueAliases gives ${JSON.stringify(target)}, which the field ${quoteKey(field)} does not take`,
      ),
  );
  return [...undeclared, ...refused].map((warning) => `perTool.${toolName}.${warning}`);
}
