import { deepEqual, type JsonObject, setOwn } from "../json/values.js";
import { clip } from "../text/display.js";
import { exactNumber, isJsonNumber } from "./numbers.js";
import { CUT_OFF, Unreadable } from "./readings.js";
import { type Quoting, StringReader, UNCLEAR_QUOTE } from "./strings.js";
import { QUOTE_PAIRS } from "./strip-markup.js";

const BARE_WORD = /[\w.+-]+/y;
const BARE_KEY = /[\p{L}_$][\p{L}\d_$.-]*/uy;
const BARE_VALUE = /[\p{L}\d_.~/*@][\p{L}\d_.~/*@:=?&%#+-]{0,999}(?=\s*[,}\]])/uy;
const KEY_WITHOUT_CLOSING_QUOTE = /"([\w-]{1,64})(?=: ?(?:["[{\d-]|true|false|null))/y;
const ONLY_A_KEY = /"[^"]*"\s*:/y;
const CODE_IN_KEY = /[\n=(]/;
const LITERALS = new Map<string, unknown>(
  Object.entries({ true: true, false: false, null: null, True: true, False: false, None: null }),
);
const TOO_DEEP = new Unreadable("too-deep", "the text is nested too deeply");

/** What the tool's schema says, for the readings that depend on it. */
export interface SchemaHints {
  /** Whether the schema has a field of this name, at any depth. */
  isField(name: string): boolean;
  /** Whether a word without quotes, at the place that the keys lead to, can only be a string. */
  takesBare(word: string, keys: readonly (string | number)[]): boolean;
}

/**
 * Reads JSON and the near-JSON that models write, in one linear pass, noting each liberty in `liberties`.
 * Throws `Unreadable` wherever it would have to guess.
 */
export class LenientParser extends StringReader {
  /** Asked when the text ends right after a whole member of the outermost object. */
  mayClose: ((object: JsonObject) => boolean) | undefined;
  /** The keys and indexes that lead to the value being read. */
  readonly #keys: (string | number)[] = [];
  #depth = 0;

  constructor(
    text: string,
    at: number,
    private readonly maxDepth: number,
    private readonly hints?: SchemaHints,
  ) {
    super(text, at);
  }

  /** Moves to the next character that matters and returns it. */
  peek(): string | undefined {
    const { text } = this;
    for (;;) {
      const character = text[this.at];
      if (character === " " || character === "\n" || character === "\t" || character === "\r") {
        this.at++;
      } else if (character === "\\" && /[nrt]/.test(text[this.at + 1] ?? "")) {
        this.liberties.add("control-characters");
        this.at += 2;
      } else {
        return character;
      }
    }
  }

  readValue(): unknown {
    const value = this.#readValue("plain");
    this.checkEscaping();
    return value;
  }

  #readMember(key: string | number, quoting: Quoting): unknown {
    // Only the hints ask where a value stands.
    if (!this.hints) return this.#readValue(quoting);
    this.#keys.push(key);
    const value = this.#readValue(quoting);
    this.#keys.pop();
    return value;
  }

  #readValue(quoting: Quoting): unknown {
    const first = this.peek();
    if (first === "{" || first === "[" || first === "(") {
      if (++this.#depth > this.maxDepth) throw TOO_DEEP;
      this.at++;
      const container = first === "{" ? this.#readObject() : this.#readList(first === "[" ? "]" : ")");
      this.#depth--;
      return container;
    }
    return this.#readQuoted(quoting) ?? this.#readWord();
  }

  #readQuoted(quoting: Quoting): string | undefined {
    const { text, at } = this;
    // Three quotes may open a string, or be the start of a docstring whose own quotes were left out.
    if (text.startsWith('"""', at) || text.startsWith("'''", at)) throw UNCLEAR_QUOTE;
    if (text[at] === '"') {
      this.at++;
      return this.readString('"', quoting);
    }
    const pair = QUOTE_PAIRS.find(([open]) => text.startsWith(open, at));
    if (!pair) return undefined;
    this.liberties.add("quotes");
    this.at += pair[0].length;
    return this.readString(pair[1], "plain");
  }

  #readWord(): unknown {
    const bare = this.hints && this.matches(BARE_VALUE, this.at)?.[0];
    if (bare && !LITERALS.has(bare) && exactNumber(bare) === undefined && this.hints?.takesBare(bare, this.#keys)) {
      this.liberties.add("bare-value");
      this.at += bare.length;
      return bare;
    }
    const word = this.matches(BARE_WORD, this.at)?.[0] ?? "";
    const endsText = this.at + word.length === this.text.length;
    if (LITERALS.has(word)) {
      if (word < "a") this.liberties.add("python");
      this.at += word.length;
      return LITERALS.get(word);
    }
    if (endsText) throw CUT_OFF;
    if (!isJsonNumber(word))
      throw this.#unexpected(
        "a value",
        /[,:}\]]/.test(this.text[this.at] ?? "") ? "" : "; if it is text, put it in double quotes",
      );
    const number = exactNumber(word);
    if (number === undefined)
      throw new Unreadable(
        "lossy-number",
        `the number ${clip(word, 40)} cannot be read exactly, so put it in quotes if its field is a string`,
      );
    this.at += word.length;
    return number;
  }

  #readObject(): JsonObject {
    if (this.peek() === "{") return this.#readDoubledBraces();
    const object: JsonObject = {};
    while (this.peek() !== "}") {
      const key = this.#readUnclosedKey() ?? this.#readQuoted("plain") ?? this.#readBareKey();
      if (this.peek() !== ":") throw this.#unexpected("a colon");
      this.at++;
      const value = this.#readMember(key, "may-hold-quotes");
      // An unknown key is tolerated when empty, but `a = ', '; b = ': ''` only looks like one.
      if (value === "" && CODE_IN_KEY.test(key)) throw UNCLEAR_QUOTE;
      if (Object.hasOwn(object, key) && !deepEqual(object[key], value)) {
        throw new Unreadable(
          "invalid-json",
          `the key ${clip(JSON.stringify(key), 40)} appears twice with different values`,
        );
      }
      setOwn(object, key, value);
      // The quote that seems to end a last string may be part of it, with the rest cut off.
      if (this.peek() === undefined && this.#depth === 1 && typeof value !== "string" && this.mayClose?.(object)) {
        this.liberties.add("braces");
        return object;
      }
      this.#readSeparator("}");
    }
    this.at++;
    return object;
  }

  /** `{{ ... }}`, as prompt templates escape a brace. */
  #readDoubledBraces(): JsonObject {
    const object = this.#readValue("plain") as JsonObject;
    if (this.peek() !== "}") throw this.#unexpected("a closing brace");
    this.liberties.add("braces");
    this.at++;
    return object;
  }

  /** `{"chosen: ["B"]}`, where `chosen` is a declared field. */
  #readUnclosedKey(): string | undefined {
    const key = this.hints && this.matches(KEY_WITHOUT_CLOSING_QUOTE, this.at)?.[1];
    if (!key || !this.hints?.isField(key) || this.matches(ONLY_A_KEY, this.at)) return undefined;
    this.liberties.add("quotes");
    this.at += 1 + key.length;
    return key;
  }

  #readBareKey(): string {
    const key = this.matches(BARE_KEY, this.at)?.[0];
    if (key === undefined) throw this.#unexpected("a key");
    this.liberties.add("quotes");
    this.at += key.length;
    // A key that lacks only its opening quote may be the inside of a string: `cond ? ", late" : ""`.
    if (this.text[this.at] === '"' && this.hints?.isField(key)) this.at++;
    return key;
  }

  #readList(close: "]" | ")"): unknown[] {
    const items: unknown[] = [];
    let sawComma = false;
    while (this.peek() !== close) {
      const item = this.#readMember(items.length, "plain");
      items.push(item);
      // `[1 234]` and `[5 -3]` may each be one number, and Python joins `['a' 'b']` into one string.
      const mayGoOn = typeof item === "number" ? /[\d-]/ : typeof item === "string" ? /["']/ : undefined;
      if (mayGoOn?.test(this.peek() ?? "")) throw this.#unexpected("a comma");
      sawComma = this.#readSeparator(close) || sawComma;
    }
    if (close === ")") {
      // In Python only a comma makes a tuple.
      if (items.length > 0 && !sawComma) throw this.#unexpected("a comma");
      this.liberties.add("python");
    }
    this.at++;
    return items;
  }

  /** Returns whether there was a comma. */
  #readSeparator(close: string): boolean {
    const next = this.peek();
    if (next === close) return false;
    if (next === ",") {
      this.at++;
      if (this.peek() === close) this.liberties.add("commas");
      return true;
    }
    const isSetApart = /[\s}\]]/.test(this.text[this.at - 1] ?? "");
    if (next === undefined || !(isSetApart || (close === "}" && next === '"'))) throw this.#unexpected("a comma");
    this.liberties.add("commas");
    return false;
  }

  #unexpected(wanted: string, hint = ""): Unreadable {
    if (this.at >= this.text.length) return CUT_OFF;
    const found = JSON.stringify(this.text.slice(this.at, this.at + 20));
    return new Unreadable("invalid-json", `expected ${wanted} at character ${this.at + 1}, found ${found}${hint}`);
  }
}
