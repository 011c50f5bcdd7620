import { Kind } from "../../../schema/kinds.js";
import { withoutClosers } from "../../../syntax/strip-markup.js";
import type { Rule } from "../types.js";

export const parseBoolean: Rule = {
  name: "parse-boolean",
  description: "Reads `true` or `false` sent as text.",
  kinds: Kind.string,
  advice: "send true or false without quotes",
  forAuthors: ["send % as a string", 'accept "true" and "false"'],
  propose({ value, shape, name }) {
    if (!shape.admits(Kind.boolean)) return undefined;
    const word = withoutClosers(value as string, name)
      .trim()
      .toLowerCase();
    return word === "true" || word === "false" ? { value: word === "true" } : undefined;
  },
};
