import { jsonrepair } from "jsonrepair";
import { countOf, matchAt } from "../text/words.js";
import { endOfString } from "./nesting.js";

/** `jsonrepair` slows down more than linearly. */
const LONGEST_SKELETON = 20_000;
const FILLER = /(?:\s|\p{Cf})+|(?:\/\/|# )[^\n\r\u2028\u2029]*|\/\*.*?\*\//suy;
const WORD = /[\p{L}\d_$.+-]+/uy;
/** A comment may stand for items that were left out. */
const ELISION = /\.\.\.|…|\b(?:etc|rest|more(?! than)|remaining|omitted|truncated|unchanged|todo)\b/i;

/** In Python, `10 // 2` is a division. */
const DIVISOR = /^\/\/ ?\d+\s*(?:[,}\]]|$)/;

/** Where a line break was lost, a comment runs on over the next member. One that starts with a member is meant so. */
const SWALLOWED_MEMBER = /^(?:\/\/|#) *[^\s"'].*["'][\w-]{1,64}["'] ?:/;

/** A key, a value or a bracket, with the comma or colon that stands before it. */
interface Piece {
  text: string;
  separator: string;
}

interface Skeleton {
  /** The text with a number in quotes for each key and value. */
  text: string;
  pieces: Piece[];
  end: number;
}

const isBracket = (text: string): boolean => /^[{}[\]]$/.test(text);
const isComment = (filler: string): boolean => /^[/#]/.test(filler);

/** Where quotes were not escaped, `"//cdn.example"` in a string looks like a comment. */
function mayBeContent(filler: string, before: string | undefined): boolean {
  if (!isComment(filler)) return false;
  return (
    before === '"' ||
    countOf(filler, '"') % 2 === 1 ||
    [ELISION, DIVISOR, SWALLOWED_MEMBER].some((sign) => sign.test(filler))
  );
}

/** `jsonrepair` knows neither Python's comments nor every odd space. */
function inKnownSpelling(token: string): string {
  return token
    .replace(/^#/, "//")
    .replace(/[\r\u2028\u2029]/g, "\n")
    .replace(/[\f\v\p{Cf}]/gu, " ");
}

/** The container that opens at `start`. Undefined when it is cut off, too long, or holds anything unknown. */
function skeletonOf(text: string, start: number): Skeleton | undefined {
  const skeleton: Skeleton = { text: "", pieces: [], end: start };
  let [separator, depth, followsComment] = ["", 0, false];
  while (skeleton.end < text.length && skeleton.text.length < LONGEST_SKELETON) {
    const at = skeleton.end;
    const first = text[at] as string;
    const filler = matchAt(FILLER, text, at)?.[0];
    const isQuote = first === '"' || first === "'";
    const token =
      filler ?? (isQuote ? text.slice(at, endOfString(text, at) + 1) : (matchAt(WORD, text, at)?.[0] ?? first));
    const isScalar = filler === undefined && (isQuote || matchAt(WORD, token, 0) !== undefined);
    skeleton.end += token.length;
    skeleton.text += isScalar ? `"${skeleton.pieces.length}"` : inKnownSpelling(token);
    if (filler !== undefined) {
      if (mayBeContent(filler, text[at - 1])) return undefined;
      followsComment ||= isComment(filler);
    } else if (first === "," || first === ":") {
      separator += first;
    } else {
      if (!(isScalar || isBracket(token)) || token.includes("\n")) return undefined;
      // A word that touches the quote before it is more likely inside a string that holds quotes.
      if (isScalar && !isQuote && /["']/.test(text[at - 1] ?? "")) return undefined;
      // A comment that is all that a container holds stands for its contents.
      if (followsComment && /^[{[][}\]]$/.test(skeleton.pieces.at(-1)?.text + token)) return undefined;
      skeleton.pieces.push({ text: token, separator });
      [separator, followsComment] = ["", false];
      if (isBracket(token)) depth += token === "{" || token === "[" ? 1 : -1;
      if (depth === 0) return skeleton;
    }
  }
  return undefined;
}

function repairedPieces(skeleton: string): Piece[] | undefined {
  try {
    return skeletonOf(jsonrepair(skeleton), 0)?.pieces;
  } catch {
    return undefined;
  }
}

/** Whether `mended` may be put before a piece without a guess. A separator that was sent is never replaced. */
function isSureSeparator(pieces: Piece[], index: number, mended: string, isField: (key: string) => boolean): boolean {
  const { separator } = pieces[index] as Piece;
  const before = pieces[index - 1]?.text ?? "";
  const isKey = pieces[index + 1]?.separator === ":";
  if (separator !== "" || mended === "") return true;
  return mended === ":" ? isField(before) : isKey || isBracket(before);
}

/**
 * The last resort for faults of structure: comments, odd spaces, a missing colon. `jsonrepair` deletes backslashes and
 * completes cut-off text, so it gets a skeleton alone, and may change nothing in it but commas and colons.
 */
export function withMendedStructure(
  text: string,
  start: number,
  isField: (key: string) => boolean,
): string | undefined {
  const skeleton = skeletonOf(text, start);
  const mended = skeleton && repairedPieces(skeleton.text);
  if (!skeleton || mended?.length !== skeleton.pieces.length) return undefined;
  const { pieces, end } = skeleton;
  const isFaithful = mended.every((piece, index) => {
    const original = (pieces[index] as Piece).text;
    const isSame = piece.text === (isBracket(original) ? original : `"${index}"`);
    return isSame && isSureSeparator(pieces, index, piece.separator, isField);
  });
  if (!isFaithful) return undefined;
  // A spare comma stays for the parser to judge, since after a last quote it hints at cut-off text.
  const body = pieces.map((piece, index) => `${piece.separator || mended[index]?.separator} ${piece.text}`).join("");
  return text.slice(0, start) + body.trimStart() + text.slice(end);
}
