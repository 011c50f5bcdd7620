import type { CallRun, LeakedCall } from "../reading/call-run.js";

export interface LeakFault extends Pick<FoundRun, "name" | "start" | "markup" | "calls"> {
  reason: string;
}

/** The calls that a reply ends in. */
export interface Leak {
  /** Where their markup starts. It runs to the end. */
  start: number;
  /** The end of the reasoning, if it came after them. It is no part of their markup. */
  reasoningEnd: string;
  calls: LeakedCall[];
  /** Why they cannot run, though they may well be meant. */
  fault: LeakFault | undefined;
}

/** A run of marked calls outside quotation, and how it stands in the text. */
export interface FoundRun extends CallRun {
  start: number;
  markup: string;
  reasoningEnd: string;
  /** The tool that it calls, if that is on offer. */
  toolName: string | undefined;
  /** The name of its last call, whatever that is. */
  name: string | undefined;
  isMidSentence: boolean;
  /** `quote` is a closing quotation mark or tag, which shows that it was quoted after all. */
  followedBy: "nothing" | "quote" | "prose";
}

type PlacedRun = Pick<FoundRun, keyof CallRun | "start" | "name" | "markup">;

/** What has come so far that speaks against running a later call. */
interface Doubts {
  hasCall?: boolean;
  /** Later calls may be the data of one that could not be read. */
  hasBrokenCall?: boolean;
  hasInventedTurn?: boolean;
  /** A call that did not run, and that the model is to be told of. */
  declined?: LeakFault;
}

const INVENTED = "you wrote a tool's result or the user's words yourself";
const NOT_LAST = "more text came after a call";
const MID_SENTENCE = "it stood in the middle of a sentence";

function faultOf({ name, start, markup, calls }: PlacedRun, reason: string): LeakFault {
  return { reason, name, start, markup, calls };
}

function leakOf(run: PlacedRun, reasoningEnd: string): Leak {
  const { start, calls, fault } = run;
  return { start, reasoningEnd, calls, fault: fault && faultOf(run, fault.reason) };
}

/** Decides, from the calls and the reasoning that a reply has had, whether the calls at its end may run. */
export class CallSequence {
  #doubts: Doubts = {};
  /** Set while reasoning is open, since what is doubted within it is forgotten at its end. */
  #beforeReasoning: Doubts | undefined;
  #hasMetReasoningTag = false;
  #leak: Leak | undefined;

  constructor(private readonly isAllReasoning: boolean) {}

  get isInReasoning(): boolean {
    return this.#beforeReasoning !== undefined;
  }

  /** A call outside the reasoning that prose has followed. */
  get declined(): LeakFault | undefined {
    return this.isAllReasoning ? undefined : (this.#beforeReasoning ?? this.#doubts).declined;
  }

  startReasoning(): void {
    this.#beforeReasoning ??= { ...this.#doubts };
    this.#hasMetReasoningTag = true;
  }

  endReasoning(): void {
    this.#doubts = this.#doubtsAfterReasoning();
    this.#beforeReasoning = undefined;
    this.#hasMetReasoningTag = true;
  }

  /** The prompt may have held the opening tag, so all before a first closing one was reasoning. */
  #doubtsAfterReasoning(): Doubts {
    return this.#beforeReasoning ?? (this.#hasMetReasoningTag || this.#doubts.hasInventedTurn ? this.#doubts : {});
  }

  startOtherTurn(): void {
    const doubts = this.#doubts;
    doubts.hasInventedTurn = true;
    if (doubts.declined) doubts.declined = { ...doubts.declined, reason: INVENTED };
  }

  takeUnmarked(run: PlacedRun): void {
    if (this.#doubts.hasCall || this.#doubts.hasInventedTurn) return;
    this.#leak = leakOf(run, "");
  }

  takeMarked(run: FoundRun): void {
    const { reasoningEnd, fault, toolName } = run;
    const doubts = this.#doubts;
    if (run.followedBy === "nothing") {
      const objection = this.#objectionTo(run);
      if (objection === undefined) this.#leak = leakOf(run, reasoningEnd);
      else if (toolName !== undefined) this.#decline(faultOf(run, objection));
      return;
    }
    doubts.hasCall = true;
    doubts.hasBrokenCall ||= fault !== undefined;
    if (run.followedBy === "prose" && !run.isMidSentence && toolName !== undefined)
      doubts.declined ??= faultOf(run, NOT_LAST);
  }

  #objectionTo({ isMidSentence, reasoningEnd }: FoundRun): string | undefined {
    const { hasBrokenCall, hasInventedTurn } = this.#doubts;
    if (hasInventedTurn || hasBrokenCall) return hasInventedTurn ? INVENTED : NOT_LAST;
    // Drafts in the reasoning do not count against the call that ends it.
    const { hasCall } = reasoningEnd === "" ? this.#doubts : this.#doubtsAfterReasoning();
    if (hasCall && !this.isAllReasoning) return NOT_LAST;
    return isMidSentence ? MID_SENTENCE : undefined;
  }

  /** Declined markup may be an example, so it stays in the text. */
  #decline(fault: LeakFault): void {
    this.#leak = { start: Infinity, reasoningEnd: "", calls: [], fault };
  }

  /** What the reply comes to, once all of it has been scanned. */
  outcome(): Leak | undefined {
    if (!this.#leak && this.declined) this.#decline(this.declined);
    return this.#leak;
  }
}
