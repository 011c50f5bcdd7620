import { Kind } from "../../../schema/kinds.js";
import { trimTokens, unquoted, withoutClosers } from "../../../syntax/strip-markup.js";
import type { Rule } from "../types.js";
import { isKnownFile, isPlainFileName } from "./file-evidence.js";

/** In `/srv/<function>` the tag stands for a name. Without it, the path would be the whole folder. */
const PLACEHOLDER = /^<(?!escape)[a-z]+>[/\\][^<]*$|^[^<]*[/\\]<(?!escape)[a-z]+>$/;

/** The path without leaked tokens around it, and without a pair of backticks or quotes if it names a file. */
export function withoutMarkup(path: string, field: string, isFile = (): boolean => true): string {
  if (path.includes("<") && PLACEHOLDER.test(path)) return path;
  const trimmed = trimTokens(withoutClosers(path, field));
  const inner = /^(``)([^`]+)\1$/.exec(trimmed.trim())?.[2] ?? unquoted(trimmed.trim());
  const plain = inner !== undefined && (isPlainFileName(inner) || isFile()) ? inner : trimmed;
  return plain === "" || plain.includes("\n") ? path : plain;
}

export const stripPathMarkup: Rule = {
  name: "strip-path-markup",
  description: "Removes backticks, quotes or leaked tokens from around a path.",
  kinds: Kind.string,
  advice: "send a path as plain text, with no backticks, quotes or tags around it",
  marks: { path: "`<[\"'“‘" },
  inspectText: (text, place, context) =>
    place.isPath && withoutMarkup(text, place.name, () => isKnownFile(place, context)) !== text
      ? { code: "bad-path" }
      : undefined,
  propose(site, context) {
    const { value, isPath } = site;
    const plain = isPath ? withoutMarkup(value as string, site.name, () => isKnownFile(site, context)) : value;
    return plain === value ? undefined : { value: plain };
  },
};
