import { toleranceNote } from "../../mender/tolerance.js";
import type { MendResult } from "../../mender/types.js";
import type { Handling, Telling } from "../../pipeline/recording.js";
import { Redactor } from "../redaction/redaction.js";
import type { StoredCall } from "../types.js";

/** What the model reads about a call with this result, if anything. */
export function wordsFor(result: MendResult, isTolerated: boolean): string | null {
  if (result.outcome === "repaired") return result.note;
  if (result.outcome !== "rejected") return null;
  return isTolerated ? toleranceNote(result.problems) : result.message;
}

/** How a call and our answer to it were worded. */
export class CallWording {
  readonly #told: string | null | undefined;
  /** The gateway passes a rejected call on in silence, unless it asks again or withholds it. */
  readonly #mayBePassedOn: boolean;

  constructor(
    result: MendResult,
    private readonly handling: Handling,
  ) {
    const { tolerated = false, withoutNotes } = handling;
    // The message for a loop quotes the start of an earlier call's error, where half a secret may stand.
    const quotesOtherCall = result.outcome === "rejected" && result.problems.some(({ code }) => code === "loop");
    const isUntold = withoutNotes && (tolerated || result.outcome === "repaired");
    this.#mayBePassedOn = withoutNotes === true && result.outcome === "rejected" && !tolerated && !handling.observed;
    this.#told = quotesOtherCall ? undefined : isUntold ? null : wordsFor(result, tolerated);
  }

  /**
   * A message may quote half a secret, which redaction would not recognise. So it is kept only where the whole call
   * was searched and held no secret. `sent` is the JSON of the arguments.
   */
  toDetails(
    sent: string,
    mayHoldSecret: boolean,
    telling: Telling | undefined,
  ): Pick<StoredCall, "observed" | "told" | "sentText" | "fate"> {
    const observed = this.handling.observed === true;
    const fate = this.#mayBePassedOn ? (telling ?? "passed-on") : undefined;
    const words = fate === "passed-on" ? null : this.#told;
    if (mayHoldSecret) return { observed, fate, told: words === null ? null : undefined };
    const text = this.handling.sentText?.();
    // A repeated key may hold a secret that the parsed arguments have lost.
    const redactor = new Redactor();
    const [told, sentText] = redactor.all(words, text === sent ? undefined : text);
    return { observed, fate, told, sentText: redactor.found ? undefined : sentText };
  }
}
