import type { JsonObject } from "../../json/values.js";
import type { Id, Request } from "../../net/json-rpc.js";

/** What to do with a client's message. `send` is the very same object when nothing changed. */
export type Decision = { send: unknown; headers?: [string, string | undefined][] } | { answer: JsonObject };

/** Sends a request of our own to the server, and gives its response. */
export type Ask = (request: Request) => Promise<JsonObject | undefined>;

/** What the queue needs of an interceptor. */
export interface Decider {
  /** How many fetches of the tool list have ended. */
  readonly fetches: number;
  fromClient(message: unknown, ask: Ask, fetchesAtArrival: number): Decision | Promise<Decision>;
  abandon(id: Id | undefined): void;
}

/** What to send on and what to answer ourselves. A batch, which revision 2025-03-26 allows, may need both. */
export interface Dispatch {
  send?: unknown;
  headers?: [string, string | undefined][];
  answer?: JsonObject | JsonObject[];
}

export function dispatch(
  decider: Decider,
  payload: unknown,
  ask: Ask,
  fetchesAtArrival: number,
): Dispatch | Promise<Dispatch> {
  if (!Array.isArray(payload)) return decider.fromClient(payload, ask, fetchesAtArrival);
  return Promise.all(payload.map((message) => decider.fromClient(message, ask, fetchesAtArrival))).then(
    (decisions: Decision[]) => {
      const send = decisions.flatMap((decision) => ("send" in decision ? [decision.send] : []));
      const answer = decisions.flatMap((decision) => ("answer" in decision ? [decision.answer] : []));
      if (answer.length === 0) return { send: unlessSame(send, payload) };
      return send.length > 0 ? { send, answer } : { answer };
    },
  );
}

/** Passes each message of a payload through `change`. Returns the very same payload when none changed. */
export function mapMessages(payload: unknown, change: (message: unknown) => unknown): unknown {
  return Array.isArray(payload) ? unlessSame(payload.map(change), payload) : change(payload);
}

function unlessSame(changed: unknown[], original: unknown[]): unknown[] {
  return changed.every((message, index) => message === original[index]) ? original : changed;
}
