import { readContainerText } from "../../../syntax/argument-text.js";
import { Unreadable } from "../../../syntax/readings.js";
import { holdsCallMarkup, trimTokens } from "../../../syntax/strip-markup.js";
import type { InspectionContext, Rule } from "../types.js";

const LIST_TEXT = /^\s*\[\s*["']/;
/** `C:\temp` written with one backslash, which JSON reads as a tab. */
const EATEN_BACKSLASH = /^[A-Za-z]:[\b\f\n\r\t]/;

function faultIn(path: string, { isRepairing, maxDepth }: InspectionContext): string | undefined {
  if (path.includes("\0")) return "a path cannot hold a NUL; write letters as they are, not as \\u escapes";
  if (LIST_TEXT.test(path) && !(readContainerText(path, maxDepth) instanceof Unreadable))
    return "it is the text of a list; send one plain path here";
  if (isRepairing && EATEN_BACKSLASH.test(path)) return "in JSON, write each backslash twice";
  // Text of several lines is no path, whatever its field is called.
  const inner = path.includes("\n") ? "" : trimTokens(path);
  return holdsCallMarkup(inner) ? "it holds the call's markup; send the path as plain text" : undefined;
}

export const refuseBadPath: Rule = {
  name: "refuse-bad-path",
  description: "Refuses a path that holds a NUL, the text of a list, or markup that cannot be cut off its ends.",
  advice: "send one path, as plain text",
  marks: { path: "\0[<\b\f\n\r\t" },
  inspectText(text, { isPath }, context) {
    const message = isPath ? faultIn(text, context) : undefined;
    return message === undefined ? undefined : { code: "bad-path", message };
  },
};
