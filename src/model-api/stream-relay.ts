import type { Splitter, StreamEvent } from "../dialects/framing.js";
import { cutLeakedMarkup } from "../dialects/slots.js";
import type { EventFacts, ReplyStream } from "../dialects/types.js";
import type { JsonObject } from "../json/values.js";
import type { Warn } from "../mender/warnings.js";
import { errorText } from "../text/display.js";
import { MAX_HELD_BYTES, MAX_READ_BYTES, WAIT_FOR_END } from "./limits.js";
import { Outbox } from "./outbox.js";
import type { ReplyReview } from "./reply-review.js";
import type { Sink } from "./transport.js";
import { asBuffer } from "./transport.js";

/**
 * Passes a streamed reply on. Prose goes at once. From the first call on, real or leaked, events are held until the
 * model has said why it stopped, and then go as they came or are written anew.
 */
export class StreamRelay {
  readonly #splitter: Splitter;
  readonly #stream: ReplyStream;
  readonly #outbox: Outbox;
  readonly #deadline = new AbortController();
  /** Set once the reply goes on as it comes, and is only read so that its calls are counted. */
  #uncheckedBecause: string | undefined;
  #readBytes = 0;
  #waitForEnd: NodeJS.Timeout | undefined;
  /** Set once the reply has ended. It resolves when all that was held has gone on. */
  #decision: Promise<void> | undefined;

  constructor(
    private readonly sink: Sink,
    private readonly review: ReplyReview,
    private readonly warn: Warn,
  ) {
    const { dialect, turns } = review.request;
    this.#splitter = dialect.framing.splitter();
    this.#stream = dialect.openStream();
    this.#outbox = new Outbox(
      sink,
      turns.scanOptions,
      () => this.#bytesOf(this.#stream.keepAlive()),
      () => this.#timeIsUp(),
    );
  }

  async relay(source: AsyncIterable<Uint8Array>): Promise<void> {
    try {
      for await (const chunk of source) {
        const isLate = this.#decision !== undefined;
        if (!isLate) this.#take(asBuffer(chunk));
        this.#outbox.flush();
        if (this.#decision) await this.#decision;
        if (isLate) this.sink.write(chunk);
        await this.sink.drained();
      }
      if (!this.#decision) this.#takeEvents(this.#splitter.end?.() ?? []);
    } finally {
      // Also when the connection broke: the client gets what it would have got without us, and then the same break.
      await this.#decide();
    }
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
    const facts = this.#stream.read(event);
    // Another choice has begun after all that we knew of had ended.
    if (facts.hasCall) this.#waitForEnd = void clearTimeout(this.#waitForEnd);
    if (facts.role === "stop") this.#waitForEnd ??= setTimeout(() => this.#decide(), WAIT_FOR_END);
    return facts;
  }

  #bytesOf(event: JsonObject): Buffer {
    return Buffer.from(this.review.request.dialect.framing.write(event));
  }

  #timeIsUp(): void {
    if (this.#decision) this.#deadline.abort();
    else this.#letGo("its calls took more than four minutes");
    this.#outbox.flush();
  }

  /** Releases what is held, and holds nothing more. */
  #letGo(reason: string): void {
    this.warn(`a reply goes on unchecked: ${reason}`);
    if (this.#isHolding) this.#releaseAll();
    this.#uncheckedBecause = reason;
  }

  #releaseAll(rewritten?: Uint8Array[]): void {
    this.#outbox.releaseAll(rewritten);
    if (this.#splitter.unfinishedLength > 0) this.#outbox.pass(this.#splitter.peekUnfinished());
  }

  #decide(): Promise<void> {
    clearTimeout(this.#waitForEnd);
    this.#decision ??= this.#ending()
      .catch((error: unknown) => void this.warn(`a reply goes on unchecked: ${errorText(error)}`, "reply"))
      .then((rewritten) => {
        if (this.#isHolding) this.#releaseAll(rewritten);
        this.#outbox.flush();
      });
    return this.#decision;
  }

  /** What to send in place of the held events; undefined when they are to go as they came. */
  async #ending(): Promise<Uint8Array[] | undefined> {
    const reply = this.#stream.reply();
    if (this.#uncheckedBecause !== undefined) return void this.review.countUnchecked(reply, this.#uncheckedBecause);
    const edit = await this.review.revise(reply, () => {
      this.#outbox.startClocks();
      return this.#deadline.signal;
    });
    if (!edit) return undefined;
    const { held } = this.#outbox;
    const cut = edit.turns[0]?.cut;
    for (const event of cut ? held.cut(cut) : []) event.isChanged = true;
    cutLeakedMarkup(reply, edit);
    return this.#stream.rewrite(held.items, reply, edit).map((event) => {
      if ("fresh" in event) return this.#bytesOf(event.fresh);
      return event.isChanged && event.json ? this.#bytesOf(event.json) : event.bytes;
    });
  }
}
