import { Kind } from "../../../schema/kinds.js";
import type { Rule } from "../types.js";

const LINK = /\[([^[\]\n]{1,4096})\]\(((?:[^()[\]\n]|\([^()[\]\n]{0,64}\)){1,4096})\)/g;

function isAutoLink(text: string, target: string): boolean {
  // `report[1](1).pdf` is a twice-numbered copy.
  if (text === target) return !/^\d+$/.test(text);
  // Auto-linkers add a scheme, and may lower-case what they take for a host or end it with a slash.
  const address = /^https?:\/\/(.+)$/.exec(target)?.[1]?.toLowerCase();
  return address === text.toLowerCase() || address === `${text.toLowerCase()}/`;
}

/** The path with each link whose text equals its target replaced by that text. */
export function withoutAutoLinks(path: string): string {
  if (!path.includes("](") || path.includes("\n")) return path;
  return path.replace(LINK, (link: string, text: string, target: string) => (isAutoLink(text, target) ? text : link));
}

export const unlinkPath: Rule = {
  name: "unlink-path",
  description: "Replaces a markdown auto-link in a path by its text.",
  kinds: Kind.string,
  advice: "send a path as plain text, not as a markdown link",
  forAuthors: ["send a markdown link for %", "say that it is a plain path passed to the file system"],
  marks: { path: "]" },
  inspectText: (text, { isPath }) => (isPath && withoutAutoLinks(text) !== text ? { code: "bad-path" } : undefined),
  propose({ value, isPath }) {
    const plain = isPath ? withoutAutoLinks(value as string) : value;
    return plain === value ? undefined : { value: plain };
  },
};
