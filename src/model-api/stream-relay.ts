import type { Splitter, StreamEvent } from "../dialects/framing.js";
import { cutLeakedMarkup, textIn } from "../dialects/slots.js";
import type { Dialect, EventFacts, ReplyStream } from "../dialects/types.js";
import type { Warn } from "../mender/warnings.js";
import { errorText } from "../text/display.js";
import { StreamReading } from "./arrival.js";
import { MAX_HELD_BYTES, MAX_READ_BYTES, WAIT_FOR_END } from "./limits.js";
import { Outbox } from "./outbox.js";
import type { ReplyReview, Revision } from "./reply-review.js";
import type { Sink } from "./transport.js";
import { asBuffer } from "./transport.js";

/** What to send in place of the held events of a stream. */
export function rewrittenStream(
  { framing }: Dialect,
  stream: ReplyStream,
  held: StreamEvent[],
  { edit, standIn }: Revision,
): Buffer[] {
  const ending = (standIn ? stream.endAnew(standIn) : []).map((json) => ({
    json,
    bytes: Buffer.from(framing.write(json)),
  }));
  for (const event of ending) stream.read(event);
  const reply = stream.reply();
  cutLeakedMarkup(reply, edit);
  const events = stream.rewrite([...held, ...ending], reply, edit).map((event) => {
    if ("fresh" in event) return Buffer.from(framing.write(event.fresh));
    return event.isChanged && event.json ? Buffer.from(framing.write(event.json)) : event.bytes;
  });
  return standIn && framing.lastMark ? [...events, Buffer.from(framing.lastMark)] : events;
}

/**
 * Passes a streamed reply on. Prose goes at once. From the first call on, real or leaked, events are held until the
 * model has said why it stopped, and then go as they came or are written anew. So is the end of a reply that has failed.
 */
export class StreamRelay {
  readonly #splitter: Splitter;
  readonly #reading: StreamReading;
  readonly #outbox: Outbox;
  readonly #deadline = new AbortController();
  /** The events that stop or end the reply. */
  readonly #endings = new Set<StreamEvent>();
  #hasText = false;
  /** Set once the reply goes on as it comes, and is only read so that its calls are counted. */
  #uncheckedBecause: string | undefined;
  #readBytes = 0;
  #waitForEnd: NodeJS.Timeout | undefined;
  /** Set once the reply has ended. It resolves when all that was held has gone on. */
  #decision: Promise<Revision | undefined> | undefined;

