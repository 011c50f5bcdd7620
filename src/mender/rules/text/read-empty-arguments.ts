import type { Rule } from "../types.js";

export const readEmptyArguments: Rule = {
  name: "read-empty-arguments",
  description: "Reads empty text, `null` or `[]` as a call with no arguments.",
  advice: "send {} when there are no arguments",
  allows: "no-arguments",
};
