import { asArray } from "../../../json/values.js";
import { readContainerText } from "../../../syntax/argument-text.js";
import { Unreadable } from "../../../syntax/readings.js";
import { holdsCallMarkup, trimTokens } from "../../../syntax/strip-markup.js";
import type { Damage, InspectionContext, Place, Rule } from "../types.js";
import { isKnownFile, isPlainFileName } from "./file-evidence.js";

const LIST_TEXT = /^\s*\[\s*["']/;
/** `C:\temp` written with one backslash, which JSON reads as a tab. */
const EATEN_BACKSLASH = /^[A-Za-z]:[\b\f\n\r\t]/;

function faultIn(path: string, { isRepairing }: InspectionContext): string | undefined {
  if (path.includes("\0")) return "a path cannot hold a NUL; write letters as they are, not as \\u escapes";
  if (isRepairing && EATEN_BACKSLASH.test(path)) return "in JSON, write each backslash twice";
  // Text of several lines is no path, whatever its field is called.
  const inner = path.includes("\n") ? "" : trimTokens(path);
  return holdsCallMarkup(inner) ? "it holds the call's markup; send the path as plain text" : undefined;
}

/** A path through data is often written as a list, so it takes a sign that files are meant. */
function listDamage(path: string, place: Place, context: InspectionContext): Damage | undefined {
  const list = LIST_TEXT.test(path) ? readContainerText(path, context.maxDepth) : undefined;
  if (!list || list instanceof Unreadable) return undefined;
  const isSuspicion = !isKnownFile(place, context);
  if (isSuspicion && !asArray(list.value).every(isPlainFileName)) return undefined;
  return { code: "bad-path", message: "it is the text of a list; send one plain path here", isSuspicion };
}

export const refuseBadPath: Rule = {
  name: "refuse-bad-path",
  description: "Refuses a path that holds a NUL, the text of a list, or markup that cannot be cut off its ends.",
  advice: "send one path, as plain text",
  marks: { path: "\0[<\b\f\n\r\t" },
  inspectText(text, place, context) {
    if (!place.isPath) return undefined;
    const message = faultIn(text, context);
    return message === undefined ? listDamage(text, place, context) : { code: "bad-path", message };
  },
};
