import type { Rule } from "../types.js";

export const fixCommas: Rule = {
  name: "fix-commas",
  description: "Drops a trailing comma and adds a missing one.",
  advice: "put one comma between members and none after the last",
  allows: "commas",
};
