import type { ScanOptions } from "../leaks/scanning/scanner.js";
import { LeakScanner } from "../leaks/scanning/scanner.js";
import { cutSlots, textIn } from "./slots.js";
import type { Channel, EventFacts, Slot, TextCut } from "./types.js";

interface Waiting<Item> {
  item: Item;
  /** It goes only once the reply has been judged. */
  awaitsVerdict: boolean;
  slots: readonly Slot[];
  /** How much of each channel must be prose for it to go. */
  needs: Record<Channel, number>;
}

/**
 * The items of a stream that cannot go to the client yet: all from the first call on, and any text that may be the
 * start of a leaked call. They keep their order, and go whole, so that a clean stream keeps its bytes.
 */
export class HoldingQueue<Item> {
  #waiting: Waiting<Item>[] = [];
  #first = 0;
  readonly #scanners: Record<Channel, LeakScanner> | undefined;
  readonly #length: Record<Channel, number> = { text: 0, reasoning: 0 };
  /** Prose whatever the scanners say. */
  readonly #settled: Record<Channel, number> = { text: 0, reasoning: 0 };
  #hasAnswer = false;

  /** Without `scan`, no text is held. */
  constructor(scan: ScanOptions | undefined) {
    this.#scanners = scan && {
      text: new LeakScanner(scan),
      reasoning: new LeakScanner({ ...scan, isReasoning: true }),
    };
    if (!scan) this.stopWatching();
  }

  get isEmpty(): boolean {
    return this.#first === this.#waiting.length;
  }

  get items(): Item[] {
    return this.#waiting.slice(this.#first).map(({ item }) => item);
  }

  /** Where the text starts that is held. */
  get textStart(): number {
    const slots = this.#waiting.slice(this.#first).flatMap(({ slots }) => slots);
    return slots.find(({ channel, isCopy }) => channel === "text" && !isCopy)?.start ?? Infinity;
  }

  /** A reply with a real call has leaked none. */
  stopWatching(): void {
    this.#settled.text = Infinity;
    this.#settled.reasoning = Infinity;
  }

  /** Takes an item, and hands `release` all that may go now. */
  add(item: Item, { slots = [], hasCall, isFaulty, role }: EventFacts, release: (item: Item) => void): void {
    // A text's opening waits for its first words, since a text that turns out empty has to be left out.
    const needs = { text: role === "opening" ? this.#length.text + 1 : 0, reasoning: 0 };
    for (const slot of slots) this.#read(slot, needs);
    if (hasCall) this.stopWatching();
    // The prose after a declined call goes on, but a retry needs the reply's end to put its calls in.
    const mayRetry = (role === "stop" || role === "end") && this.#scanners?.text.hasDeclinedCall === true;
    const added = { item, slots, needs, awaitsVerdict: hasCall === true || isFaulty === true || mayRetry };
    // Nearly all prose goes this way.
    if (this.isEmpty && this.#mayGo(added)) return void release(item);
    this.#waiting.push(added);
    for (let next = this.#waiting[this.#first]; next && this.#mayGo(next); next = this.#waiting[++this.#first])
      release(next.item);
    if (this.#first * 2 < this.#waiting.length) return;
    this.#waiting = this.#waiting.slice(this.#first);
    this.#first = 0;
  }

  #mayGo({ awaitsVerdict, needs }: Waiting<Item>): boolean {
    return !awaitsVerdict && needs.text <= this.#safe("text") && needs.reasoning <= this.#safe("reasoning");
  }

  #safe(channel: Channel): number {
    return Math.max(this.#settled[channel], this.#scanners?.[channel].safeLength ?? 0);
  }

  #read(slot: Slot, needs: Record<Channel, number>): void {
    const { channel, start } = slot;
    if (this.#settled[channel] === Infinity) return;
    const text = textIn(slot);
    const fresh = text.slice(Math.max(0, this.#length[channel] - start));
    needs[channel] = Math.max(needs[channel], start + text.length);
    this.#length[channel] += fresh.length;
    this.#scanners?.[channel].push(fresh);
    this.#hasAnswer ||= channel === "text" && /\S/.test(fresh);
    // A call in reasoning that an answer follows was a plan. And blank text must not hold up the reasoning behind it.
    if (this.#hasAnswer) this.#settled.reasoning = Infinity;
    else if (channel === "reasoning") this.#settled.text = Math.max(this.#settled.text, this.#length.text);
  }

  /** Cuts leaked markup out of the items that are held. Returns those that it has changed. */
  cut(cut: TextCut): Item[] {
    return this.#waiting.slice(this.#first).flatMap(({ item, slots }) => (cutSlots(slots, cut) ? [item] : []));
  }

  takeAll(): Item[] {
    const { items } = this;
    [this.#waiting, this.#first] = [[], 0];
    return items;
  }
}
