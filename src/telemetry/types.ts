import type { FailureCause } from "../history/causes.js";
import type { Problem, Repair } from "../mender/types.js";
import type { CountedCall, ReplyFailure, Telling, Worth } from "../pipeline/recording.js";

export interface StoreOptions {
  /** What is kept: counts alone (the default in process), failed calls too, or nothing. */
  store?: "counts" | "calls" | "off" | undefined;
  /** The data folder. The default is `TOOLMEND_HOME`, else the platform's usual one. */
  home?: string | undefined;
  /** How long stored calls are kept. The default is 30. */
  retentionDays?: number | undefined;
}

export interface CallEvent extends CountedCall {
  /** When the call was made. The default is now. */
  time?: Date | number | undefined;
}

/** `tolerated`: invalid only by unknown keys or formats, and sent on as it was. */
export type Outcome = "valid" | "repaired" | "rejected" | "tolerated" | "unchecked";

export interface Filter {
  model?: string | undefined;
  server?: string | undefined;
  tool?: string | undefined;
  since?: Date | number | undefined;
  until?: Date | number | undefined;
}

export interface Counts extends Worth {
  calls: number;
  valid: number;
  repaired: number;
  rejected: number;
  tolerated: number;
  unchecked: number;
  /** Calls that observe mode sent on unchanged. They also count under the outcome that they would have had. */
  observed: number;
  toolErrors: number;
  repairedSucceeded: number;
  repairedFailed: number;
  loops: number;
  /** Calls that the tool failed or that we refused, each once. Each has one cause. */
  failed: number;
  /** Those of them that were malformed. */
  malformedFailed: number;
  /** Calls that were malformed, or that failed for a mistake of the model's, each once. */
  slips: number;
  /** Calls whose log does not tell how they ended. */
  noResult: number;
}

export interface GroupStats extends Counts {
  /** The share of checked calls that were not valid as sent. */
  malformedRate: number;
  corrections: number;
  /** Calls by the rule that repaired them. */
  rules: Record<string, number>;
  /** Calls by the code of a problem that they had. */
  problems: Record<string, number>;
  /** Failed calls by their cause. */
  causes: Record<string, number>;
  servers: string[];
  /** Given where the same model does significantly worse on one server than on another. */
  byServer?: ServerShare[];
  clients: string[];
  /** The malformed rate of the last 24 hours is significantly above that of the time before. */
  rising: boolean;
}

/** The part of a group that one server had. */
export type ServerShare = Pick<Counts, "calls" | "slips" | "failed"> & { server: string };

export interface PairStats extends GroupStats {
  model: string;
  tool: string;
}

export interface FailedReplyStats {
  model: string;
  server: string;
  cause: ReplyFailure;
  count: number;
  /** Those after which the client got a usable reply all the same. */
  rescued: number;
}

export interface RuleStats {
  rule: string;
  calls: number;
  succeeded: number;
  failed: number;
}

export interface StoredCall {
  id: number;
  time: number;
  model: string;
  server: string;
  client: string;
  tool: string;
  /** The id that the provider or host gave the call. */
  callId: string | null;
  /** The name and arguments as they were sent. */
  name: string;
  arguments: unknown;
  truncated: boolean;
  outcome: Outcome;
  repairs: Pick<Repair, "rule" | "path">[];
  problems: Pick<Problem, "code" | "path" | "expected">[];
  repairedArguments: unknown;
  /** How the tool answered, if it ran and that is known. */
  status: "succeeded" | "failed" | null;
  error: string | null;
  /** The arguments of the model's own successful retry. */
  retry: unknown;
  /** The arguments that a person entered as right. */
  correction: unknown;
  redacted: boolean;
  /** The arguments were over the size cap, and only an outline is kept. */
  capped: boolean;
  /** False when the stored form cannot give the same verdict: it was capped, changed by redaction, refused by code, or came as text. */
  replayable: boolean;
  /** Observe mode sent it on unchanged. Calls of format 1 do not say. */
  observed?: boolean;
  /** The note or message for the model, or null if it got none. Absent where it might quote a secret, and in format 1. */
  told?: string | null;
  /** The text of `arguments`, where they came parsed from text that spells them otherwise. */
  sentText?: string;
  /** For a repaired call over the size cap: the fields that changed, in outline. */
  change?: { before: unknown; after: unknown };
  /** Why it failed, if it did. Calls of formats 1 and 2 do not say. */
  cause?: FailureCause;
  /** What the gateway did with a rejected call. One that is `passed-on` reached the client as it was. */
  fate?: Telling | "passed-on";
  /** The file and line of the log that it was read from. */
  source?: string;
}

export interface CallFilter extends Filter {
  outcome?: Outcome | undefined;
  rule?: string | undefined;
  /** The newest this many. */
  limit?: number | undefined;
}
