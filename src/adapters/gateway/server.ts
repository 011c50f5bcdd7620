import { once } from "node:events";
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from "node:http";
import { Server } from "node:net";
import { pipeline as pipe } from "node:stream/promises";
import type { Dispatcher } from "undici";
import { dialectAt, errorFor } from "../../dialects/index.js";
import { ModelApi } from "../../model-api/model-api.js";
import type { ModelApiOptions } from "../../model-api/options.js";
import type { Delivery, OutgoingRequest, Sink, UpstreamReply } from "../../model-api/transport.js";
import { readBody, sendJson } from "../../net/bodies.js";
import { endToEnd, splitQuery } from "../../net/headers.js";
import { listen } from "../../net/loopback.js";
import { connectionFault, UpstreamClient } from "../../net/upstream-client.js";
import type { Watcher } from "../../pipeline/pipeline.js";
import { Access, type Reach } from "./access.js";
import { InFlight } from "./in-flight.js";
import type { Router, Target } from "./routes.js";
import { pathParts, redirectFor, upstreamPath } from "./routes.js";

export interface GatewayWatcher extends Watcher {
  /** Told of each request for a model's reply. */
  onModelRequest?: (() => void) | undefined;
}

/** How a gateway is served. */
export interface Service extends Reach {
  port: number;
  /** Answers a scrape. With it, the gateway has `/toolmend/metrics` and `/toolmend/health`. */
  metrics?: RequestListener | undefined;
}

export interface RunningGateway {
  origin: string;
  repliesInFlight(): number;
  /** Takes no new connection, and waits for the replies in flight, at most this long. */
  drain(milliseconds: number): Promise<void>;
  /** Cuts off what is still in flight, and writes the counts. */
  close(): Promise<void>;
}

const NO_ROUTE = "the gateway has no route for this path";

/** An error of our own, in the shape that the client expects of this endpoint. */
function refuse(
  { url = "/", headers }: IncomingMessage,
  response: ServerResponse,
  status: number,
  message: string,
): void {
  sendJson(
    response,
    status,
    errorFor(splitQuery(url)[0], (name) => headers[name], status, message),
  );
}

interface Reply extends UpstreamReply {
  response: Dispatcher.ResponseData;
}

function asReply(response: Dispatcher.ResponseData): Reply {
  const { statusCode, headers, body } = response;
  return {
    response,
    status: statusCode,
    contentType: headers["content-type"]?.toString(),
    isCompressed: (headers["content-encoding"] ?? "identity") !== "identity",
    read: () => body,
    discard: () => body.dump(),
  };
}

function sinkFor(response: ServerResponse, signal: AbortSignal): Sink {
  return {
    write: (bytes) => void response.write(bytes),
    drained: () => (response.writableNeedDrain ? once(response, "drain", { signal }) : undefined),
  };
}

/** The headers then go out in one packet with as much of the body as has come with them. */
function gatherWrites({ socket }: ServerResponse): void {
  socket?.cork();
  setImmediate(() => socket?.uncork());
}

class Gateway {
  readonly api: ModelApi;
  readonly client = new UpstreamClient();
  readonly inFlight = new InFlight();
  readonly #access: Access;

  constructor(
    private readonly router: Router,
    private readonly service: Service,
    private readonly options: ModelApiOptions & GatewayWatcher,
  ) {
    this.api = new ModelApi(options);
    this.#access = new Access(service);
  }

  async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    this.inFlight.add(response);
    const foreign = this.#access.refusalOfSender(request);
    if (foreign) return refuse(request, response, 403, foreign);
    const { metrics } = this.service;
    if (metrics && request.url?.startsWith("/toolmend/")) return this.#serveOwn(request, response, metrics);
    // Codex falls back to HTTP at once on this answer. Other upgrades, such as Java's `h2c`, are offers that we ignore.
    if (/websocket/i.test(request.headers.upgrade ?? "")) {
      response.setHeader("connection", "close");
      return refuse(request, response, 426, "the gateway takes no WebSockets; use HTTP");
    }
    const target = request.url?.startsWith("/") ? await this.router(request.url) : undefined;
    if (!target) return refuse(request, response, 404, NO_ROUTE);
    const barred = this.#access.refusalOfEndpoint(request, pathParts(target)[1]);
    if (barred) return refuse(request, response, 403, barred);
    const body = await readBody(request);
    if (!body) return refuse(request, response, 413, "the request is larger than the limit of 64 MiB and was not sent");

