const REDRAW_INTERVAL = 100;
const BAR_WIDTH = 30;

/** A progress bar on stderr, drawn only on a terminal and only once the work has taken a moment. */
export class Progress {
  #done = 0;
  #drawnAt = Date.now();
  #isShown = false;

  /** `total` is 0 when the size is not known. */
  constructor(private readonly total: number) {}

  advance(bytes: number): void {
    this.#done += bytes;
    if (!process.stderr.isTTY || Date.now() - this.#drawnAt < REDRAW_INTERVAL) return;
    const share = Math.min(1, this.#done / this.total);
    const bar =
      this.total > 0
        ? `[${"#".repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH, "-")}] ${Math.floor(share * 100)}% `
        : "";
    process.stderr.write(`\r${bar}${(this.#done / 1e6).toFixed(0)} MB`);
    [this.#drawnAt, this.#isShown] = [Date.now(), true];
  }

  clear(): void {
    if (this.#isShown) process.stderr.write("\r\x1b[K");
    this.#isShown = false;
  }
}
