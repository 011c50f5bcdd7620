import { addTo } from "../../../json/lists.js";
import { Kind } from "../../../schema/kinds.js";
import type { Shape } from "../../../schema/shape.js";
import { trimTokens } from "../../../syntax/strip-markup.js";
import type { Rule } from "../types.js";

const LONGEST_CHOICE = 300;

/** `-D` and `-d` are two flags, `%M` and `%m` two formats, and `1M` is a month or a million where `1m` is a minute. */
const CASE_ALWAYS_MATTERS = /^(?:-[a-z]{1,4}|[ugoa]?\+[a-z]|[/\\][a-z]|\d+ ?m|m(?:w|wh|v))$|%[a-z]\b/i;
/** `Mb` is not `MB`, nor `mA` `MA`. All in one case, such a word may just as well be a country's code. */
const UNIT =
  /^[\d.]* ?(?:[kmgtp]i?b(?:ps|\/s)?|m(?:a|ah|hz|s|m|g|j|pa|l|n|ω|t|f|h|k|ev|sv|bq|gy|bar|bit|mol|ohm)|nm|kn|pa|cal)$/i;

const hasBothCases = (text: string): boolean => text !== text.toLowerCase() && text !== text.toUpperCase();

function differInMeaning(sent: string, listed: string, all: unknown[]): boolean {
  if (sent === listed) return false;
  // Beside hours or days, `m` is a minute and `M` a month. Beside `f`, both mean male.
  if (/^m$/i.test(listed)) return all.some((other) => /^[hdw]$/i.test(String(other)));
  return CASE_ALWAYS_MATTERS.test(listed) || (UNIT.test(listed) && (hasBothCases(sent) || hasBothCases(listed)));
}

/** Signs and the gaps between digits carry meaning: `-name` is not `name`, nor `1-5` `15`. */
function fold(text: string): string {
  return text
    .trim()
    .toLowerCase()
    .replace(/(?<=\p{L})[\s_-]+(?=[\p{L}\d])|(?<=\d)[\s_-]+(?=\p{L})/gu, "");
}

const choicesByShape = new WeakMap<Shape, Map<string, string[]>>();

function choicesByFold(shape: Shape): Map<string, string[]> {
  let choices = choicesByShape.get(shape);
  if (!choices) {
    choices = new Map();
    for (const choice of shape.listedValues) if (typeof choice === "string") addTo(choices, fold(choice), choice);
    choicesByShape.set(shape, choices);
  }
  return choices;
}

/** The listed strings that differ from the value only in case, separators or leaked tokens. */
export function listedMatches(shape: Shape, value: unknown): string[] {
  const text = typeof value === "string" || typeof value === "boolean" ? String(value) : undefined;
  if (shape.listedValues.length === 0 || text === undefined || text.length > LONGEST_CHOICE) return [];
  const plain = (text.includes("<") ? trimTokens(text) : text).trim();
  return (
    choicesByFold(shape)
      .get(fold(plain))
      ?.filter((listed) => !differInMeaning(plain, listed, shape.listedValues)) ?? []
  );
}

export const matchEnum: Rule = {
  name: "match-enum",
  description: "Matches a listed value that differs only in case or separators.",
  kinds: Kind.string | Kind.boolean,
  advice: "spell the value exactly as the schema lists it",
  forAuthors: ["misspell a value of %", "ignore case, or use the spelling that models send"],
  propose({ value, shape }) {
    const matches = listedMatches(shape, value);
    return matches.length === 1 && matches[0] !== value ? { value: matches[0] } : undefined;
  },
};
