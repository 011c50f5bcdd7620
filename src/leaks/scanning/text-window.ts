import { matchAt } from "../../text/words.js";
import { Cursor, LookAhead } from "../reading/cursor.js";
import type { Markers } from "./markers.js";

const LONGEST_TOKEN = 400;
/** How much of what has been scanned is kept, to tell whether a sentence has just ended. */
const LOOK_BACK = 16;
/** Long markup is read again only when it has grown by this factor, which keeps the work linear. */
const GROWTH = 1.125;
const WORK_PER_CHARACTER = 12;
/** What may be a token that is still on its way: one in brackets, or a single word. */
const UNFINISHED_TOKEN = /^(?:[<[\]{}>/;,`][^\n]*|\S*\s*|(?:invoke|parameter|assistant|commentary) [^\n]*)$/;

/** The part of a reply that has yet to be scanned, while more may come. It keeps the work of reading it linear. */
export class TextWindow {
  /** A reply starts as a line does. */
  text = "\n";
  /** What lies before this has been scanned. */
  at = 1;
  #offset = -1;
  #firstContent: number | undefined;
  #nextScanAt = 0;
  #work = 0;
  #lookAhead: LookAhead | undefined;

  constructor(readonly isFinal: boolean) {}

  /** Returns whether it is worth scanning again. */
  append(piece: string): boolean {
    const length = this.#offset + this.text.length;
    if (this.#firstContent === undefined && /\S/.test(piece)) this.#firstContent = length + piece.search(/\S/);
    this.text += piece;
    this.#lookAhead = undefined;
    return length + piece.length >= this.#nextScanAt;
  }

  dropScanned(): void {
    const waiting = this.text.length - this.at;
    this.#nextScanAt = waiting > 2 * LONGEST_TOKEN ? this.#offset + this.at + waiting * GROWTH : 0;
    const scanned = Math.max(0, this.at - LOOK_BACK);
    this.text = this.text.slice(scanned);
    this.#offset += scanned;
    this.at -= scanned;
  }

  /** How much of the reply is prose if it ends here. White space alone is none, and providers refuse such a text. */
  proseUpTo(at: number): number {
    return this.#offset + at <= (this.#firstContent ?? Infinity) ? 0 : this.#offset + at;
  }

  /** The last few characters before a place. */
  before(at: number): string {
    return this.text.slice(Math.max(0, at - LOOK_BACK), at);
  }

  peek(token: RegExp): string | undefined {
    return matchAt(token, this.text, this.at)?.[0];
  }

  /** The rest of the text, if it is short enough to be the first part of a token and more may come. */
  get openEnd(): string | undefined {
    return this.isFinal || this.text.length - this.at >= LONGEST_TOKEN ? undefined : this.text.slice(this.at);
  }

  /** Whether the text ends here in the first part of one of these tokens. */
  mayBecome({ beginnings }: Markers): boolean {
    const rest = this.openEnd;
    return rest !== undefined && beginnings.has(rest);
  }

  cursor(isTool: (name: string) => boolean): Cursor {
    this.#lookAhead ??= new LookAhead(this.text);
    return new Cursor(this.text, this.at, this.isFinal, isTool, this.#lookAhead);
  }

  /** Charges what a cursor has read to the budget. Returns false if text that is still to come may change its reading. */
  settle({ furthest }: Cursor): boolean {
    const isNearEnd = !this.isFinal && this.text.length - furthest < LONGEST_TOKEN;
    if (isNearEnd && UNFINISHED_TOKEN.test(this.text.slice(furthest))) return false;
    this.#work += furthest - this.at;
    return true;
  }

  /** Only crafted text makes the readers go far ahead again and again. A model's real call stays within the budget. */
  get isOverBudget(): boolean {
    return this.#work > WORK_PER_CHARACTER * (this.#offset + this.text.length + LONGEST_TOKEN);
  }
}
