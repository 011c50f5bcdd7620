import { cancelledId, isRequest, isResponse } from "../../net/json-rpc.js";
import { type Ask, type Decider, type Dispatch, dispatch } from "./dispatch.js";

interface Waiting {
  decider: Decider;
  message: unknown;
  ask: Ask;
  fetchesAtArrival: number;
  isCancelled: boolean;
  deliver(dispatched: Dispatch): void;
}

/** Keeps a client's messages in order while we ask the server for its tools. */
export class CallQueue {
  readonly #queue: Waiting[] = [];
  readonly #whenIdle: (() => void)[] = [];

  /** `deliver` is called once, in the order of arrival; with an empty dispatch for a call cancelled while it waited. */
  push(decider: Decider, message: unknown, ask: Ask, deliver: (dispatched: Dispatch) => void): void {
    // The server may need this answer before it can list its tools.
    if (isResponse(message)) {
      deliver({ send: message });
      return;
    }
    const cancelled = cancelledId(message);
    const target =
      cancelled === undefined
        ? undefined
        : this.#queue.find(
            (waiting) => waiting.decider === decider && isRequest(waiting.message) && waiting.message.id === cancelled,
          );
    if (target) target.isCancelled = true;
    const fetchesAtArrival = decider.fetches;
    this.#queue.push({ decider, message, ask, deliver, isCancelled: target !== undefined, fetchesAtArrival });
    if (this.#queue.length === 1) this.#drain();
  }

  #drain(): void {
    for (let next = this.#queue[0]; next; next = this.#queue[0]) {
      const dispatched = next.isCancelled ? {} : dispatch(next.decider, next.message, next.ask, next.fetchesAtArrival);
      if (dispatched instanceof Promise) {
        void dispatched.then((late) => {
          this.#deliverFirst(late);
          this.#drain();
        });
        return;
      }
      this.#deliverFirst(dispatched);
    }
    while (this.#whenIdle.length > 0) this.#whenIdle.pop()?.();
  }

  #deliverFirst(dispatched: Dispatch): void {
    const { decider, message, isCancelled, deliver } = this.#queue[0] as Waiting;
    if (isCancelled && isRequest(message)) decider.abandon(message.id);
    // It leaves the queue only afterwards, so that a message sent from within `deliver` lines up behind it.
    deliver(isCancelled ? {} : dispatched);
    this.#queue.shift();
  }

  get isWaiting(): boolean {
    return this.#queue.length > 0;
  }

  idle(): Promise<void> {
    return this.isWaiting ? new Promise((resolve) => this.#whenIdle.push(resolve)) : Promise.resolve();
  }

  cancelAll(): void {
    for (const waiting of this.#queue) waiting.isCancelled = true;
  }
}
