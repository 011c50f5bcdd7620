import { Kind } from "../../../schema/kinds.js";
import type { Rule } from "../types.js";

export const stringifyInteger: Rule = {
  name: "stringify-integer",
  description: "Puts a whole number in quotes where a string is wanted.",
  // A fraction has lost its spelling: 3.1 may have been version 3.10.
  kinds: Kind.integer,
  advice: "send this value as a string, in quotes",
  forAuthors: ["send a number for %", "accept integers"],
  propose({ value, shape, whole }, context) {
    const isPlain = shape.admits(Kind.string) && !whole.admits(Kind.number) && Number.isSafeInteger(value);
    return isPlain && !context.wasSpelledAsFraction(value as number) ? { value: String(value) } : undefined;
  },
};
