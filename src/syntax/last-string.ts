import { countOf } from "../text/words.js";
import type { StringReader } from "./strings.js";
import { withoutTokens } from "./strip-markup.js";

/** A whole value hardly ever ends like this, while in code a string often opens here: `x = "`, `f("`, `print(f"`, `c == '"`. */
const BEFORE_OPERAND = /\w.*(?:[=+?] |[([])$|\b(?:return|case) $|\([^)]*, $|[(=] ?[fr]$|[\s(=]'$/;
/** A string may open after any of these, but many a whole value ends in one too. */
const BEFORE_ANY_STRING = /[ \t(=[,:+{<>!?&|;][bfruL$@]?$/;
const LONGEST_LINE = 400;

function isInBackticks(line: string): boolean {
  return countOf(line, "`") % 2 === 1;
}

/** Weaker evidence than a backtick, since `the dogs'` and `5'` are whole. */
function isInSingleQuotes(line: string): boolean {
  return countOf(line.replace(/(?<=\w)'(?=\w)/g, ""), "'") % 2 === 1;
}

/**
 * Whether the text that was just read may instead be cut off inside its last string. Where quotes were not escaped,
 * `{"code": "end = "}` is whole, or the start of `{"code": "end = "}"; more"}`.
 */
export function mayEndInsideString(
  { text, at, lastString, liberties, escaping }: StringReader,
  hitTokenLimit = false,
): boolean {
  if (!lastString || (liberties.size === 0 && at === text.length)) return false;
  // A writer who escapes quotes would have escaped this one, had it been part of the string.
  if (escaping.hasEscapedQuote && text[lastString[1]] === '"') return false;
  const [start, quote, end] = lastString;
  const closers = text.slice(end, at);
  if (!/^[\s,}\])]*$/.test(closers)) return false;
  const rest = withoutTokens(text.slice(at))
    .replace(/^\s*```/, "")
    .trim();
  if (rest !== "" && escaping.hasRawText) return true;
  const line = text.slice(Math.max(start, quote - LONGEST_LINE), quote).replace(/^.*(?:[\n"]|\\n(?!')|```)/s, "");
  const isFenceOpen = /^\s*```/.test(text) && !text.includes("```", at);
  // A spare brace is a common slip, unless the line has just opened one.
  const goesOn = /[^\s}\]]/.test(rest) || (rest !== "" && line.endsWith("{"));
  const looksCutOff = goesOn || isFenceOpen || escaping.hasRawQuote || hitTokenLimit;
  const hasSlip = rest !== "" || escaping.hasRawControl || closers.includes(",") || liberties.has("braces");
  if (looksCutOff && BEFORE_ANY_STRING.test(line)) return true;
  return BEFORE_OPERAND.test(line) || isInBackticks(line) || ((looksCutOff || hasSlip) && isInSingleQuotes(line));
}
