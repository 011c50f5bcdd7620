import { matchAt } from "../text/words.js";
import { Escaping } from "./escaping.js";
import { CUT_OFF, type Liberty, Unreadable } from "./readings.js";

const JSON_ESCAPES: Record<string, string> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", "\\": "\\", "/": "/" };
const CODE_POINT_ESCAPE = /u([\da-fA-F]{4})|x([\da-fA-F]{2})|U(000[\da-fA-F]{5})/y;
const BROKEN_CODE_POINT = /u[\da-fA-F{]/y;
/** Models escape these as if JSON were a template literal, whatever else the text holds. */
const TEMPLATE_SYNTAX = /`|\$\{/y;
const AFTER_VALUE = /\s*(?:[,}\]]|$|["']?[\w$.-]{1,64}["']\s*:)|(?:\\[nrt]|\s)+[,}\]]/y;
const BEFORE_INNER_QUOTE = /[\s(=[]/;
const STARTS_INNER_QUOTE = /[\p{L}\d./$#<*~_-]/u;

/** `C:\temp\new` with single backslashes, which would read as a tab and a line break. */
const DRIVE_PATH = /^[A-Za-z]:\\[bfnrt]\S*$/;

const UNCLEAR_ESCAPE = new Unreadable(
  "invalid-json",
  "a backslash has no single meaning; write each literal backslash as \\\\",
);
const PARTLY_ESCAPED = new Unreadable(
  "invalid-json",
  "the strings are only partly escaped, so a backslash has two readings; escape every line break, quote and backslash",
);
export const UNCLEAR_QUOTE = new Unreadable("invalid-json", 'a string holds an unescaped quote; write it as \\"');

export type Quoting = "plain" | "may-hold-quotes";

/** A position in text, and the reading of strings there. Contents are kept exactly or not read at all. */
export class StringReader {
  readonly liberties = new Set<Liberty>();
  /** Where the latest string's content starts, and where its closing quote starts and ends. */
  lastString: readonly [start: number, quote: number, end: number] | undefined;
  readonly escaping = new Escaping();

  constructor(
    readonly text: string,
    public at: number,
  ) {}

  /** Throws if the strings that were read have a second reading. A later string may hold the evidence for an earlier one. */
  checkEscaping(): void {
    const { escaping } = this;
    if (escaping.mayBeNeedless) throw UNCLEAR_ESCAPE;
    if (escaping.hasRawText && (escaping.hasEscape || escaping.hasEscapedQuote) && !escaping.isMeantAsJson)
      throw PARTLY_ESCAPED;
    escaping.spellings = [];
  }

  protected matches(pattern: RegExp, at: number): RegExpExecArray | undefined {
    return matchAt(pattern, this.text, at);
  }

  /** Reads from just after the opening quote. Only a member's value may hold unescaped quotes, in pairs. */
  protected readString(close: string, quoting: Quoting): string {
    const { text, escaping } = this;
    const closeCode = close.charCodeAt(0);
    let value = "";
    let from = this.at;
    let insideQuotes = false;
    let escapedQuote = false;
    let loneBackslash = false;
    for (let at = from; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code === closeCode && text.startsWith(close, at)) {
        if (insideQuotes) {
          if (this.matches(AFTER_VALUE, at + 1) || text[at + 1] === ":") throw UNCLEAR_QUOTE;
          insideQuotes = false;
        } else if (quoting === "may-hold-quotes" && this.#opensInnerQuote(at)) {
          this.liberties.add("quotes");
          insideQuotes = true;
          escaping.hasRawQuote = true;
        } else {
          if ((escapedQuote && loneBackslash) || (from !== this.at && DRIVE_PATH.test(text.slice(this.at, at))))
            throw UNCLEAR_ESCAPE;
          // A string with no backslash and no raw line break is evidence of nothing.
          if (from !== this.at || escaping.hasRawControl) escaping.spellings.push(text.slice(this.at, at));
          this.lastString = [this.at, at, at + close.length];
          this.at = at + close.length;
          return value + text.slice(from, at);
        }
      } else if (code === 0x5c) {
        // Template tokens quote raw text, so a backslash between them may or may not be an escape.
        if (close.startsWith("<")) throw UNCLEAR_ESCAPE;
        const next = text[at + 1];
        const isPython = close.startsWith("'");
        const isQuote = next === '"' || next === close[0];
        const [decoded, length] = isQuote ? [next, 2] : this.#readEscape(at, isPython);
        escapedQuote ||= isQuote;
        escaping.hasEscapedQuote ||= isQuote;
        loneBackslash ||= length === 1;
        value += text.slice(from, at) + decoded;
        from = at + length;
        at = from - 1;
      } else if (code < 0x20) {
        this.liberties.add("control-characters");
        escaping.hasRawControl = true;
      }
    }
    // `"D:\Work\"` is not cut off: its last backslash has swallowed the quote.
    throw escapedQuote && loneBackslash ? UNCLEAR_ESCAPE : CUT_OFF;
  }

  #opensInnerQuote(at: number): boolean {
    return STARTS_INNER_QUOTE.test(this.text[at + 1] ?? "") && BEFORE_INNER_QUOTE.test(this.text[at - 1] ?? "");
  }

  #readEscape(at: number, isPython: boolean): [decoded: string, length: number] {
    const next = this.text[at + 1];
    if (next === undefined) throw CUT_OFF;
    const simple = JSON_ESCAPES[next];
    const coded = simple ? undefined : this.matches(CODE_POINT_ESCAPE, at + 1);
    // Python itself never prints these escapes, so they may be a regular expression's or a path's.
    const meansEitherWay = isPython ? /[abfvN0-7/]/.test(next) : next === "'" || (coded !== undefined && next !== "u");
    if (meansEitherWay || next < " " || (!coded && this.matches(BROKEN_CODE_POINT, at + 1))) throw UNCLEAR_ESCAPE;
    if (this.matches(TEMPLATE_SYNTAX, at + 1)) throw UNCLEAR_ESCAPE;
    const { escaping } = this;
    if (simple || coded) escaping.hasEscape = true;
    else escaping.noteLoneBackslash(next);
    // Beside `\Work`, `\new` may be a folder as well as a line break.
    if (escaping.hasEscape && escaping.hasLoneBackslash) throw UNCLEAR_ESCAPE;
    if (simple) return [simple, 2];
    if (coded) return [String.fromCodePoint(Number.parseInt(coded[0].slice(1), 16)), coded[0].length + 1];
    this.liberties.add("lone-backslashes");
    return ["\\", 1];
  }
}
