import { matchAt } from "../../text/words.js";

const LINE_HEAD = /([ \t]*)(?:(?:[-*+]|\d{1,9}[.)]) +)?(`{3,}|~{3,})?/y;
const UNFINISHED_REST = /(?:[-*+]|\d{1,9}[.)]?|`{1,2}|~{1,2}|[ \t\r]*)$/y;
const FENCE_AT_LINE_END = /```[\w+-]{0,12}\r?$/;
const BLANK_REST = /[ \t\r]*(?:\n|$)/y;

/** Follows Markdown line by line, to know what is only quoted: fences, code spans, block quotes and indented code. */
export class Quotation {
  /** The marks that opened the fence. One that is never closed runs to the end. */
  #fence: string | undefined;
  /** A fence in a list is indented, and so is its end. */
  #fenceColumn = 0;
  #isFenceNew = false;
  #spanLength = 0;
  /** A block quote goes on until a blank line, also over lines with no `>`. */
  #isInBlockQuote = false;
  #isLineQuoted = false;

  get isQuoted(): boolean {
    return this.#fence !== undefined || this.#isLineQuoted || this.#spanLength > 0;
  }

  /** Whether more text could still change what kind of line this is. */
  static isHeadUnfinished(text: string, at: number): boolean {
    const [head = ""] = matchAt(LINE_HEAD, text, at) ?? [];
    return matchAt(UNFINISHED_REST, text, at + head.length) !== undefined;
  }

  /** Takes in the start of a line, and returns where its content begins. */
  startLine(text: string, at: number): number {
    const [head = "", indent = "", marks] = matchAt(LINE_HEAD, text, at) ?? [];
    const fence = this.#fence;
    [this.#spanLength, this.#isFenceNew] = [0, fence === undefined && marks !== undefined];
    const isClosing =
      fence !== undefined &&
      marks?.startsWith(fence) &&
      head === indent + marks &&
      indent.length <= Math.max(3, this.#fenceColumn) &&
      matchAt(BLANK_REST, text, at + head.length);
    if (marks && fence === undefined) this.#fenceColumn = head.length - marks.length;
    this.#fence = isClosing ? undefined : (fence ?? marks);
    const isBlank = matchAt(BLANK_REST, text, at) !== undefined;
    this.#isInBlockQuote = !isBlank && fence === undefined && (this.#isInBlockQuote || text[at + head.length] === ">");
    this.#isLineQuoted = this.#isInBlockQuote || indent.length >= 4 || indent.includes("\t");
    return at + (marks ? head : indent).length;
  }

  /** Takes in the last characters of a line. Models also open a fence after a few words, which Markdown does not allow. */
  endLine(ending: string): void {
    if (this.#fence !== undefined || this.#spanLength < 3 || !FENCE_AT_LINE_END.test(ending)) return;
    this.#fence = "`".repeat(this.#spanLength);
    this.#fenceColumn = 0;
  }

  /** Takes in a run of backticks within a line. */
  backticks(length: number): void {
    // A fence's first line holds no further backticks, so this was a code span.
    if (this.#isFenceNew && this.#fence === "`".repeat(length)) this.#fence = undefined;
    else if (this.#spanLength === 0 || this.#spanLength === length) this.#spanLength = length - this.#spanLength;
  }
}
