import type { Rule } from "../types.js";

export const quoteBareValue: Rule = {
  name: "quote-bare-value",
  description: "Reads an unquoted path, address, date, listed value or long id as the string that its field wants.",
  advice: "put every string in double quotes",
  allows: "bare-value",
};
