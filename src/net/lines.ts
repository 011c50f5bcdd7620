export const MAX_MESSAGE_BYTES = 64 * 1024 * 1024;

export interface LineSink {
  /** A whole line, with its line break. */
  line(bytes: Buffer): void;
  /** A line over the limit, of which only the two ends were kept. */
  oversized?(head: Buffer, tail: Buffer): void;
}

const END_LENGTH = 1024;

/** Splits bytes into lines without decoding them, so that a line can be passed on exactly as it came. */
export class LineSplitter {
  #parts: Buffer[] = [];
  #length = 0;
  #head: Buffer | undefined;

  constructor(private readonly sink: LineSink) {}

  get unfinishedLength(): number {
    return this.#length;
  }

  peekUnfinished(): Buffer {
    return Buffer.concat(this.#parts);
  }

  push(chunk: Buffer): void {
    let from = 0;
    for (let end = chunk.indexOf(0x0a); end !== -1; end = from < chunk.length ? chunk.indexOf(0x0a, from) : -1) {
      const part = from === 0 && end === chunk.length - 1 ? chunk : chunk.subarray(from, end + 1);
      from = end + 1;
      if (this.#length === 0) {
        this.sink.line(part);
      } else {
        this.#keep(part);
        this.end();
      }
    }
    if (from < chunk.length) this.#keep(chunk.subarray(from));
  }

  #keep(part: Buffer): void {
    this.#parts.push(part);
    this.#length += part.length;
    if (this.#length <= MAX_MESSAGE_BYTES || !this.sink.oversized) return;
    this.#head ??= Buffer.concat(this.#parts, END_LENGTH);
    this.#parts = [Buffer.concat(this.#parts.slice(-2).map((last) => last.subarray(-END_LENGTH)))];
  }

  /** Passes on what is left of an unfinished line. */
  end(): void {
    if (this.#length === 0) return;
    const [bytes, head] = [Buffer.concat(this.#parts), this.#head];
    [this.#parts, this.#length, this.#head] = [[], 0, undefined];
    if (head) this.sink.oversized?.(head, bytes);
    else this.sink.line(bytes);
  }
}
