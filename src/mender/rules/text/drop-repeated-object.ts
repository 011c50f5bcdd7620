import type { Rule } from "../types.js";

export const dropRepeatedObject: Rule = {
  name: "drop-repeated-object",
  description: "Keeps one copy of an object that was sent twice, or after an empty one.",
  advice: "send one JSON object",
  allows: "repeated-object",
};
