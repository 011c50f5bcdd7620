/** A way in which text departs from JSON. The readers only note it; a rule in `loose-json.ts` has to allow it. */
export type Liberty =
  | "surroundings"
  | "quotes"
  | "bare-value"
  | "commas"
  | "python"
  | "control-characters"
  | "lone-backslashes"
  | "double-encoding"
  | "repeated-object"
  | "braces"
  | "structure"
  | "no-arguments";

type UnreadableCode = "invalid-json" | "truncated" | "lossy-number" | "too-deep";

/** Why text has no single reading. Not an `Error`: it is an expected result, and stack traces are slow. */
export class Unreadable {
  constructor(
    readonly code: UnreadableCode,
    readonly reason: string,
  ) {}
}

export const CUT_OFF = new Unreadable("truncated", "the text is cut off before its end");
