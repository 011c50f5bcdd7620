const ESCAPED_BREAKS_PER_SLIP = 10;
/** A shell, a template or markdown has taught the model to escape these, so the backslash may not be meant. */
const OFTEN_ESCAPED_NEEDLESSLY = /[$_!#&<>@%~]/;
/** Where `\b` or `\t` more likely starts a word boundary, a TeX command or a Windows folder than a control character. */
const SOURCE_BACKSLASH =
  /(?<!\\)\\(?:[bf]|t(?:ext[a-z]*\{|itle|ableof|heta|imes)|n(?:ew[a-z]|oindent)|r(?:ef\{|ight))|\b[A-Z]:\\[nrt][a-z]/;
const APOSTROPHE = /^\w'\w$/;

/** What the strings of one text show of how they were written: as JSON with a slip, or as source that was never escaped. */
export class Escaping {
  hasRawQuote = false;
  hasRawControl = false;
  hasEscapedQuote = false;
  /** Any escape but that of a quote. */
  hasEscape = false;
  hasLoneBackslash = false;
  #hasNeedlessEscape = false;
  #hasMeantBackslash = false;
  /** The contents of the strings that are yet to be judged, as they were written. */
  spellings: string[] = [];

  get hasRawText(): boolean {
    return this.hasRawQuote || this.hasRawControl;
  }

  /** Notes a backslash that starts no escape, by the character after it. */
  noteLoneBackslash(next: string): void {
    this.hasLoneBackslash = true;
    this.#hasNeedlessEscape ||= OFTEN_ESCAPED_NEEDLESSLY.test(next);
    this.#hasMeantBackslash ||= /\p{L}/u.test(next);
  }

  /** `\$5` alone may be a slip. Beside `\d` it is from a writer who does not double backslashes. */
  get mayBeNeedless(): boolean {
    return this.#hasNeedlessEscape && !this.#hasMeantBackslash;
  }

  /** Whether an escape beside raw text is surely one. In source that was never escaped, `\n` is two characters. */
  get isMeantAsJson(): boolean {
    if (this.hasRawQuote || this.hasLoneBackslash) return false;
    const { rawBreaks, escapedBreaks, hasMixedIndent, hasEscapeInLiteral } = linesOf(this.spellings);
    if (escapedBreaks >= ESCAPED_BREAKS_PER_SLIP * Math.max(1, rawBreaks)) return true;
    const mayBeSource = hasEscapeInLiteral || this.spellings.some((spelling) => SOURCE_BACKSLASH.test(spelling));
    return !mayBeSource && (this.hasEscapedQuote || hasMixedIndent);
  }
}

interface Lines {
  rawBreaks: number;
  escapedBreaks: number;
  /** Of a line break and the tab that indents the next line, one is raw and one escaped. */
  hasMixedIndent: boolean;
  /** A `\n` stands between the quotes of a string in the code, where source has it too. */
  hasEscapeInLiteral: boolean;
}

function linesOf(spellings: readonly string[]): Lines {
  const lines = { rawBreaks: 0, escapedBreaks: 0, hasMixedIndent: false, hasEscapeInLiteral: false };
  for (const spelling of spellings) {
    let openQuote: string | undefined;
    for (const { 0: mark, index } of spelling.matchAll(/\\.|['\n]/g)) {
      const next = index + mark.length;
      if (mark === "\n") {
        lines.rawBreaks++;
        lines.hasMixedIndent ||= spelling.startsWith("\\t", next);
        openQuote = undefined;
      } else if (mark === "\\n") {
        lines.escapedBreaks++;
        lines.hasMixedIndent ||= spelling[next] === "\t";
        lines.hasEscapeInLiteral ||= openQuote !== undefined;
      } else if (mark === openQuote) {
        openQuote = undefined;
      } else if (mark === '\\"' || (mark === "'" && !APOSTROPHE.test(spelling.slice(index - 1, index + 2)))) {
        openQuote ??= mark;
      }
    }
  }
  return lines;
}
