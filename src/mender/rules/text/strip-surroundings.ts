import type { Rule } from "../types.js";

export const stripSurroundings: Rule = {
  name: "strip-surroundings",
  description: "Removes a fence, prose or template tokens from around the JSON object.",
  advice: "send the JSON object alone, with no fence, prose or token around it",
  allows: "surroundings",
};
