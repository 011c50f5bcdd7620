import type { StandIn } from "../dialects/failure-form.js";
import type { ModelReply, ReplyEdit, TurnEdit } from "../dialects/types.js";
import type { CheckedTurn } from "../pipeline/checked-turn.js";
import { editOf, firstRefused, mendedCall, withheldCalls } from "../pipeline/checked-turn.js";
import type { Watcher } from "../pipeline/pipeline.js";
import type { FailedReply } from "../pipeline/recording.js";
import { asOurs } from "../text/our-words.js";
import type { Arrival } from "./arrival.js";
import { attemptIn } from "./attempt.js";
import type { ModelApiOptions } from "./options.js";
import type { PendingRequest } from "./pending-request.js";
import { Retries } from "./retries.js";
import type { Upstream } from "./upstream.js";

export interface Revision {
  edit: ReplyEdit;
  /** Set when the reply has failed or has no end, so that we have to write one. */
  standIn?: StandIn | undefined;
}

/** What a review tells the rest of the exchange. */
export interface ReviewListener {
  /** Counts the prompt that has been answered, and gives its size. */
  measurePrompt(arrival: Arrival): number | undefined;
  countFailure(failure: Omit<FailedReply, "model" | "server">): void;
}

/** Decides what becomes of one reply: it is passed, repaired, rescued, or has calls withheld. */
export class ReplyReview {
  constructor(
    private readonly options: ModelApiOptions & Watcher,
    readonly request: PendingRequest,
    private readonly upstream: Upstream,
    private readonly listener: ReviewListener,
  ) {}

  get isObserving(): boolean {
    return this.options.mode === "observe";
  }

  /** Undefined when the reply is to stay as it is. A retry ends when `deadline` aborts. */
  async revise(arrival: Arrival, deadline: () => AbortSignal): Promise<Revision | undefined> {
    const { request } = this;
    const { reply } = arrival;
    request.turns.asked.origin.promptTokens = this.listener.measurePrompt(arrival);
    if (reply && (reply.turns.length > 1 || this.upstream.hasClientLeft))
      return revision(
        request.turns.check(reply).map((turn) => this.#handOver(turn)),
        0,
      );

    const first = attemptIn(arrival, request);
    const retries = new Retries(request, this.upstream, first);
    const edit = this.isObserving ? undefined : await retries.run(deadline);
    if (edit && retries.refusedCalls.length > 0) this.options.onRetried?.(retries.refusedCalls.length);
    if (!first.remedy) return revision([edit ?? this.#handOver(first.checked)], retries.outputTokens);

    this.listener.countFailure({ cause: first.remedy.cause, rescued: edit !== undefined, ...retries.cost });
    if (!edit) return undefined;
    const hasEnd = first.signs.turn.stop !== undefined && !arrival.error;
    const standIn = { model: request.model ?? "", promptTokens: reply?.promptTokens ?? retries.promptTokens };
    return { edit: { turns: [edit], extraOutputTokens: retries.outputTokens }, standIn: hasEnd ? undefined : standIn };
  }

  /** Counts the calls of a reply that has gone on before we could judge it. */
  countUnchecked(reply: ModelReply, reason: string): void {
    const { turns } = this.request;
    turns.asked.origin.promptTokens = this.listener.measurePrompt({ reply });
    for (const wire of reply.turns.flatMap(({ calls }) => calls))
      turns.release(turns.leaveUnchecked(wire, reason), wire);
  }

  /** The client's own validation answers a faulty call, unless it would run it. */
  #handOver(checked: CheckedTurn): TurnEdit | undefined {
    const { turn, calls, leak } = checked;
    // Calls that came as text run all together, or stay text.
    if (leak && (firstRefused(checked) || this.isObserving)) return undefined;
    const withheld = withheldCalls(checked, this.options.mode);
    const passed = calls
      .filter((call) => !withheld.has(call))
      .map((call) => {
        const mended = mendedCall(call);
        this.request.turns.release(call, mended);
        return mended;
      });
    const isUnchanged =
      passed.length === turn.calls.length &&
      passed.every((call, index) => call === turn.calls[index]) &&
      !this.request.turns.misreportsStop(turn);
    if (isUnchanged || this.isObserving || turn.stop === undefined || turn.stop === "stopped") return undefined;
    for (const { exchange } of withheld.keys()) exchange.receipt.noteTold("withheld");
    return editOf(checked, passed, Array.from(withheld.values(), ({ text }) => asOurs(text)).join("\n\n"));
  }
}

function revision(turns: (TurnEdit | undefined)[], extraOutputTokens: number): Revision | undefined {
  return turns.some(Boolean) || extraOutputTokens > 0 ? { edit: { turns, extraOutputTokens } } : undefined;
}
