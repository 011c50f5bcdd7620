import { HoldingQueue } from "../dialects/holding-queue.js";
import type { EventFacts, ReplyStream, StreamEvent } from "../dialects/types.js";
import type { JsonObject } from "../json/values.js";
import { scanOptionsFor } from "../leaks/find-leak.js";
import type { Warn } from "../mender/warnings.js";
import type { RawEvent } from "../net/event-splitter.js";
import { EventSplitter, eventText } from "../net/event-splitter.js";
import { rewriteJson } from "../syntax/rewrite.js";
import { errorText } from "../text/display.js";
import { cutLeakedMarkup } from "./attempt.js";
import { HoldTimer } from "./hold-timer.js";
import { MAX_HELD_BYTES, MAX_READ_BYTES, WAIT_FOR_END } from "./limits.js";
import { toStreamEvent } from "./read-reply.js";
import type { ReplyReview } from "./reply-review.js";
import type { Sink } from "./transport.js";
import { asBuffer } from "./transport.js";

type HeldEvent = RawEvent & StreamEvent;

/**
 * Passes a streamed reply on. Prose goes at once. From the first call on, real or leaked, events are held until the
 * model has said why it stopped, and then go as they came or are written anew.
 */
export class StreamRelay {
  readonly #splitter = new EventSplitter();
  readonly #stream: ReplyStream;
  readonly #timer = new HoldTimer(
    () => this.#keepAlive(),
    () => this.#timeIsUp(),
  );
  readonly #deadline = new AbortController();
  /** `unheld` is a reply that goes on as it comes, and is only read so that its calls are counted. */
  #state: "checking" | "unheld" | "deciding" | "over";
  #uncheckedBecause: string | undefined;
  readonly #held: HoldingQueue<HeldEvent>;
  #heldBytes = 0;
  #readBytes = 0;
  /** What is about to be written, so that one chunk from upstream makes one for the client. */
  #outgoing: Uint8Array[] = [];
  /** What came after the stop reason, while the calls were being decided on. */
  #late: Uint8Array[] = [];
  #waitForEnd: NodeJS.Timeout | undefined;
  #decision: Promise<void> | undefined;

  constructor(
    private readonly sink: Sink,
    private readonly review: ReplyReview,
    private readonly warn: Warn,
    isObserving: boolean,
  ) {
    this.#stream = review.request.dialect.openStream();
    const { leakPolicy, toolbox } = review.request;
    this.#held = new HoldingQueue(leakPolicy && scanOptionsFor(toolbox, leakPolicy));
    this.#state = isObserving ? "unheld" : "checking";
  }

  async relay(source: AsyncIterable<Uint8Array>): Promise<void> {
    try {
      for await (const chunk of source) {
        this.#take(asBuffer(chunk));
        this.#flush();
        if (this.#state === "deciding") await this.#decision;
        await this.sink.drained();
      }
    } finally {
      // Also when the connection broke: the client gets what it would have got without us, and then the same break.
      this.#decide();
      await this.#decision;
    }
  }

  #take(chunk: Buffer): void {
    if (this.#state === "over" || this.#state === "deciding") {
      (this.#state === "over" ? this.#outgoing : this.#late).push(chunk);
      return;
    }
    const isUnheld = this.#state === "unheld";
    if (isUnheld) this.#outgoing.push(chunk);
    this.#readBytes += chunk.length;
    let hasEnded = false;
    let failure: string | undefined;
    for (const raw of this.#splitter.push(chunk)) {
      const event = Object.assign(raw, toStreamEvent(raw));
      if (!event.json && event.data && event.data.trim() !== "[DONE]")
        this.warn("an event of a reply is no JSON object, and goes on unchecked");
      let facts: EventFacts = {};
      try {
        if (failure === undefined) facts = this.#stream.read(event);
      } catch (error) {
        failure = errorText(error);
      }
      if (!isUnheld) this.#place(event, facts);
      // Another choice has begun after all that we knew of had ended.
      if (facts.hasCall) this.#waitForEnd = void clearTimeout(this.#waitForEnd);
      if (facts.role === "stop") this.#waitForEnd ??= setTimeout(() => this.#decide(), WAIT_FOR_END);
      hasEnded ||= facts.role === "end";
    }
    if (this.#heldBytes + this.#splitter.unfinishedLength > MAX_HELD_BYTES || this.#readBytes > MAX_READ_BYTES)
      failure ??= "it is too large to hold";
    if (failure !== undefined) this.#letGo(failure);
    if (hasEnded || failure !== undefined) this.#decide();
    else if (!this.#held.isEmpty) this.#timer.start();
  }

  #place(event: HeldEvent, facts: EventFacts): void {
    this.#heldBytes += event.bytes.length;
    this.#held.add(event, facts, this.#release);
  }

  readonly #release = ({ bytes }: HeldEvent): void => {
    this.#outgoing.push(bytes);
    this.#heldBytes -= bytes.length;
    // The client has heard from us, so whatever is held next has its own four minutes.
    this.#timer.stop();
  };

  #flush(): void {
    const parts = this.#outgoing;
    if (parts.length === 0) return;
    this.#outgoing = [];
    this.sink.write(parts.length === 1 ? (parts[0] as Uint8Array) : Buffer.concat(parts));
  }

  #text(json: JsonObject, source?: string): string {
    const data = source === undefined ? JSON.stringify(json) : rewriteJson(source, json);
    return eventText(data, this.review.request.dialect.namesEvents ? String(json.type) : undefined);
  }

  #keepAlive(): void {
    this.sink.write(Buffer.from(this.#text(this.#stream.keepAlive())));
  }

  #timeIsUp(): void {
    if (this.#state === "deciding") this.#deadline.abort();
    else this.#letGo("its calls took more than four minutes");
    this.#flush();
  }

  /** Releases what is held, and holds nothing more. */
  #letGo(reason: string): void {
    this.warn(`a reply goes on unchecked: ${reason}`);
    this.#uncheckedBecause = reason;
    if (this.#state !== "checking") return;
    this.#state = "unheld";
    this.#timer.stop();
    for (const event of this.#held.takeAll()) this.#release(event);
    this.#outgoing.push(this.#splitter.peekUnfinished());
  }

  #decide(): void {
    if (this.#decision) return;
    clearTimeout(this.#waitForEnd);
    const unfinished = this.#splitter.takeUnfinished();
    if (this.#state === "checking") this.#late.push(unfinished);
    this.#state = "deciding";
    this.#decision = this.#ending()
      .catch((error: unknown) => {
        this.warn(`a reply goes on unchecked: ${errorText(error)}`, "reply");
        return undefined;
      })
      .then((rewritten) => {
        this.#timer.stop();
        const held = this.#held.takeAll();
        this.#outgoing = this.#outgoing.concat(rewritten ?? held.map(({ bytes }) => bytes), this.#late);
        [this.#late, this.#state] = [[], "over"];
        this.#flush();
      });
  }

  /** What to send in place of the held events; undefined when they are to go as they came. */
  async #ending(): Promise<Uint8Array[] | undefined> {
    const reply = this.#stream.reply();
    if (this.#uncheckedBecause !== undefined) return void this.review.countUnchecked(reply, this.#uncheckedBecause);
    const held = this.#held.items;
    const sources = held.flatMap(({ json, data }) => (json ? (data as string) : []));
    const revision = await this.review.revise(reply, sources, () => {
      this.#timer.start();
      return this.#deadline.signal;
    });
    if (!revision) return undefined;
    const cut = revision.edit.turns[0]?.cut;
    for (const event of cut ? this.#held.cut(cut) : []) event.isChanged = true;
    cutLeakedMarkup(reply, revision.edit);
    // Only Gemini streams arguments as objects, in which a long number would lose digits.
    const hasObjects = (data: string): boolean => data.includes('"functionCall"');
    const source = `[${[...revision.sources, ...sources.filter(hasObjects)]}]`;
    return this.#stream.rewrite(held, reply, revision.edit).map((event) => {
      if ("fresh" in event) {
        const text = this.#text(event.fresh);
        return Buffer.from(hasObjects(text) ? this.#text(event.fresh, source) : text);
      }
      return event.isChanged && event.json ? Buffer.from(this.#text(event.json)) : (event as HeldEvent).bytes;
    });
  }
}
