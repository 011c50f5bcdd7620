import type { IncomingMessage, ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import { finished } from "node:stream/promises";
import { isContainer, type JsonObject, tryParseJson } from "../../../json/values.js";
import { relayUnread, sendJson } from "../../../net/bodies.js";
import { EventSplitter, eventText, withData } from "../../../net/event-splitter.js";
import { endToEnd, isEventStream } from "../../../net/headers.js";
import { errorResponse, type Id, INTERNAL_ERROR, isResponse, messagesOf } from "../../../net/json-rpc.js";
import { errorText } from "../../../text/display.js";
import { mapMessages } from "../dispatch.js";
import type { Interceptor } from "../interceptor.js";
import { changedAnswerText } from "../message-text.js";

const OLD_TRANSPORT =
  "the server uses the old HTTP+SSE transport, whose calls go on unchecked. Use its Streamable HTTP address, " +
  "or have the client start `toolmend proxy -- npx -y mcp-remote URL --transport sse-only`";

/** The way back from the server for one HTTP request. */
export class AnswerRelay {
  #isTransportError = false;

  constructor(
    private readonly interceptor: Interceptor,
    private readonly response: ServerResponse,
    private readonly unanswered: Set<Id>,
    /** Our own answers to other calls of the same batch. */
    private readonly refusals: unknown[],
    private readonly warn: (message: string) => void,
  ) {}

  async relay(upstream: IncomingMessage): Promise<void> {
    // Status 400 is about the call itself. Higher ones are about the login, the session, or a server in trouble.
    this.#isTransportError = Number(upstream.statusCode) > 400;
    const isReadable = (upstream.headers["content-encoding"] ?? "identity") === "identity";
    if (isReadable && isEventStream(upstream)) return this.#relayEvents(upstream);
    if (isReadable && upstream.headers["content-type"]?.includes("json")) return this.#relayJson(upstream);
    if (upstream.statusCode !== 202 || this.refusals.length === 0) return relayUnread(upstream, this.response);
    upstream.resume();
    sendJson(this.response, 200, JSON.stringify(this.refusals));
  }

  /** Gives every waiting call an error, in whatever form the response has begun. */
  fail(cause: string): void {
    const message = `toolmend: ${cause}`;
    const errors = [...this.unanswered].map(
      (id) =>
        this.interceptor.fromServer(errorResponse(id, INTERNAL_ERROR, message), {
          isTransportError: true,
        }) as JsonObject,
    );
    if (this.response.headersSent)
      this.response.end(errors.map((error) => eventText(JSON.stringify(error), "message")).join(""));
    else
      sendJson(
        this.response,
        502,
        JSON.stringify(errors.length > 1 ? errors : (errors[0] ?? errorResponse(null, INTERNAL_ERROR, message))),
      );
  }

  /** The text for the client, or undefined when it is as the server sent it. */
  #rewrite(text: string, alsoAnswers: unknown[] = []): string | undefined {
    const payload = tryParseJson(text);
    if (!isContainer(payload)) return undefined;
    for (const message of messagesOf(payload)) if (isResponse(message)) this.unanswered.delete(message.id);
    const arrival = { source: text, isTransportError: this.#isTransportError };
    const changed = mapMessages(payload, (message) => this.interceptor.fromServer(message, arrival));
    return changedAnswerText(
      text,
      payload,
      alsoAnswers.length > 0 ? [...messagesOf(changed), ...alsoAnswers] : changed,
    );
  }

  async #relayJson(upstream: IncomingMessage): Promise<void> {
    const bytes = await buffer(upstream);
    const changed = this.#rewrite(bytes.toString().replace(/^\ufeff/, ""), this.refusals);
    const body = changed === undefined ? bytes : Buffer.from(changed);
    this.response
      .writeHead(upstream.statusCode ?? 502, { ...endToEnd(upstream.headers), "content-length": body.length })
      .end(body);
  }

  async #relayEvents(upstream: IncomingMessage): Promise<void> {
    const { response } = this;
    response.writeHead(upstream.statusCode ?? 502, endToEnd(upstream.headers, "content-length")).flushHeaders();
    for (const refusal of this.refusals) response.write(eventText(JSON.stringify(refusal), "message"));
    const splitter = new EventSplitter();
    const onChunk = (chunk: Buffer): void => {
      for (const event of splitter.push(chunk)) {
        if (event.name === "endpoint") this.warn(OLD_TRANSPORT);
        const changed = event.data === undefined ? undefined : this.#rewrite(event.data);
        // A byte-order mark is allowed only at the very start, where our own answers may now stand.
        const bytes = this.refusals.length > 0 ? event.bytes.toString().replace(/^\ufeff/, "") : event.bytes;
        if (!response.write(changed === undefined ? bytes : withData(event, changed))) upstream.pause();
      }
    };
    response.on("drain", () => upstream.resume());
    try {
      await finished(upstream.on("data", onChunk));
    } catch (error) {
      if (this.unanswered.size === 0 || response.destroyed) throw error;
      return this.fail(`the connection to the server broke before it answered: ${errorText(error)}`);
    }
    // Once an event has had an id, the client can resume the stream, so the server may have ended it on purpose.
    if (this.unanswered.size > 0 && !splitter.hasSeenId) this.fail("the server ended its response without an answer");
    else response.end(splitter.takeUnfinished());
  }
}
