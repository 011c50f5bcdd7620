import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import { pipeline as pipe } from "node:stream/promises";
import type { Dispatcher } from "undici";
import { anthropicDialect } from "../../dialects/anthropic/dialect.js";
import { geminiDialect } from "../../dialects/gemini/dialect.js";
import { dialectAt } from "../../dialects/index.js";
import { modelListPath } from "../../dialects/model-list.js";
import { openaiChatDialect } from "../../dialects/openai-chat/dialect.js";
import type { Dialect } from "../../dialects/types.js";
import { ModelApi } from "../../model-api/model-api.js";
import type { ModelApiOptions } from "../../model-api/options.js";
import type { Sink, Upstream, UpstreamReply } from "../../model-api/transport.js";
import { readBody, sendJson } from "../../net/bodies.js";
import { endToEnd } from "../../net/headers.js";
import { listen, namesLoopback } from "../../net/loopback.js";
import type { UpstreamRequest } from "../../net/upstream-client.js";
import { connectionFault, UpstreamClient } from "../../net/upstream-client.js";
import type { Watcher } from "../../pipeline/pipeline.js";
import type { Router, Target } from "./routes.js";
import { upstreamPath } from "./routes.js";

export interface GatewayWatcher extends Watcher {
  /** Told of each request for a model's reply. */
  onModelRequest?: (() => void) | undefined;
}

export interface RunningGateway {
  origin: string;
  close(): Promise<void>;
}

function pathOf(url: string): string {
  return url.split("?", 1)[0] as string;
}

/** An error of our own, in the shape that the client expects of this endpoint. */
function refuse(
  { url = "/", headers }: IncomingMessage,
  response: ServerResponse,
  status: number,
  message: string,
): void {
  const guess = headers["anthropic-version"]
    ? anthropicDialect
    : headers["x-goog-api-key"]
      ? geminiDialect
      : openaiChatDialect;
  sendJson(
    response,
    status,
    JSON.stringify((dialectAt(pathOf(url)) ?? guess).errorBody(status, `toolmend: ${message}`)),
  );
}

function readableReply({ statusCode, headers, body }: Dispatcher.ResponseData): UpstreamReply | undefined {
  const isReadable = statusCode === 200 && (headers["content-encoding"] ?? "identity") === "identity";
  return isReadable ? { contentType: headers["content-type"]?.toString(), body } : undefined;
}

function sinkFor(response: ServerResponse, signal: AbortSignal): Sink {
  return {
    write: (bytes) => void response.write(bytes),
    drained: () => (response.writableNeedDrain ? once(response, "drain", { signal }) : undefined),
  };
}

class Gateway {
  readonly api: ModelApi;
  readonly client = new UpstreamClient();

  constructor(
    private readonly router: Router,
    private readonly options: ModelApiOptions & GatewayWatcher,
  ) {
    this.api = new ModelApi(options);
  }

  async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { host, origin } = request.headers;
    if (!namesLoopback(host) || (origin !== undefined && !namesLoopback(origin)))
      return refuse(
        request,
        response,
        403,
        "the gateway serves programs on this machine only, and this Host or Origin is another's",
      );
    // Codex falls back to HTTP at once on this answer. Other upgrades, such as Java's `h2c`, are offers that we ignore.
    if (/websocket/i.test(request.headers.upgrade ?? "")) {
      response.setHeader("connection", "close");
      return refuse(request, response, 426, "the gateway takes no WebSockets; use HTTP");
    }
    const target = request.url?.startsWith("/") ? this.router(request.url) : undefined;
    if (!target) return refuse(request, response, 404, "the gateway has no route for this path");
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

  async #forward(
    request: IncomingMessage,
    response: ServerResponse,
    target: Target,
    body: Buffer,
    signal: AbortSignal,
  ): Promise<void> {
    const { method = "GET" } = request;
    const path = upstreamPath(target);
    const dialect = method === "POST" ? dialectAt(pathOf(path)) : undefined;
    if (dialect) this.options.onModelRequest?.();
    const exchange =
      dialect &&
      this.api.begin({
        dialect,
        path: pathOf(path),
        body,
        host: target.upstream.host,
        header: (name) => request.headers[name]?.toString(),
      });
    const headers = endToEnd(request.headers, "host", "content-length", "expect");
    // We have to read the reply, so it must not be compressed.
    if (exchange) headers["accept-encoding"] = "identity";
    const sent = { origin: target.upstream.origin, path, method, headers, signal };
    const upstream = await this.client.send({ ...sent, body: exchange?.body ?? (body.length > 0 ? body : undefined) });
    const replyHeaders = upstream.headers as IncomingHttpHeaders;
    const reply = exchange && readableReply(upstream);
    if (!dialect || !exchange || !reply) {
      if (exchange && upstream.statusCode === 200)
        this.api.warn("a reply is compressed although we asked for none, and goes on unchecked");
      response.writeHead(upstream.statusCode, endToEnd(replyHeaders)).flushHeaders();
      return pipe(upstream.body, response);
    }

    response.writeHead(upstream.statusCode, endToEnd(replyHeaders, "content-length")).flushHeaders();
    await exchange.relay(reply, sinkFor(response, signal), this.#upstreamOf(sent, dialect));
    response.end();
  }

  /** Requests of our own go where the client's went, with its credentials. */
  #upstreamOf({ origin, path, headers, signal }: Omit<UpstreamRequest, "body">, dialect: Dialect): Upstream {
    const ask = async (request: Omit<UpstreamRequest, "origin">): Promise<UpstreamReply | undefined> => {
      const answer = await this.client.send({ origin, ...request });
      if (!readableReply(answer)) await answer.body.dump();
      return readableReply(answer);
    };
    const listPath = modelListPath(dialect, pathOf(path), path.slice(pathOf(path).length));
    return {
      askAgain: (text, deadline) =>
        ask({
          path,
          method: "POST",
          headers: endToEnd(headers, "idempotency-key"),
          body: Buffer.from(text),
          signal: AbortSignal.any([signal, deadline]),
        }),
      modelList: {
        upstream: origin + pathOf(listPath),
        ask: (deadline) =>
          ask({
            path: listPath,
            method: "GET",
            headers: endToEnd(headers, "idempotency-key", "content-type", "accept"),
            body: undefined,
            signal: deadline,
          }),
      },
    };
  }
}

/** A reverse proxy on loopback that repairs the tool calls in a model's replies. */
export async function startGateway(
  router: Router,
  port: number,
  options: ModelApiOptions & GatewayWatcher,
): Promise<RunningGateway> {
  const gateway = new Gateway(router, options);
  // A client must be the one to close an idle connection, or its next request may meet a closing one.
  const server = createServer({ keepAliveTimeout: 120_000, noDelay: true }, (request, response) => {
    // What was written goes out first. Then the client sees the reply break off, as it did for us.
    gateway.handle(request, response).catch(() => response.socket?.destroySoon());
  });
  return {
    origin: await listen(server, port),
    async close() {
      server.close().closeAllConnections();
      await Promise.all([gateway.client.close(), gateway.api.close()]);
    },
  };
}
