import type { ReplyFailure, Worth } from "../../pipeline/recording.js";
import { clip } from "../../text/display.js";
import type { Counts } from "../types.js";

/** Stands in a series for a name that nobody gave, and for the cause of an error in a store of format 1 or 2. */
export const UNKNOWN = "unknown";

const LONGEST_LABEL = 128;

/** A name as it is counted. */
export function label(name: unknown): string {
  if (typeof name !== "string" || name === "") return UNKNOWN;
  return clip(name, LONGEST_LABEL).replaceAll("\0", "\ufffd");
}

export interface Series {
  model: string;
  server: string;
  tool: string;
  client: string;
}

export type ReasonKind = "rule" | "problem" | "cause";

export interface ReasonCounts {
  kind: ReasonKind;
  name: string;
  calls: number;
  succeeded: number;
  failed: number;
}

export function zeroWorth(): Worth {
  return { retries: 0, retryTokens: 0, retriesWorked: 0, retriesFailed: 0, savedTurns: 0, savedTokens: 0 };
}

const WORTH_NAMES = Object.keys(zeroWorth()) as (keyof Worth)[];

export function addWorth(total: Worth, more: Partial<Worth>): Worth {
  for (const name of WORTH_NAMES) total[name] += more[name] ?? 0;
  return total;
}

export function zeroCounts(): Counts {
  return {
    calls: 0,
    valid: 0,
    repaired: 0,
    rejected: 0,
    tolerated: 0,
    unchecked: 0,
    observed: 0,
    toolErrors: 0,
    repairedSucceeded: 0,
    repairedFailed: 0,
    loops: 0,
    ...zeroWorth(),
    failed: 0,
    malformedFailed: 0,
    slips: 0,
    noResult: 0,
  };
}

/** Also the names of the columns. */
export const COUNT_NAMES = Object.keys(zeroCounts()) as (keyof Counts)[];

/** What one series has added in one hour since the last write. */
export class Tally {
  readonly counts = zeroCounts();
  readonly reasons = new Map<string, ReasonCounts>();

  constructor(
    readonly series: Series,
    readonly hour: number,
  ) {}

  reason(kind: ReasonKind, name: string): ReasonCounts {
    const key = `${kind} ${name}`;
    const reason = this.reasons.get(key) ?? { kind, name, calls: 0, succeeded: 0, failed: 0 };
    this.reasons.set(key, reason);
    return reason;
  }
}

/** Also the names of the columns that add up. */
export const REPLY_SUMS = ["count", "rescued", ...WORTH_NAMES] as const;

/** What one model's failed replies of one cause have added in one hour since the last write. */
export interface ReplyTally extends Worth {
  model: string;
  server: string;
  cause: ReplyFailure;
  hour: number;
  count: number;
  rescued: number;
}
