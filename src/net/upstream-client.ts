import type { IncomingHttpHeaders } from "node:http";
import { Agent, type Dispatcher, EnvHttpProxyAgent } from "undici";
import { errorText } from "../text/display.js";
import { namesLoopback } from "./loopback.js";

/** A local model may think for many minutes before its first byte. When to give up is for the client to say. */
const NO_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 };

export interface UpstreamRequest {
  origin: string;
  path: string;
  method: string;
  headers: IncomingHttpHeaders;
  body: Uint8Array | undefined;
  signal: AbortSignal;
}

/** Pooled connections that honour `HTTPS_PROXY` and `NO_PROXY`. No redirect is followed, so credentials go nowhere else. */
export class UpstreamClient {
  readonly #pools = new Map<string, Dispatcher>();
  /** llama.cpp offers to keep a connection and then closes it after a stream, which can fail the next request. */
  readonly #closingOrigins = new Set<string>();

  async send(request: UpstreamRequest): Promise<Dispatcher.ResponseData> {
    const response = await this.#poolFor(request.origin).request(request);
    if (response.headers.server === "llama.cpp") this.#closingOrigins.add(request.origin);
    return response;
  }

  #poolFor(origin: string): Dispatcher {
    // To a proxy, 127.0.0.1 would be its own machine.
    const isDirect = namesLoopback(origin);
    const pipelining = this.#closingOrigins.has(origin) ? 0 : 1;
    const kind = `${isDirect} ${pipelining}`;
    const pool = this.#pools.get(kind) ?? new (isDirect ? Agent : EnvHttpProxyAgent)({ ...NO_TIMEOUTS, pipelining });
    this.#pools.set(kind, pool);
    return pool;
  }

  async close(): Promise<void> {
    await Promise.all(Array.from(this.#pools.values(), (pool) => pool.destroy()));
  }
}

/** Why a connection failed. For a host with several addresses, Node gives an error with no message of its own. */
export function connectionFault(error: unknown): string {
  const first = error instanceof AggregateError ? error.errors[0] : error;
  return errorText(first) || String((first as NodeJS.ErrnoException).code);
}
