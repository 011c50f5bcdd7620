import { Kind } from "../../../schema/kinds.js";
import { unquoted } from "../../../syntax/strip-markup.js";
import type { Rule } from "../types.js";

export const stripQuotes: Rule = {
  name: "strip-quotes",
  description: "Removes a second pair of quotes from a value that fails with them.",
  kinds: Kind.string,
  advice: "send the value without a second pair of quotes",
  propose({ value, shape }) {
    const inner = unquoted((value as string).trim());
    // In free text that is merely too long, the quotes are content.
    return inner === undefined || shape.brokenKeyword(value) === "maxLength" ? undefined : { value: inner };
  },
};
