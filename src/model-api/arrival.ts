import type { ServerError } from "../dialects/failure-form.js";
import type { StreamEvent } from "../dialects/framing.js";
import type { Dialect, EventFacts, ModelReply, ReplyStream } from "../dialects/types.js";
import type { JsonObject } from "../json/values.js";

/** What came of one request: a reply, an error, or part of the one and then the other. */
export interface Arrival {
  reply: ModelReply | undefined;
  error?: ServerError | undefined;
  /** How a stream came to its end. A whole reply has none. */
  streamEnd?: "closed" | "broke";
  /** Some of it could not be read, so it may hold more than we know. */
  isPartlyUnread?: boolean;
  /** Where the text starts that the client has not got yet. */
  heldFrom?: number;
  /** All that the model wrote. Set for a server that can list it, though empty unless it was asked to. */
  tokenText?: string | undefined;
}

export function wholeArrival({ readReply, failures }: Dialect, body: JsonObject, status = 200): Arrival {
  const error = failures.errorIn(body);
  return {
    reply: status === 200 ? readReply(body) : undefined,
    error: error && status !== 200 ? { ...error, status } : error,
    tokenText: failures.tokens?.isOffered(body) ? failures.tokens.textIn(body) : undefined,
  };
}

/** Reads a stream's events, for what they come to. */
export class StreamReading {
  readonly stream: ReplyStream;
  error: ServerError | undefined;
  #last: JsonObject | undefined;
  #tokenText: string | undefined;
  #isPartlyUnread = false;

  constructor(private readonly dialect: Dialect) {
    this.stream = dialect.openStream();
  }

  read(event: StreamEvent): EventFacts {
    const facts = this.stream.read(event);
    const { json, isUnreadable = false } = event;
    this.#isPartlyUnread ||= isUnreadable;
    if (!json) return facts;
    const { errorIn, tokens } = this.dialect.failures;
    this.#last = json;
    if (facts.role === "stop" || facts.role === "end") this.error ??= errorIn(json);
    if (tokens?.isOffered(json)) this.#tokenText = (this.#tokenText ?? "") + tokens.textIn(json);
    return facts;
  }

  arrival(didBreak: boolean): Arrival {
    const reply = this.stream.reply();
    const hasStop = reply.turns[0]?.stop !== undefined;
    const error = this.error ?? (this.#last && !hasStop ? this.dialect.failures.errorIn(this.#last) : undefined);
    const streamEnd = didBreak ? "broke" : "closed";
    return { reply, error, streamEnd, isPartlyUnread: this.#isPartlyUnread, tokenText: this.#tokenText };
  }
}
