import { countOf } from "../text/words.js";
import type { StringReader } from "./strings.js";
import { withoutTokens } from "./strip-markup.js";

/** In code, a quote after one of these opens a string: `x = "`, `f("`, `print(f"`. */
const BEFORE_OPENING_QUOTE = /(?:[ \t(=[,:+{<>!?&|;]|(?<![\w\\])[bfruL$@])$/;
/** A value hardly ever ends like this, so such a quote is in doubt even where the text ends neatly. */
const BEFORE_OPERAND = /\w.*(?:[=+?] |[([])$/;
const LONGEST_LINE = 400;

function looksLikeOpeningQuote(line: string): boolean {
  const withoutApostrophes = line.replace(/(?<=\w)'(?=\w)/g, "");
  const isInOtherQuotes = ["'", "`"].some((quote) => countOf(withoutApostrophes, quote) % 2 === 1);
  return isInOtherQuotes || BEFORE_OPENING_QUOTE.test(line);
}

/**
 * Whether the text that was just read may instead be cut off inside its last string. Where quotes were not escaped,
 * `{"code": "end = "}` is whole, or the start of `{"code": "end = "}"; more"}`.
 */
export function mayEndInsideString({ text, at, lastString, liberties, sawUnescapedText }: StringReader): boolean {
  if (!lastString || (liberties.size === 0 && at === text.length)) return false;
  const [start, quote, end] = lastString;
  const closers = text.slice(end, at);
  if (!/^[\s,}\])]*$/.test(closers)) return false;
  const rest = withoutTokens(text.slice(at))
    .replace(/^\s*```/, "")
    .trim();
  const isFenceOpen = /^\s*```/.test(text) && !text.includes("```", at);
  const hasOddEnd = rest !== "" || isFenceOpen || closers.includes(",") || liberties.has("braces");
  if (rest !== "" && sawUnescapedText) return true;
  const line = text.slice(Math.max(start, quote - LONGEST_LINE), quote).replace(/^.*[\n"]/s, "");
  return hasOddEnd || sawUnescapedText ? looksLikeOpeningQuote(line) : BEFORE_OPERAND.test(line);
}
