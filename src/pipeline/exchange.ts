import type { FailureCause } from "../history/causes.js";
import type { Receipt } from "./recording.js";

/** One call of a conversation. */
export interface Exchange {
  tool: string;
  id: string | undefined;
  /** The arguments as they were sent. */
  sent: unknown;
  /** The arguments after any repair. */
  arguments: unknown;
  receipt: Receipt | undefined;
  /** `Conversation.answers` when the call was made: a retry must follow the failure that it answers. */
  madeAt: number;
}

export interface FaultPlace {
  code: string;
  path: string;
}

/** How a tool answered. */
export interface Answer {
  /** The error's text; none for a success. */
  failure: string | undefined;
  /** Given where `failure` is no longer the whole text. */
  cause?: FailureCause | undefined;
  errorType?: string | undefined;
  /** Our own objections, for an invalid call that was sent anyway. */
  problems?: readonly FaultPlace[];
  /** Set where the format marks no errors. A loop is then told by the same result coming again. */
  unmarkedResult?: string | undefined;
  /** It is read again from a conversation's history, and has been counted before. */
  isKnown?: boolean;
}
