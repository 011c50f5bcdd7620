import { Kind, kindOf } from "../../../schema/kinds.js";
import type { Rule } from "../types.js";

export const swapEmptyContainer: Rule = {
  name: "swap-empty-container",
  description: "Turns `{}` into `[]`, or the reverse, for a required field.",
  kinds: Kind.array | Kind.object,
  advice: "write an empty array as [] and an empty object as {}",
  propose({ value, whole, optional, depth }) {
    if (optional || depth === 0 || whole.admits(kindOf(value)) || Object.keys(value as object).length > 0)
      return undefined;
    return { value: Array.isArray(value) ? {} : [] };
  },
};
