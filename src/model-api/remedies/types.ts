import type { ServerError } from "../../dialects/failure-form.js";
import type { Turn } from "../../dialects/types.js";
import type { ReplyFailure } from "../../pipeline/recording.js";

/** What a request let the model do. */
export interface Terms {
  /** It offers tools, and does not rule a call out. */
  mayCall: boolean;
  requiresCall: boolean;
  /** Nothing would happen twice if it were sent again. */
  maySendTwice: boolean;
  /** It ends in the model's own words, to which there may be nothing to add. */
  isPrefilled: boolean;
  isForClaude: boolean;
}

/** What is known of a reply that may have failed. */
export interface Signs extends Terms {
  turn: Turn;
  error: ServerError | undefined;
  /** False for a bare error, for which clients have their own policy. */
  hasBegun: boolean;
  /** `silently` is a stream that closed in good order, with neither a stop reason nor an error. */
  ended: "properly" | "silently" | "by a break";
  /** The client has some of its text, or will have. */
  hasShownText: boolean;
  /** It has a refusal, an image, or a tool that the provider ran. */
  holdsMore: boolean;
  isFromOllama: boolean;
  /** In this dialect, a stream with nothing in it may end silently. */
  mayEndEmptyUnsaid: boolean;
}

/** What the model wrote, as an error gives it back. */
export interface Generation {
  text: string;
  /** The error leaves out what came before, which may have been another call. */
  mayFollowCall?: boolean;
}

/** One way in which a reply fails, and what helps. */
export interface Remedy {
  cause: ReplyFailure;
  fits(signs: Signs): boolean;
  generation?(signs: Signs): Generation | undefined;
  /** What the model is told. With nothing, the request is only sent again. */
  message(signs: Signs): string | undefined;
  /** How long to wait for each hidden reply, given how long the first took. Both are in milliseconds. */
  patience?(signs: Signs, took: number): number | undefined;
  /** Whether the hidden request asks for a stream. The default is as the client asked. */
  streams?(signs: Signs): boolean | undefined;
}
