import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { readBody, relayUnread, sendJson } from "../../../net/bodies.js";
import { endToEnd } from "../../../net/headers.js";
import {
  errorResponse,
  INTERNAL_ERROR,
  INVALID_REQUEST,
  isRequest,
  isResponse,
  messagesOf,
} from "../../../net/json-rpc.js";
import { isLoopbackName, listen, namesLoopback } from "../../../net/loopback.js";
import { sendToEndpoint, sendUpstream } from "../../../net/upstream.js";
import { rewriteJson } from "../../../syntax/rewrite.js";
import { errorText } from "../../../text/display.js";
import type { Dispatch } from "../dispatch.js";
import { answerText, parseClientMessage, TOO_LARGE } from "../message-text.js";
import type { ProxyOptions } from "../options.js";
import { withMirrored } from "../param-headers.js";
import { setUp } from "../setup.js";
import { askUpstream } from "./ask-upstream.js";
import { AnswerRelay } from "./relay-answer.js";
import { Scopes } from "./scopes.js";

export interface HttpRoute {
  url: URL;
  port: number;
  host: string;
  /** Origins of web pages, besides this machine's, that may call. */
  allowedOrigins: readonly string[];
}

export interface RunningProxy {
  endpoint: string;
  close(): Promise<void>;
}

function refuse(response: ServerResponse, status: number, message: string): void {
  sendJson(
    response,
    status,
    JSON.stringify(errorResponse(null, status === 502 ? INTERNAL_ERROR : INVALID_REQUEST, message)),
  );
}

function isAllowed({ headers: { origin, host } }: IncomingMessage, route: HttpRoute): boolean {
  if (isLoopbackName(route.host) && !namesLoopback(host)) return false;
  return origin === undefined || namesLoopback(origin) || route.allowedOrigins.includes(origin);
}

/** `/`, `/mcp` and the server's own path are the MCP endpoint. Other paths, such as OAuth's, go to the same origin. */
function resolveTarget(requestUrl: string, { url }: HttpRoute): { target: URL; isEndpoint: boolean } {
  const { pathname, searchParams, search } = new URL(requestUrl, "http://localhost");
  const target = new URL(url);
  const isEndpoint = ["/", "/mcp", url.pathname].some(
    (path) => path.replace(/\/$/, "") === pathname.replace(/\/$/, ""),
  );
  if (!isEndpoint) Object.assign(target, { pathname, search });
  else for (const [name, value] of searchParams) target.searchParams.set(name, value);
  return { target, isEndpoint };
}

async function handleEndpoint(
  request: IncomingMessage,
  response: ServerResponse,
  target: URL,
  { scopes, warn }: { scopes: Scopes; warn: (message: string) => void },
  signal: AbortSignal,
): Promise<void> {
  const body = await readBody(request);
  if (!body) return refuse(response, 413, TOO_LARGE);
  const text = body.toString();
  const payload = parseClientMessage(text) ?? null;
  const isHandshake = isRequest(payload) && payload.method === "initialize";
  const interceptor = isHandshake ? scopes.forHandshake() : scopes.interceptorFor(request);
  // We have to read the answer, so it must not be compressed.
  const headers = { ...endToEnd(request.headers, "host", "content-length", "expect"), "accept-encoding": "identity" };

  const {
    send,
    answer,
    headers: mirrored = [],
  } = await new Promise<Dispatch>((deliver) =>
    interceptor.session.queue.push(interceptor, payload, (own) => askUpstream(target, headers, own), deliver),
  );
  if (send === undefined)
    return answer ? sendJson(response, 200, answerText(text, answer)) : void response.writeHead(202).end();
  const unanswered = new Set(messagesOf(send).flatMap((message) => (isRequest(message) ? [message.id] : [])));
  const relay = new AnswerRelay(interceptor, response, unanswered, messagesOf(answer).filter(isResponse), warn);
  try {
    const sent = send === payload ? body : Buffer.from(rewriteJson(text, send));
    const upstream = await sendToEndpoint(
      target,
      request.method ?? "GET",
      withMirrored(headers, mirrored),
      sent,
      signal,
    );
    if (isHandshake) scopes.adopt(request, upstream, interceptor);
    else if (upstream.statusCode === 404 || (request.method === "DELETE" && Number(upstream.statusCode) < 300))
      scopes.end(request);
    await relay.relay(upstream);
  } catch (error) {
    if (response.headersSent || signal.aborted) throw error;
    relay.fail(
      `cannot reach the server at ${target.origin}: ${errorText(error) || (error as NodeJS.ErrnoException).code}`,
    );
  }
}

/** A streaming reverse proxy in front of a Streamable HTTP server. */
export async function startHttpProxy(route: HttpRoute, options: ProxyOptions): Promise<RunningProxy> {
  const setup = setUp(options);
  const scopes = new Scopes(setup);
  const { warn } = setup;
  const handle = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    if (!isAllowed(request, route))
      return refuse(response, 403, "toolmend: this Origin or Host is not allowed; see --allow-origin and --host");
    // Closing the response is how a client of the stateless revision cancels.
    const cancellation = new AbortController();
    response.on("close", () => response.writableFinished || cancellation.abort());
    const { target, isEndpoint } = resolveTarget(request.url ?? "/", route);
    if (isEndpoint) return handleEndpoint(request, response, target, { scopes, warn }, cancellation.signal);
    request.on("data", (chunk: Buffer) => {
      if (chunk.includes('"tools/call"'))
        warn(
          `tool calls that are not sent to ${route.url.pathname} go on unchecked; check --url and the client's address`,
        );
    });
    await relayUnread(
      await sendUpstream(
        target,
        request.method ?? "GET",
        endToEnd(request.headers, "host"),
        request,
        cancellation.signal,
      ),
      response,
    );
  };
  // Longer than clients keep an idle connection, so that we never close one just as a call is sent on it.
  const server = createServer({ keepAliveTimeout: 120_000, noDelay: true }, (request, response) => {
    handle(request, response).catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else refuse(response, 502, `toolmend: cannot reach the server at ${route.url.origin}: ${errorText(error)}`);
    });
  });
  const origin = await listen(server, route.port, route.host);
  return {
    endpoint: origin + route.url.pathname,
    close() {
      server.close().closeAllConnections();
      return setup.recorder.close();
    },
  };
}
