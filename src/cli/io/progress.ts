const REDRAW_INTERVAL = 100;
const BAR_WIDTH = 30;

/** A line on a terminal's stderr that is drawn over. */
export class StatusLine {
  #isShown = false;

  show(line: string): void {
    process.stderr.write(`\r${line}`);
    this.#isShown = true;
  }

  clear(): void {
    if (this.#isShown) process.stderr.write("\r\x1b[K");
    this.#isShown = false;
  }
}

/** A progress bar on stderr, drawn only on a terminal and only once the work has taken a moment. */
export class Progress extends StatusLine {
  #done = 0;
  #drawnAt = Date.now();

  /** `total` is 0 when the size is not known. */
  constructor(private readonly total: number) {
    super();
  }

  advance(bytes: number): void {
    this.#done += bytes;
    if (!process.stderr.isTTY || Date.now() - this.#drawnAt < REDRAW_INTERVAL) return;
    const share = Math.min(1, this.#done / this.total);
    const bar =
      this.total > 0
        ? `[${"#".repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH, "-")}] ${Math.floor(share * 100)}% `
        : "";
    this.show(`${bar}${(this.#done / 1e6).toFixed(0)} MB`);
    this.#drawnAt = Date.now();
  }
}
