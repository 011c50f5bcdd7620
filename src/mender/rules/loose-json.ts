import type { Rule } from "./types.js";

/** Each lets argument text depart from JSON in one way. The parser in `syntax/` does the reading. */
export const LOOSE_JSON_RULES: readonly Rule[] = [
  {
    name: "strip-surroundings",
    description: "Removes a fence, prose or template tokens from around the JSON object.",
    advice: "send the JSON object alone, with no fence, prose or token around it",
    allows: "surroundings",
  },
  {
    name: "fix-quotes",
    description: "Reads bare keys, single or curly quotes, and pairs of unescaped quotes inside a string.",
    advice: "put keys and strings in double quotes and escape quotes inside them",
    allows: "quotes",
  },
  {
    name: "quote-bare-value",
    description: "Reads an unquoted path, address, date, listed value or long id as the string that its field wants.",
    advice: "put every string in double quotes",
    allows: "bare-value",
  },
  {
    name: "fix-commas",
    description: "Drops a trailing comma and adds a missing one.",
    advice: "put one comma between members and none after the last",
    allows: "commas",
  },
  {
    name: "read-python-literal",
    description: "Reads Python's `True`, `False`, `None` and tuples.",
    advice: "write JSON (true, false, null, [...]), not Python",
    allows: "python",
  },
  {
    name: "escape-control-characters",
    description: "Keeps raw line breaks and tabs in a string, and skips escaped ones between members.",
    advice: String.raw`write line breaks and tabs inside strings as \n and \t`,
    allows: "control-characters",
  },
  {
    name: "keep-backslashes",
    description: "Keeps a backslash that starts no escape, as in a Windows path or a regular expression.",
    advice: String.raw`write a backslash as \\`,
    allows: "lone-backslashes",
  },
  {
    name: "decode-twice",
    description: "Decodes arguments that were encoded as JSON more than once.",
    advice: "encode the arguments as JSON once, not twice",
    allows: "double-encoding",
  },
  {
    name: "drop-repeated-object",
    description: "Keeps one copy of an object that was sent twice, or after an empty one.",
    advice: "send one JSON object",
    allows: "repeated-object",
  },
  {
    name: "balance-braces",
    description: "Drops spare braces, and adds the last one where nothing can have been cut off.",
    advice: "close each brace exactly once",
    allows: "braces",
  },
  {
    name: "repair-structure",
    description: "Reads past comments, odd spaces and a missing colon.",
    advice: "send plain JSON, with no comments and a colon after each key",
    allows: "structure",
  },
  {
    name: "read-empty-arguments",
    description: "Reads empty text, `null` or `[]` as a call with no arguments.",
    advice: "send {} when there are no arguments",
    allows: "no-arguments",
  },
];