  constructor(
    private readonly sink: Sink,
    private readonly review: ReplyReview,
    private readonly warn: Warn,
  ) {
    const { dialect, turns } = review.request;
    this.#splitter = dialect.framing.splitter();
    this.#reading = new StreamReading(dialect);
    this.#outbox = new Outbox(
      sink,
      turns.scanOptions,
      () => Buffer.from(dialect.framing.write(this.#reading.stream.keepAlive())),
      () => this.#timeIsUp(),
    );
  }

  async relay(source: AsyncIterable<Uint8Array>): Promise<void> {
    let fault: { error: unknown } | undefined;
    try {
      for await (const chunk of source) {
        if (this.#decision) this.#takeLate(asBuffer(chunk), await this.#decision);
        else this.#take(asBuffer(chunk));
        this.#outbox.flush();
        if (this.#decision && (await this.#decision)?.standIn) return;
        await this.sink.drained();
      }
      if (!this.#decision) this.#takeEvents(this.#splitter.end?.() ?? []);
    } catch (error) {
      fault = { error };
    }
    const revision = await this.#decide(fault !== undefined);
    if (revision?.standIn) return;
    if (revision) this.#passUnfinished();
    this.#outbox.flush();
    // The client gets what it would have got without us, and then the same break.
    if (fault) throw fault.error;
  }

  get #isHolding(): boolean {
    return !this.review.isObserving && this.#uncheckedBecause === undefined;
  }

  #take(chunk: Buffer): void {
    if (!this.#isHolding) this.#outbox.pass(chunk);
    this.#readBytes += chunk.length;
    this.#takeEvents(this.#splitter.push(chunk));
  }

  #takeEvents(events: StreamEvent[]): void {
    const isHolding = this.#isHolding;
    let hasEnded = false;
    let failure: string | undefined;
    for (const event of events) {
      let facts: EventFacts = {};
      try {
        if (failure === undefined) facts = this.#read(event);
      } catch (error) {
        failure = errorText(error);
      }
      if (isHolding) this.#outbox.add(event, facts);
      hasEnded ||= facts.role === "end";
    }
    if (this.#outbox.heldBytes + this.#splitter.unfinishedLength > MAX_HELD_BYTES || this.#readBytes > MAX_READ_BYTES)
      failure ??= "it is too large to hold";
    if (failure !== undefined) this.#letGo(failure);
    if (hasEnded || failure !== undefined) void this.#decide();
    else if (!this.#outbox.held.isEmpty) this.#outbox.startClocks();
  }

  #read(event: StreamEvent): EventFacts {
    if (event.isUnreadable) this.warn("an event of a reply is no JSON object, and goes on unchecked");
    const facts = this.#reading.read(event);
    const { role, hasCall, slots } = facts;
    this.#hasText ||= slots?.some((slot) => slot.channel === "text" && /\S/.test(textIn(slot))) === true;
    // Another choice has begun after all that we knew of had ended.
    if (hasCall) this.#waitForEnd = void clearTimeout(this.#waitForEnd);
    if (role !== "stop" && role !== "end") return facts;
    if (role === "stop") this.#waitForEnd ??= setTimeout(() => this.#decide(), WAIT_FOR_END);
    this.#endings.add(event);
    const mayHaveFailed = !this.#hasText || this.review.request.terms.requiresCall || this.#reading.error !== undefined;
    return { ...facts, isFaulty: facts.isFaulty || mayHaveFailed };
  }

  /** The usage may come long after the stop reason, and has to count a retry's tokens too. */
  #takeLate(chunk: Buffer, revision: Revision | undefined): void {
    if (!revision) return void this.#outbox.pass(chunk);
    const onlyTokens = { edit: { ...revision.edit, turns: [] } };
    const events = this.#splitter.push(chunk);
    for (const bytes of rewrittenStream(this.review.request.dialect, this.#reading.stream, events, onlyTokens))
      this.#outbox.pass(bytes);
  }

  #timeIsUp(): void {
    if (this.#decision) this.#deadline.abort();
    else this.#letGo("its calls took more than four minutes");
    this.#outbox.flush();
  }

  /** Releases what is held, and holds nothing more. */
  #letGo(reason: string): void {
    this.warn(`a reply goes on unchecked: ${reason}`);
    if (this.#isHolding) this.#releaseAsCame();
    this.#uncheckedBecause = reason;
  }

  #releaseAsCame(): void {
    this.#outbox.releaseAll();
    this.#passUnfinished();
  }

  #passUnfinished(): void {
    if (this.#splitter.unfinishedLength > 0) this.#outbox.pass(this.#splitter.peekUnfinished());
  }

  #decide(didBreak = false): Promise<Revision | undefined> {
    clearTimeout(this.#waitForEnd);
    this.#decision ??= this.#revise(didBreak)
      .catch((error: unknown) => void this.warn(`a reply goes on unchecked: ${errorText(error)}`, "reply"))
      .then((revision) => {
        if (!revision && this.#isHolding) this.#releaseAsCame();
        this.#outbox.flush();
        return revision;
      });
    return this.#decision;
  }

  /** Writes the held events anew, or gives undefined when they are to go as they came. */
  async #revise(didBreak: boolean): Promise<Revision | undefined> {
    const { stream } = this.#reading;
    if (this.#uncheckedBecause !== undefined)
      return void this.review.countUnchecked(stream.reply(), this.#uncheckedBecause);
    const { held } = this.#outbox;
    const arrival = { ...this.#reading.arrival(didBreak), heldFrom: held.textStart };
    const revision = await this.review.revise(arrival, () => {
      this.#outbox.startClocks();
      return this.#deadline.signal;
    });
    if (!revision) return undefined;
    const cut = revision.edit.turns[0]?.cut;
    for (const event of cut ? held.cut(cut) : []) event.isChanged = true;
    const events = held.items.filter((event) => !(revision.standIn && this.#endings.has(event)));
    this.#outbox.releaseAll(rewrittenStream(this.review.request.dialect, stream, events, revision));
    return revision;
  }
}
