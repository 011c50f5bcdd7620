import type { Rule } from "../types.js";

export const keepBackslashes: Rule = {
  name: "keep-backslashes",
  description: "Keeps a backslash that starts no escape, as in a Windows path or a regular expression.",
  advice: String.raw`write a backslash as \\`,
  allows: "lone-backslashes",
};
