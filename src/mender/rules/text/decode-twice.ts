import type { Rule } from "../types.js";

export const decodeTwice: Rule = {
  name: "decode-twice",
  description: "Decodes arguments that were encoded as JSON more than once.",
  advice: "encode the arguments as JSON once, not twice",
  allows: "double-encoding",
};
