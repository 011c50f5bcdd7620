import type { Rule } from "../types.js";

export const fixQuotes: Rule = {
  name: "fix-quotes",
  description: "Reads bare keys, single or curly quotes, and pairs of unescaped quotes inside a string.",
  advice: "put keys and strings in double quotes and escape quotes inside them",
  allows: "quotes",
};
