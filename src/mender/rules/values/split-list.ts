import { Kind } from "../../../schema/kinds.js";
import type { Shape } from "../../../schema/shape.js";
import { startsLikeContainer } from "../../../syntax/argument-text.js";
import { exactNumber } from "../../../syntax/numbers.js";
import type { Rule } from "../types.js";
import { listedMatches } from "./match-enum.js";

/** `1,250,000`, and India's `12,50,000`. */
const THOUSANDS = /^-?(?:\d{1,3}(?:,\d{3})+|\d\d?(?:,\d\d)+,\d{3})(?:\.\d+)?$/;
/** `1,5` and `1.234,56`, as much of the world writes a fraction. */
const DECIMAL_COMMA = /^-?(?:\d+|\d{1,3}(?:\.\d{3})+),\d+$/;
const SEPARATORS = [",", ";", "\n", "，", "、", "；"];
const SEPARATOR = new RegExp(SEPARATORS.join("|"));

function partsOf(text: string): string[] {
  return text.split(SEPARATOR).map((part) => part.trim());
}

function readsAsItem(part: string, item: Shape): boolean {
  return item.accepts(part) || item.accepts(exactNumber(part)) || listedMatches(item, part).length > 0;
}

/** Whether the text could be a comma, semicolon or line list. Only an item's form rules that out, not its length. */
export function mayBeList(text: string, item: Shape): boolean {
  const parts = partsOf(text);
  return (
    parts.length > 1 &&
    parts.every((part) => part === "" || readsAsItem(part, item) || item.brokenKeyword(part)?.endsWith("Length"))
  );
}

export const splitList: Rule = {
  name: "split-list",
  description: "Splits separated values, where the whole text cannot be one item.",
  kinds: Kind.string,
  advice: "send an array with one element for each value",
  forAuthors: ["send % as a separated list", "show an array in its description"],
  propose({ value, shape }) {
    const text = (value as string).trim();
    if (!shape.admits(Kind.array) || startsLikeContainer(text) || THOUSANDS.test(text)) return undefined;
    const item = shape.item(0);
    if (item.admits(Kind.fraction) && DECIMAL_COMMA.test(text)) return undefined;
    // In `1,500, 2,500` only the comma with a space separates.
    if (/\d,\d/.test(text) && text.includes(", ")) return undefined;
    // Where the whole text is a good item too, or only too long, the schema does not settle it.
    const isSettled =
      SEPARATORS.filter((mark) => text.includes(mark)).length === 1 &&
      !item.accepts(text) &&
      item.brokenKeyword(text) !== "maxLength";
    return isSettled && partsOf(text).every((part) => readsAsItem(part, item)) ? { value: partsOf(text) } : undefined;
  },
};
