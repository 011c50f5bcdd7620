import type { Rule } from "../types.js";

export const repairStructure: Rule = {
  name: "repair-structure",
  description: "Reads past comments, odd spaces and a missing colon.",
  advice: "send plain JSON, with no comments and a colon after each key",
  allows: "structure",
};
