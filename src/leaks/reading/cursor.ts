/** Why markup that is plainly a call has no sure reading. Not an `Error`, since stack traces are slow. */
export class BrokenCall {
  constructor(readonly reason: string) {}
}

export const RAN_OUT = new BrokenCall("it is cut off before its end");

const SPACE = /\s*/y;

/** A tool's name, or a key. Some models escape its underscores, as for Markdown. */
export const NAME = String.raw`(?:[\w.-]|\\_){1,128}`;

/** A key with no quotes or tags round it. */
export const BARE_KEY = String.raw`(?:[\w$@.\u00c0-\u1fff\u3040-\ud7ff-]|\\_){1,128}`;

export function sticky(source: string): RegExp {
  return new RegExp(source, "y");
}

/** Searches far ahead in one text. It keeps its answers, so that many readers do not go the same way again. */
export class LookAhead {
  readonly #known = new Map<RegExp, { from: number; match: RegExpExecArray | undefined }>();

  constructor(private readonly text: string) {}

  find(token: RegExp, from: number): RegExpExecArray | undefined {
    const known = this.#known.get(token);
    if (known && known.from <= from && from <= (known.match?.index ?? Infinity)) return known.match;
    token.lastIndex = from;
    const match = token.exec(this.text) ?? undefined;
    this.#known.set(token, { from, match });
    return match;
  }
}

/** A position in text that may hold calls. White space before a token is skipped. */
export class Cursor {
  /** The furthest place at which something was looked for. */
  furthest: number;
  /** Whether any of a template's own markers has been met. */
  isMarked = false;
  /** The name of the call being read. */
  name: string | undefined;

  constructor(
    readonly text: string,
    public at: number,
    /** False while more of the text may come. */
    readonly isFinal: boolean,
    readonly isTool: (name: string) => boolean,
    private readonly lookAhead = new LookAhead(text),
  ) {
    this.furthest = at;
  }

  /** Where the next token starts. */
  next(): number {
    // Each format asks in turn, and mostly there is no space.
    const code = this.text.charCodeAt(this.at);
    if (code > 0x20 && code < 0x7f) return this.at;
    SPACE.lastIndex = this.at;
    SPACE.test(this.text);
    this.furthest = Math.max(this.furthest, SPACE.lastIndex);
    return SPACE.lastIndex;
  }

  get isAtEnd(): boolean {
    return this.next() === this.text.length;
  }

  peek(token: RegExp): RegExpExecArray | undefined {
    token.lastIndex = this.next();
    return token.exec(this.text) ?? undefined;
  }

  take(token: RegExp): RegExpExecArray | undefined {
    const match = this.peek(token);
    if (match) this.moveTo(token.lastIndex);
    return match;
  }

  need(token: RegExp, what: string): RegExpExecArray {
    return this.take(token) ?? this.fail(`${what} is missing or malformed`);
  }

  fail(reason: string): never {
    throw this.isAtEnd ? RAN_OUT : new BrokenCall(reason);
  }

  moveTo(at: number): void {
    this.at = at;
    this.furthest = Math.max(this.furthest, at);
  }

  ranOut(): never {
    this.moveTo(this.text.length);
    throw RAN_OUT;
  }

  /** The next match of a global expression, from here on. */
  find(token: RegExp): RegExpExecArray | undefined {
    return this.lookAhead.find(token, this.at);
  }

  /** Whether the rest of the reply is sure to hold no match. */
  isWithout(token: RegExp): boolean {
    return this.isFinal && !this.find(token);
  }

  /** The text up to the delimiter, exactly. Moves past both. */
  until(delimiter: RegExp): string {
    const match = this.find(delimiter) ?? this.ranOut();
    const text = this.text.slice(this.at, match.index);
    this.moveTo(match.index + match[0].length);
    return text;
  }

  /** Notes that a call to this tool has begun, by a marker that only a template writes. */
  begin(name: string): string {
    this.isMarked = true;
    this.name = name;
    return name;
  }
}
