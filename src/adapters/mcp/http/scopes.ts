import { createHash } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { LRUCache } from "lru-cache";
import { endToEnd } from "../../../net/headers.js";
import { Interceptor } from "../interceptor.js";
import { Session } from "../session.js";
import type { McpSetup } from "../setup.js";

const MAX_SCOPES = 256;
const SESSION_HEADER = "mcp-session-id";
/** Headers of HTTP and MCP that say nothing about who is asking. */
const IMPERSONAL =
  /^(?:host|origin|referer|accept.*|content-.*|sec-.*|cache-control|pragma|priority|expect|date|last-event-id|mcp-(?:method|name|param-.*|protocol-version))$/;
/** Words in the names of headers that follow one request, for tracing or retries, and so change with each. */
const PER_REQUEST_WORDS = [
  "trace(?:id|parent|state|context)?|tracing|span(?:id)?|baggage|b3|sw8|ot-tracer|uberctx|cf-ray",
  "datadog|newrelic|dynatrace|instana|honeycomb|langsmith",
  "(?:request|req|call|message|invocation|transaction|operation)-?(?:id|uuid)|correlation(?:id)?|idempotency",
  "request-(?:start|time|context)|sdk-request|timestamp|date|nonce|retry|attempt|deadline|timeout",
];
const PER_REQUEST = new RegExp(`(?:^|[-_])(?:${PER_REQUEST_WORDS.join("|")})(?:$|[-_])`);
const CREDENTIAL = /auth|cookie|token|secret|api-?key/;
const IDENTITY = /user|tenant|account|org|project|workspace|session/;

/** A header that we do not know may be a credential, whatever its name. */
function mayIdentifyCaller(name: string): boolean {
  if (IMPERSONAL.test(name)) return false;
  return !PER_REQUEST.test(name) || CREDENTIAL.test(name) || IDENTITY.test(name);
}

/** Keeps what is learned under one credential or session away from every other. */
export class Scopes {
  /** A session's interceptor lasts, since an answer may arrive on a resumed stream. */
  readonly #bySession = new LRUCache<string, Interceptor>({ max: MAX_SCOPES });
  readonly #byCredential = new LRUCache<string, Session>({ max: MAX_SCOPES });

  constructor(private readonly setup: McpSetup) {}

  interceptorFor(request: IncomingMessage): Interceptor {
    const key = identify(request, request.headers[SESSION_HEADER]);
    if (request.headers[SESSION_HEADER] !== undefined) {
      const interceptor = this.#bySession.get(key) ?? this.forHandshake();
      this.#bySession.set(key, interceptor);
      return interceptor;
    }
    // Without a session, ids are unique only within one request.
    const session = this.#byCredential.get(key) ?? new Session(this.setup);
    this.#byCredential.set(key, session);
    return new Interceptor(session);
  }

  forHandshake(): Interceptor {
    return new Interceptor(new Session(this.setup));
  }

  /** Files a handshake's interceptor under the session that the server has given it, if any. */
  adopt(request: IncomingMessage, response: IncomingMessage, interceptor: Interceptor): void {
    const sessionId = response.headers[SESSION_HEADER];
    const key = identify(request, sessionId);
    if (sessionId === undefined) this.#byCredential.set(key, interceptor.session);
    else this.#bySession.set(key, interceptor);
  }

  end(request: IncomingMessage): void {
    this.#bySession.delete(identify(request, request.headers[SESSION_HEADER]));
  }
}

/**
 * A key for the caller. A session id says who that is, so beside it only credentials count. The connection does not,
 * since clients spread their requests over several.
 */
function identify(request: IncomingMessage, sessionId: unknown): string {
  const personal = Object.entries(endToEnd(request.headers, SESSION_HEADER)).filter(([name]) =>
    sessionId === undefined ? mayIdentifyCaller(name) : CREDENTIAL.test(name),
  );
  const caller = [sessionId, request.socket.remoteAddress, request.url?.split("?")[1], personal.sort()];
  return createHash("sha256").update(JSON.stringify(caller)).digest("base64");
}
