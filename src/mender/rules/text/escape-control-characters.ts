import type { Rule } from "../types.js";

export const escapeControlCharacters: Rule = {
  name: "escape-control-characters",
  description: "Keeps raw line breaks and tabs in a string, and skips escaped ones between members.",
  advice: String.raw`write line breaks and tabs inside strings as \n and \t`,
  allows: "control-characters",
};
