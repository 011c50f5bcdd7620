import type { FailureCause } from "../history/causes.js";
import type { MendEvent } from "../mender/types.js";

// What the pipeline needs of telemetry, which sits above it.

export interface CountedCall extends MendEvent {
  server?: string | undefined;
  client?: string | undefined;
}

/** Shared by all that answers one request, which can save only one turn. */
export interface SavedTurn {
  isSaved: boolean;
}

export interface Handling {
  tolerated?: boolean;
  /** Sent on unchanged, whatever the result says. */
  observed?: boolean;
  overMcp?: boolean;
  /** The size of the prompt that the call answered. */
  promptTokens?: number | undefined;
  /** It came as text, so its arguments alone cannot give the same verdict again. */
  wasLeaked?: boolean | undefined;
  /** The model gets no note on a call that goes on, as at the gateway. */
  withoutNotes?: boolean | undefined;
  /** The call is repaired or refused for a fault that no client or tool puts up with. */
  wouldSurelyFail?: boolean | undefined;
  turn?: SavedTurn | undefined;
  /** The file and line of a log that it was read from. */
  source?: string | undefined;
  /** Finds the text of arguments that reached us parsed. It is only asked about a call that is stored. */
  sentText?: (() => string | undefined) | undefined;
}

export type Telling = "asked-again" | "withheld";

/** What toolmend has saved, and what that has cost. */
export interface Worth {
  /** Turns that would surely have failed, and the size of their prompts, which would have been sent again. */
  savedTurns: number;
  savedTokens: number;
  /** Hidden requests, and their prompt and output tokens. */
  retries: number;
  retryTokens: number;
  /** Those of them that brought a usable reply, and those that did not. Stores of format 2 have neither. */
  retriesWorked: number;
  retriesFailed: number;
}

/** A counted call, and the way to add what happened to it later. */
export interface Receipt {
  readonly series: { model: string; server: string; tool: string };
  readonly isSettled: boolean;
  readonly isStored: boolean;
  /** The tool has answered; `error` is the text of a failure and `errorType` its JSON-RPC code, if any. */
  settle(error?: string, errorType?: string, cause?: FailureCause): void;
  /** A log does not tell how the tool answered. */
  countNoResult(): void;
  /** A log shows that the call came as text, and that nothing ran it. */
  countNeverRun(): void;
  countLoop(): void;
  /** The model was asked again because of this call, at the cost of these tokens. */
  countRetry(tokens: number): void;
  /** The last of those requests brought a reply that the client could use. */
  countRetryWorked(): void;
  /** Our message about this refused call went to the model in a hidden request, or to the client in the call's place. */
  noteTold(how: Telling): void;
  /** The model has got this failed call right by itself. */
  retriedAs(args: unknown): void;
}

/** Past this share of its window, a conversation counts as saturated. */
export const SATURATED_SHARE = 0.8;

/** One request to a model. `tokens` includes those read from a cache. */
export interface CountedPrompt {
  model: string | undefined;
  server: string | undefined;
  tokens: number;
  window: number | undefined;
  /** The default is now. */
  time?: number | undefined;
}

/** Why a request to a model gave the client no usable reply. */
export type ReplyFailure = "unparsed" | "empty" | "broken" | "no-call" | "refused" | "overflow" | "truncated";

export interface FailedReply {
  model: string | undefined;
  server: string | undefined;
  cause: ReplyFailure;
  /** The client got a usable reply all the same. */
  rescued: boolean;
  /** The hidden requests made for it, and the tokens that they cost. */
  retries: number;
  retryTokens: number;
  /** The size of its prompt. The default is the mean of the hidden requests' tokens. */
  promptTokens?: number | undefined;
  turn?: SavedTurn | undefined;
  /** The default is now. */
  time?: number | undefined;
}

export interface CallRecorder {
  /** Whether counts go anywhere: to the store or to OpenTelemetry. */
  readonly isCounting: boolean;
  recordPrompt(prompt: CountedPrompt): void;
  recordFailedReply(reply: FailedReply): void;
  record(call: CountedCall, handling: Handling): Receipt;
  /** Writes what is waiting, if that can be done at once. */
  flush(): void;
  close(): Promise<void>;
}
