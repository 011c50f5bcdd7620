import type { Rule } from "../types.js";

export const balanceBraces: Rule = {
  name: "balance-braces",
  description: "Drops spare braces, and adds the last one where nothing can have been cut off.",
  advice: "close each brace exactly once",
  allows: "braces",
};
