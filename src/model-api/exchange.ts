import type { ServerError } from "../dialects/failure-form.js";
import type { Warn } from "../mender/warnings.js";
import { abortsAfter } from "../net/deadline.js";
import type { Watcher } from "../pipeline/pipeline.js";
import { parseExactly, writeJson } from "../syntax/exact-json.js";
import { errorText } from "../text/display.js";
import type { Arrival } from "./arrival.js";
import { wholeArrival } from "./arrival.js";
import { LONGEST_HOLD, MAX_ERROR_BYTES } from "./limits.js";
import type { ModelApiOptions } from "./options.js";
import type { PendingRequest } from "./pending-request.js";
import { sentBody } from "./pending-request.js";
import { isOverflow } from "./remedies/overflow.js";
import { makeFixes } from "./remedies/refused.js";
import { isParseError } from "./remedies/unparsed.js";
import type { ReviewListener } from "./reply-review.js";
import { ReplyReview } from "./reply-review.js";
import { rewrittenStream, StreamRelay } from "./stream-relay.js";
import type { Delivery, Sink, UpstreamReply } from "./transport.js";
import type { Upstream } from "./upstream.js";
import { formOf, isSuccess, isWorthReading } from "./upstream.js";
import { relayWhole, rewrittenWhole } from "./whole-relay.js";

/** An error's body, read so that it can still go to the client as it came. */
interface ReadError {
  arrival: Arrival | undefined;
  writeBody(sink: Sink): Promise<void>;
}

/** One request of a client's, from the upstream's first answer to what the client gets. */
export class Exchange<Reply extends UpstreamReply> {
  readonly #review: ReplyReview;

  constructor(
    options: ModelApiOptions & Watcher,
    private readonly request: PendingRequest,
    private readonly upstream: Upstream<Reply>,
    private readonly listener: ReviewListener,
    private readonly warn: Warn,
  ) {
    this.#review = new ReplyReview(options, request, upstream, listener);
  }

  async deliver(reply: Reply): Promise<Delivery<Reply>> {
    if (isSuccess(reply)) return this.#relay(reply);
    if (!isWorthReading(reply)) return { reply };
    const { arrival, writeBody } = await this.#readError(reply);
    try {
      const saved = arrival?.error && (await this.#save(reply, arrival, arrival.error));
      if (saved) return saved;
    } catch (error) {
      if (!this.upstream.hasClientLeft) this.warn(`an error goes on as it is: ${errorText(error)}`, "reply");
    }
    return { reply, writeBody };
  }

  #relay(reply: Reply): Delivery<Reply> {
    const form = formOf(reply, this.request.dialect, this.request.isStreamed);
    if (form === "stream")
      return { reply, writeBody: (sink) => new StreamRelay(sink, this.#review, this.warn).relay(reply.read()) };
    if (form === "whole")
      return { reply, writeBody: (sink) => relayWhole(reply.read(), sink, this.#review, this.warn) };
    const fault = reply.isCompressed
      ? "is compressed although we asked for none"
      : `of the type ${reply.contentType} cannot be read here`;
    this.warn(`a reply ${fault}, and goes on unchecked`, "reply type");
    return { reply };
  }

  async #readError(reply: Reply): Promise<ReadError> {
    const source = reply.read()[Symbol.asyncIterator]();
    const chunks: Uint8Array[] = [];
    let [length, next] = [0, source.next()];
    const peek = (): Promise<Uint8Array | undefined> =>
      next.then(
        ({ value }) => value,
        () => undefined,
      );
    for (let chunk = await peek(); chunk && length <= MAX_ERROR_BYTES; chunk = await peek()) {
      length += chunk.length;
      chunks.push(chunk);
      next = source.next();
    }
    const text = new TextDecoder().decode(Buffer.concat(chunks));
    // Some servers answer in plain text.
    const body = parseExactly(text) ?? { error: text };
    return {
      arrival: length > MAX_ERROR_BYTES ? undefined : wholeArrival(this.request.dialect, body, reply.status),
      async writeBody(sink) {
        sink.write(Buffer.concat(chunks));
        for (let step = await next; !step.done; step = await source.next()) {
          sink.write(step.value);
          await sink.drained();
        }
      },
    };
  }

  /** Undefined if the client is to get the error. */
  async #save(reply: Reply, arrival: Arrival, error: ServerError): Promise<Delivery<Reply> | undefined> {
    if (isRefusal(error)) return this.#sendFixed(error);
    const { dialect, isStreamed } = this.request;
    const revision = await this.#review.revise(arrival, () => abortsAfter(LONGEST_HOLD));
    if (!revision) return undefined;
    const parts = isStreamed
      ? rewrittenStream(dialect, dialect.openStream(), [], revision)
      : [rewrittenWhole(dialect, {}, undefined, revision)];
    return {
      reply,
      savedAs: isStreamed ? dialect.framing.contentType : "application/json",
      writeBody: async (sink) => sink.write(Buffer.concat(parts)),
    };
  }

  /** A server names one fault at a time, so a further complaint gets a further try, out of the retries. */
  async #sendFixed(refusal: ServerError): Promise<Delivery<Reply> | undefined> {
    const { request, upstream } = this;
    const { dialect, server } = request;
    let [fixes, tries] = [server.fixes, 0];
    // What we have learned may be what the server now objects to.
    server.fixes = new Set();
    let error: ServerError | undefined = refusal;
    let accepted: Reply | undefined;
    while (error && isRefusal(error)) {
      const body = sentBody(request);
      const made = makeFixes(dialect, body, fixes, error.words);
      if (made.length === 0 && tries === 0) return undefined;
      if (made.length === 0 || !request.mayFix || (tries > 0 && request.retriesLeft-- <= 0)) break;
      tries++;
      fixes = new Set([...fixes, ...made]);
      request.body = Buffer.from(writeJson(body));
      const reply = await upstream.post(request.body, request.path).catch(() => undefined);
      if (reply && isSuccess(reply)) accepted = reply;
      error = reply && !accepted ? await this.#errorIn(reply) : undefined;
    }
    // A refused request costs no tokens.
    this.listener.countFailure({ cause: "refused", rescued: accepted !== undefined, retries: tries, retryTokens: 0 });
    if (accepted) server.fixes = fixes;
    return accepted && this.#relay(accepted);
  }

  async #errorIn(reply: Reply): Promise<ServerError | undefined> {
    return isWorthReading(reply) ? (await this.#readError(reply)).arrival?.error : void (await reply.discard());
  }
}

function isRefusal(error: ServerError): boolean {
  return (error.status === 400 || error.status === 422) && !isOverflow(error) && !isParseError(error);
}
