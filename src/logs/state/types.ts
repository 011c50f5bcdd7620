import type { FailureCause } from "../../history/causes.js";
import type { Call } from "../../history/types.js";
import type { LeakedCall } from "../../leaks/reading/call-run.js";
import type { MendResult, RepairOptions, ToolSpec } from "../../mender/types.js";

/** What a call came to, as a fixture expects it or the store recorded it. */
export interface Expectation {
  outcome: MendResult["outcome"] | "tolerated";
  name?: string;
  arguments?: unknown;
}

export interface ToolList {
  tools: readonly ToolSpec[];
  /** The model was offered these and no others, so any other name is its mistake. */
  isComplete: boolean;
}

/** One answer of a model. Its calls share the object, since some logs give the usage only after them. */
export interface LoggedReply {
  /** The same for the replies of one conversation. */
  session: string;
  /** The same for the replies to one message of the user's, where the log tells. */
  userTurn?: number | undefined;
  promptTokens?: number;
}

/** A call with what a log or the store says of it. Of its result it keeps only how it ended, to save memory. */
export interface LoggedCall extends Omit<Call, "result"> {
  /** Equal in each copy of the call, in a format that repeats its calls. */
  key?: number;
  model?: string | undefined;
  server?: string | undefined;
  /** The command of the agent whose own log this is. */
  agent?: string | undefined;
  /** When it was made or, if its log has no times, when that was last written to. */
  time?: number;
  reply?: LoggedReply;
  truncated?: boolean | undefined;
  /** The host has checked the name, and may have put a prefix on it. */
  isNamedByHost?: boolean;
  offered?: ToolList | undefined;
  /** How the tool answered, where the source says. */
  status?: "succeeded" | "failed" | undefined;
  error?: string | undefined;
  cause?: FailureCause | undefined;
  /** A digest of the result, where the source does not mark errors and so its words decided. */
  unmarkedResult?: string | undefined;
  /** Why it cannot be replayed. */
  unusable?: string | undefined;
  /** What to say if no schema is found for it. */
  whyNoSchema?: string;
  redacted?: boolean;
  /** It came as text. A string is why it cannot be read. */
  leaked?: LeakedCall | string;
  recorded?: Expectation;
  /** A fixture's right answers, and its own options. */
  expected?: Expectation[];
  options?: RepairOptions | undefined;
}

/** `source` is a file and line, or `#` and a stored call's id. */
export interface CallEntry {
  source: string;
  call: LoggedCall;
}

export type Entry = CallEntry | { source: string; unreadable: string };
