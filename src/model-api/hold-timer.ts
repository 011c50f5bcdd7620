import { KEEP_ALIVE_AFTER, LONGEST_HOLD } from "./limits.js";

/** Keeps a client waiting for as long as events are held from it, but not for ever. */
export class HoldTimer {
  #keepAlive: NodeJS.Timeout | undefined;
  #limit: NodeJS.Timeout | undefined;

  constructor(
    private readonly onSilence: () => void,
    private readonly onTimeUp: () => void,
  ) {}

  /** Something is held. The clocks run from the first time that this is said. */
  start(): void {
    this.#keepAlive ??= setInterval(this.onSilence, KEEP_ALIVE_AFTER);
    this.#limit ??= setTimeout(this.onTimeUp, LONGEST_HOLD);
  }

  stop(): void {
    clearInterval(this.#keepAlive);
    clearTimeout(this.#limit);
    this.#keepAlive = undefined;
    this.#limit = undefined;
  }
}
