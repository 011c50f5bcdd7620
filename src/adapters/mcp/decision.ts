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
