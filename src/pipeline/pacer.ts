import { setImmediate } from "node:timers/promises";

const SLICE_MILLISECONDS = 10;

/** Divides long work into slices, between which other clients' streams go on. */
export class Pacer {
  #since = performance.now();

  get isDue(): boolean {
    return performance.now() - this.#since > SLICE_MILLISECONDS;
  }

  async pause(): Promise<void> {
    await setImmediate();
    this.#since = performance.now();
  }
}
