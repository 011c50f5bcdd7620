import { Kind, kindOf } from "../../../schema/kinds.js";
import { readContainerText, startsLikeContainer } from "../../../syntax/argument-text.js";
import { Unreadable } from "../../../syntax/readings.js";
import { withoutClosers } from "../../../syntax/strip-markup.js";
import type { InspectionContext, Rule } from "../types.js";

/** The array or object that the text spells, unless reading it takes a rule that is switched off. */
export function readAllowedContainer(text: string, maxDepth: number, rules: InspectionContext): unknown {
  const reading = readContainerText(text, maxDepth);
  if (reading instanceof Unreadable) return undefined;
  for (const liberty of reading.liberties) if (!rules.allows(liberty)) return undefined;
  return reading.value;
}

export const parseContainer: Rule = {
  name: "parse-container",
  description: "Reads text that spells an array or an object.",
  kinds: Kind.string,
  advice: "send the array or object itself, not text that spells it",
  forAuthors: ["send % as JSON text", "flatten it, or show an example in its description"],
  propose({ value, shape, name, depth }, context) {
    if (!shape.admits(Kind.array | Kind.object) || !startsLikeContainer(value as string)) return undefined;
    const text = withoutClosers(value as string, name);
    const container = readAllowedContainer(text, context.maxDepth - depth, context);
    return container === undefined ? undefined : { value: container, certain: shape.admits(kindOf(container)) };
  },
};
