import { isObject, type JsonObject, tryParseJson } from "../json/values.js";
import { LineSplitter, MAX_MESSAGE_BYTES } from "../net/lines.js";
import { endOfString } from "../syntax/nesting.js";

export interface RecordSink {
  /** Offered each line first; returns true to take it. */
  takesLine(text: string, line: number): boolean;
  record(record: JsonObject, line: number, size: number): void;
  unreadable(reason: string, line: number): void;
}

const NOT_UTF8 = "not UTF-8 text; save the file as UTF-8";
export const NOT_JSON = "not valid JSON";
const TOO_LARGE = "larger than the limit of 64 MiB for one record";
const decoder = new TextDecoder("utf-8", { fatal: true });

/** Finds the JSON objects in a stream: one to a line, spread over lines, or in a top-level array. */
export class RecordScanner {
  #line = 0;
  #open: { line: number; parts: string[]; size: number } | undefined;
  #depth = 0;
  readonly #splitter = new LineSplitter({
    line: (bytes) => this.#onLine(bytes),
    oversized: () => this.sink.unreadable(TOO_LARGE, ++this.#line),
  });

  constructor(private readonly sink: RecordSink) {}

  push(chunk: Buffer): void {
    this.#splitter.push(chunk);
  }

  end(): void {
    this.#splitter.end();
    this.#giveUp(NOT_JSON);
  }

  #onLine(bytes: Buffer): void {
    const line = ++this.#line;
    let text: string;
    try {
      text = decoder.decode(bytes);
    } catch {
      this.sink.unreadable(NOT_UTF8, line);
      return;
    }
    if (!this.#open && this.sink.takesLine(text, line)) return;
    const whole = text.startsWith('{"') ? tryParseJson(text) : undefined;
    // A line that stands by itself ends a record that was cut off, unless that one was waiting for a value.
    if (isObject(whole) && !/[,:[]$/.test(this.#open?.parts.at(-1)?.trimEnd() ?? "")) {
      this.#giveUp(NOT_JSON);
      this.sink.record(whole, line, text.length);
    } else {
      this.#scan(text);
    }
  }

  #scan(text: string): void {
    let from = 0;
    for (let at = 0; at < text.length; at++) {
      const character = text[at] as string;
      if (!this.#open) {
        if (/[\s,[\]]/.test(character)) continue;
        if (character !== "{") {
          this.sink.unreadable(text.includes("\0") ? NOT_UTF8 : "not a JSON object", this.#line);
          return;
        }
        [this.#open, this.#depth, from] = [{ line: this.#line, parts: [], size: 0 }, 0, at];
      }
      if (character === '"') at = endOfString(text, at);
      else if (character === "{") this.#depth++;
      else if (character === "}" && --this.#depth === 0) this.#close(text.slice(from, at + 1));
      if (at === text.length) {
        this.#giveUp(text.includes("\0") ? NOT_UTF8 : NOT_JSON);
        return;
      }
    }
    if (!this.#open) return;
    this.#open.parts.push(text.slice(from));
    this.#open.size += text.length - from;
    if (this.#open.size > MAX_MESSAGE_BYTES) this.#giveUp(TOO_LARGE);
  }

  #close(lastPart: string): void {
    const { line, parts } = this.#open as { line: number; parts: string[] };
    parts.push(lastPart);
    const text = parts.join("");
    const record = tryParseJson(text);
    if (!isObject(record)) {
      this.#giveUp(text.includes("\0") ? NOT_UTF8 : NOT_JSON);
      return;
    }
    this.#open = undefined;
    this.sink.record(record, line, text.length);
  }

  /** Reports the open record, and rescues the whole ones that it swallowed. */
  #giveUp(reason: string): void {
    if (!this.#open) return;
    const { line, parts } = this.#open;
    this.#open = undefined;
    this.sink.unreadable(reason, line);
    parts.forEach((part, index) => {
      if (index === 0 || !part.startsWith('{"')) return;
      const record = tryParseJson(part);
      if (isObject(record)) this.sink.record(record, line + index, part.length);
      else this.sink.unreadable(NOT_JSON, line + index);
    });
  }
}
