import { Kind } from "../../../schema/kinds.js";
import { trimTokens, unquoted, withoutClosers } from "../../../syntax/strip-markup.js";
import type { Rule } from "../types.js";

/** In `/srv/<function>` the tag stands for a name. Without it, the path would be the whole folder. */
const PLACEHOLDER = /^<(?!escape)[a-z]+>[/\\][^<]*$|^[^<]*[/\\]<(?!escape)[a-z]+>$/;

/** The path without a pair of backticks or quotes, or leaked tokens, around it. */
export function withoutMarkup(path: string, field: string): string {
  if (PLACEHOLDER.test(path)) return path;
  const trimmed = trimTokens(withoutClosers(path, field));
  const plain = /^(``)([^`]+)\1$/.exec(trimmed.trim())?.[2] ?? unquoted(trimmed.trim()) ?? trimmed;
  return plain === "" || plain.includes("\n") ? path : plain;
}

export const stripPathMarkup: Rule = {
  name: "strip-path-markup",
  description: "Removes backticks, quotes or leaked tokens from around a path.",
  kinds: Kind.string,
  advice: "send a path as plain text, with no backticks, quotes or tags around it",
  marks: { path: "`<[\"'“‘" },
  inspectText: (text, { isPath, name }) =>
    isPath && withoutMarkup(text, name) !== text ? { code: "bad-path" } : undefined,
  propose({ value, isPath, name }) {
    const plain = isPath ? withoutMarkup(value as string, name) : value;
    return plain === value ? undefined : { value: plain };
  },
};
