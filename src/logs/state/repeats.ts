import { hash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { deepEqual } from "../../json/values.js";
import type { LoggedCall, ToolList } from "./types.js";

const MAX_BATCH_TOOLS = 20_000;
const GENERATION = 200_000;
/** Providers give ids of many random characters. Others, such as `call_1` or `functions.read:0`, come again. */
const RANDOM_ID = /[a-z\d]{16}|[a-f\d]{8}-[a-f\d]{4}-/i;

/**
 * How a format repeats its calls. `never`: each is new. `first`: a reply, whose calls later requests repeat.
 * `history`: such a request. `by-id`: a session log, whose lines a fork or a later line may copy.
 */
export type Repetition = "never" | "first" | "history" | "by-id";

export function digest(...parts: unknown[]): number {
  return Number.parseInt(hash("sha1", JSON.stringify(parts)).slice(0, 12), 16);
}

/** How often each call has been read. It forgets what has not come up for long, so that memory stays flat. */
export class Seen {
  readonly toolsByBatchId = new LRUCache<string, ToolList>({
    maxSize: MAX_BATCH_TOOLS,
    sizeCalculation: ({ tools }) => tools.length + 1,
  });
  #recent = new Map<number, number>();
  #older = new Map<number, number>();

  has(key: number): boolean {
    return this.#recent.has(key) || this.#older.has(key);
  }

  /** Whether this run has not met the key before. */
  isFirst(key: number): boolean {
    return this.isNew(key, 1);
  }

  /** Counts a call unless its `occurrence`-th copy has been read already. Without one, it is always new. */
  isNew(key: number, occurrence = Infinity): boolean {
    const count = this.#recent.get(key) ?? this.#older.get(key) ?? 0;
    if (this.#recent.size >= GENERATION) [this.#older, this.#recent] = [this.#recent, new Map()];
    this.#recent.set(key, occurrence > count ? count + 1 : count);
    return occurrence > count;
  }
}

/** Tells the new calls of one log from copies of those that were read before. */
export class Repeats {
  /** Tells the calls being read from others with the same id, and is the same in a copy of them. */
  place: unknown;
  #itemCount = { turn: undefined as unknown, count: 0 };
  readonly #occurrencesInRecord = new Map<number, number>();
  readonly #lastHistory: LoggedCall[] = [];
  #callsInRecord = 0;

  constructor(private readonly seen: Seen) {}

  beginRecord(): void {
    this.#occurrencesInRecord.clear();
    this.#callsInRecord = 0;
  }

  /** `circumstances` tell apart the replies whose id may come again. */
  beginReply(id: unknown, circumstances: unknown[]): void {
    this.place = RANDOM_ID.test(String(id)) ? id : [id, ...circumstances];
  }

  /** For logs whose replies have no ids: the next item goes by its position in this turn. */
  nextItemOf(turn: unknown): void {
    if (turn !== this.#itemCount.turn) this.#itemCount = { turn, count: 0 };
    this.place = [turn, this.#itemCount.count++];
  }

  #keyOf(call: LoggedCall, repetition: Repetition, conversation: unknown): number {
    // A client may space the arguments differently when it sends them back.
    const args = typeof call.arguments === "string" ? call.arguments.replace(/\s+/g, "") : call.arguments;
    // A reply does not say which conversation it is in, so its leaked calls go by their text alone.
    const scope = repetition === "by-id" ? this.place : call.leaked === undefined && conversation;
    const isUnique = call.id !== undefined && (repetition !== "by-id" || RANDOM_ID.test(call.id));
    return digest(call.id, isUnique || scope, call.name, call.unusable ?? args);
  }

  /** A request mostly repeats the calls of the one before it, and comparing is much quicker than hashing. */
  #keyInHistory(call: LoggedCall, conversation: unknown): number {
    const position = this.#callsInRecord++;
    const before = this.#lastHistory[position];
    const isSame =
      call.id !== undefined &&
      before?.id === call.id &&
      before.name === call.name &&
      before.unusable === call.unusable &&
      deepEqual(before.arguments, call.arguments);
    if (isSame) return before.key as number;
    this.#lastHistory.length = position;
    this.#lastHistory.push(call);
    return this.#keyOf(call, "history", conversation);
  }

  /** Gives the call its key, and counts it as read. */
  isNew(call: LoggedCall, repetition: Repetition, conversation: unknown): boolean {
    call.key =
      repetition === "history" ? this.#keyInHistory(call, conversation) : this.#keyOf(call, repetition, conversation);
    const occurrence = (this.#occurrencesInRecord.get(call.key) ?? 0) + 1;
    this.#occurrencesInRecord.set(call.key, occurrence);
    return this.seen.isNew(call.key, repetition === "first" ? Infinity : occurrence);
  }
}