    const cancellation = new AbortController();
    response.on("close", () => response.writableFinished || cancellation.abort());
    try {
      await this.#forward(request, response, target, body, cancellation.signal);
    } catch (error) {
      if (response.headersSent || cancellation.signal.aborted) throw error;
      refuse(request, response, 502, `cannot reach ${target.upstream.origin}: ${connectionFault(error)}`);
    }
  }

  #serveOwn(request: IncomingMessage, response: ServerResponse, metrics: RequestListener): void {
    const [path] = splitQuery(request.url ?? "");
    const { isDraining } = this.inFlight;
    if (path === "/toolmend/metrics") metrics(request, response);
    else if (path !== "/toolmend/health") refuse(request, response, 404, NO_ROUTE);
    else sendJson(response, isDraining ? 503 : 200, JSON.stringify({ status: isDraining ? "stopping" : "ok" }));
  }

  async #forward(
    request: IncomingMessage,
    response: ServerResponse,
    target: Target,
    body: Buffer,
    signal: AbortSignal,
  ): Promise<void> {
    const { method = "GET" } = request;
    const [origin, path] = [target.upstream.origin, upstreamPath(target)];
    const dialect = method === "POST" ? dialectAt(splitQuery(path)[0]) : undefined;
    if (dialect) this.options.onModelRequest?.();
    const header = (name: string): string | undefined => request.headers[name]?.toString();
    const exchange = dialect && (await this.api.begin(dialect, { origin, path, body, header, signal }));
    const headers = endToEnd(request.headers, "host", "content-length", "expect");
    // We have to read the reply, so it must not be compressed.
    if (exchange) headers["accept-encoding"] = "identity";
    const send = async ({ own, ...sent }: OutgoingRequest): Promise<Reply> =>
      asReply(
        await this.client.send({
          ...sent,
          origin,
          headers: own ? endToEnd(headers, ...own.withoutHeaders) : headers,
          signal: own?.signal ?? signal,
        }),
      );
    const { reply, savedAs, writeBody }: Delivery<Reply> = exchange
      ? await exchange(send)
      : { reply: await send({ method, path, body: body.length > 0 ? body : undefined }) };

    const replyHeaders = endToEnd(reply.response.headers, ...(writeBody ? ["content-length"] : []));
    if (savedAs) replyHeaders["content-type"] = savedAs;
    if (replyHeaders.location) replyHeaders.location = redirectFor(target, String(replyHeaders.location));
    gatherWrites(response);
    response.writeHead(savedAs ? 200 : reply.status, replyHeaders).flushHeaders();
    if (!writeBody) return pipe(reply.response.body, response);
    await writeBody(sinkFor(response, signal));
    response.end();
  }
}

/** A reverse proxy that repairs the tool calls in a model's replies. */
export async function startGateway(
  router: Router,
  service: Service,
  options: ModelApiOptions & GatewayWatcher,
): Promise<RunningGateway> {
  const gateway = new Gateway(router, service, options);
  // A client must be the one to close an idle connection, or its next request may meet a closing one.
  const server = createServer(
    { keepAliveTimeout: 120_000, noDelay: true, highWaterMark: 64 * 1024 },
    (request, response) => {
      // What was written goes out first. Then the client sees the reply break off, as it did for us.
      gateway.handle(request, response).catch(() => response.socket?.destroySoon());
    },
  );
  return {
    origin: await listen(server, service.port, service.host),
    repliesInFlight: () => gateway.inFlight.count,
    drain(milliseconds) {
      // HTTP's own `close` would also cut off a reply that is written but that a slow client has yet to read.
      Server.prototype.close.call(server);
      return gateway.inFlight.drain(milliseconds);
    },
    async close() {
      server.close().closeAllConnections();
      await Promise.all([gateway.client.close(), gateway.api.close()]);
    },
  };
}
