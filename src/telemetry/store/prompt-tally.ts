import { SATURATED_SHARE } from "../../pipeline/recording.js";

const SMALLEST_BAND = 8000;

/** Prompts are counted in bands that double: up to 8,000 tokens, up to 16,000, and so on. This is a band's upper end. */
export function bandOf(tokens: number): number {
  return SMALLEST_BAND * 2 ** Math.max(0, Math.ceil(Math.log2(tokens / SMALLEST_BAND)));
}

/** Also the names of the columns that add up. */
export const PROMPT_SUMS = [
  "requests",
  "tokens",
  "measured",
  "shares",
  "saturated",
  "calls",
  "malformed",
  "loops",
  "followed",
  "failed",
  "slips",
] as const;

/** What the prompts of one model, in one band and hour, have added since the last write. */
export class PromptTally {
  requests = 0;
  tokens = 0;
  /** Requests whose window was known, the sum of the shares of it that they filled, and those past `SATURATED_SHARE`. */
  measured = 0;
  shares = 0;
  saturated = 0;
  /** The checked calls that answered these prompts. */
  calls = 0;
  malformed = 0;
  loops = 0;
  /** All calls that answered them, checked or not, but for those with no known result and those of format 2. */
  followed = 0;
  failed = 0;
  slips = 0;
  peak = 0;
  window = 0;

  constructor(
    readonly model: string,
    readonly server: string,
    readonly hour: number,
    readonly band: number,
  ) {}

  addRequest(tokens: number, window: number | undefined): void {
    this.requests++;
    this.tokens += tokens;
    this.peak = Math.max(this.peak, tokens);
    if (window === undefined) return;
    this.measured++;
    this.shares += tokens / window;
    this.saturated += Number(tokens > SATURATED_SHARE * window);
    this.window = Math.max(this.window, window);
  }
}
