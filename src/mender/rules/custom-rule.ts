import { deepEqual, isObject } from "../../json/values.js";
import { Kind } from "../../schema/kinds.js";
import { withPlainReferences } from "../../schema/references.js";
import { errorText } from "../../text/display.js";
import type { Rule, Site } from "./types.js";
import { OMIT } from "./types.js";

export interface CustomRule {
  /** In kebab-case; it is stored with the counts. */
  name: string;
  /** What the note tells the model. */
  advice?: string | undefined;
  /** Called for a place that fails. Return `{ value }` to replace it, or nothing to pass. */
  repair(place: {
    value: unknown;
    schema: Record<string, unknown>;
    path: string;
    tool: string;
  }): { value: unknown } | undefined;
}

export class CustomRuleFailure extends Error {
  constructor(
    readonly rule: string,
    cause: unknown,
  ) {
    super(`the custom rule ${rule} threw: ${errorText(cause)}`);
  }
}

function ask(rule: CustomRule, { value, shape, path }: Site, tool: string): unknown {
  const schema = Object.assign({}, ...shape.parts.toReversed());
  try {
    // Copies, so that a careless rule can change neither the call nor the schema.
    return rule.repair(structuredClone({ value, schema: withPlainReferences(schema), path, tool }));
  } catch (error) {
    throw new CustomRuleFailure(rule.name, error);
  }
}

/** A user's rule in the shape of a built-in one. It sees each failing value once, as it was sent. */
export function toRule(custom: CustomRule): Rule {
  return {
    name: custom.name,
    description: "A custom rule.",
    advice: custom.advice ?? "send the form that the schema describes",
    overrules: true,
    kinds: Kind.any,
    propose(site, { toolName }) {
      if (site.rewrites > 0 || site.wrapped) return undefined;
      const answer = ask(custom, site, toolName);
      if (!isObject(answer) || !("value" in answer) || deepEqual(answer.value, site.value)) return undefined;
      if (answer.value !== undefined) return { value: answer.value };
      return site.optional ? { value: OMIT } : undefined;
    },
  };
}
