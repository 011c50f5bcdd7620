import { isObject, type JsonObject } from "../../json/values.js";
import { type Id, isResponse, type Request } from "../../net/json-rpc.js";
import type { Arrival } from "./answers.js";
import type { CallQueue } from "./call-queue.js";
import { type Ask, type Dispatch, mapMessages } from "./dispatch.js";
import { Interceptor } from "./interceptor.js";
import { Session } from "./session.js";
import type { McpSetup } from "./setup.js";

const MAX_UNANSWERED_OWN = 1000;

/** The interceptor on one two-way connection, where our own requests travel among the client's. */
export class Channel {
  readonly interceptor: Interceptor;
  readonly #ownRequests = new Map<Id, (response: JsonObject | undefined) => void>();

  constructor(
    setup: McpSetup,
    private readonly sendOwn: (request: Request) => void | Promise<void>,
  ) {
    this.interceptor = new Interceptor(new Session(setup));
  }

  readonly #ask: Ask = (request) =>
    new Promise((resolve) => {
      if (this.#ownRequests.size >= MAX_UNANSWERED_OWN)
        this.#settleOwn(this.#ownRequests.keys().next().value as Id, undefined);
      this.#ownRequests.set(request.id, resolve);
      Promise.resolve(this.sendOwn(request)).catch(() => this.#settleOwn(request.id, undefined));
    });

  #settleOwn(id: Id, response: JsonObject | undefined): boolean {
    this.#ownRequests.get(id)?.(response);
    return this.#ownRequests.delete(id);
  }

  get queue(): CallQueue {
    return this.interceptor.session.queue;
  }

  fromClient(message: unknown, deliver: (dispatched: Dispatch) => void): void {
    this.queue.push(this.interceptor, message, this.#ask, deliver);
  }

  /** What the client is to get; undefined for the answer to a request of ours. */
  fromServer(payload: unknown, arrival: Arrival = {}): unknown {
    if (
      isObject(payload) &&
      typeof payload.id === "string" &&
      isResponse(payload) &&
      this.#settleOwn(payload.id, payload)
    )
      return undefined;
    return mapMessages(payload, (message) => this.interceptor.fromServer(message, arrival));
  }

  /** The connection is gone: nothing more is sent, and nothing waits for a list. */
  close(): void {
    this.queue.cancelAll();
    for (const id of [...this.#ownRequests.keys()]) this.#settleOwn(id, undefined);
  }
}
