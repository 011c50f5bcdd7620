import type { AgentName } from "../../agents/index.js";
import { asCount, contentText } from "../../dialects/fields.js";
import { asString, isObject } from "../../json/values.js";
import type { Said } from "../../leaks/find-leak.js";
import type { CountedPrompt } from "../../pipeline/recording.js";
import { clip } from "../../text/display.js";
import { definitionsIn, offeredTools } from "./definitions.js";
import { leakedCallsIn } from "./leaked-calls.js";
import { digest, type Seen } from "./repeats.js";
import type { TranscriptBuilder } from "./transcript-builder.js";
import type { Entry, PastCall, Reply, ToolList } from "./types.js";

/** A call waits this long for its answer, its model or its schema to turn up later in the log. */
const MAX_WAITING_ENTRIES = 500;
const MAX_WAITING_BYTES = 16 * 1024 * 1024;
const MAX_ERROR_TEXT = 1000;
/** Providers give ids of many random characters. Others, such as `call_1` or `functions.read:0`, come again. */
const RANDOM_ID = /[a-z\d]{16}|[a-f\d]{8}-[a-f\d]{4}-/i;
/** Below this a time is in seconds. */
const YEAR_1973 = 1e11;

/**
 * How a format repeats its calls. `never`: each is new. `first`: a reply, whose calls later requests repeat.
 * `history`: such a request. `by-id`: a session log, whose lines a fork or a later line may copy.
 */
export type Repetition = "never" | "first" | "history" | "by-id";

/** Those who want more of a log than its calls. */
export interface Listeners {
  transcript?: TranscriptBuilder;
  /** Called once for each request whose size the log tells. */
  onPrompt?(prompt: CountedPrompt): void;
}

function textIn(content: unknown): string {
  if (!isObject(content)) return contentText(content);
  return asString(content.message) ?? textIn(content.content ?? JSON.stringify(content));
}

export function sumOfCounts(...counts: unknown[]): number {
  return counts.reduce<number>((sum, count) => sum + (asCount(count) ?? 0), 0);
}

/** What the readers have learned from one log so far, and the calls that are still waiting to hear more. */
export class LogState {
  agent: AgentName | undefined;
  model: string | undefined;
  offered: ToolList | undefined;
  /** Stands for the conversation, in formats whose calls have no ids or ids that come again. */
  conversation: unknown;
  source = "";
  readonly transcript: TranscriptBuilder | undefined;
  #session: string;
  #reply: Reply;
  #replyId: unknown;
  /** Tells the calls being read from others with the same id, and is the same in a copy of them. */
  #place: unknown;
  #itemCount = { turn: undefined as unknown, count: 0 };
  #loggedTime: number | undefined;
  #recordSize = 0;
  readonly #occurrences = new Map<number, number>();
  readonly #waiting: { entry: Entry; size: number }[] = [];
  #waitingBytes = 0;

  constructor(
    readonly name: string,
    private readonly changedAt: number,
    readonly seen: Seen,
    private readonly listeners: Listeners,
  ) {
    this.transcript = listeners.transcript;
    this.#session = name;
    this.#reply = { session: name };
  }

  beginRecord(source: string, size: number): void {
    [this.source, this.#recordSize] = [source, size];
    this.#occurrences.clear();
  }

  /** Takes an ISO date, seconds or milliseconds, and ignores anything else. */
  setTime(value: unknown): void {
    const time = typeof value === "string" ? Date.parse(value) : asCount(value);
    if (time && time < YEAR_1973 * 1000) this.#loggedTime = time < YEAR_1973 ? time * 1000 : time;
  }

  get #time(): number {
    return Math.floor(this.#loggedTime ?? this.changedAt);
  }

  /** One of several conversations in a session log. A subagent's is an aside. */
  beginSession(id: unknown, isAside: boolean): void {
    this.conversation = id;
    this.#session = this.source;
    this.transcript?.begin(id ?? this.source, isAside);
  }

  /** A request tells its conversation again from the start. `opening` is its first message. */
  beginRequest(opening: unknown, tools: unknown): void {
    this.offer(tools);
    this.beginReply(undefined);
    this.transcript?.begin(digest(opening), tools === undefined);
  }

  /** The calls that follow belong to this reply. A log may spread one over several records with the same id. */
  beginReply(id: unknown): void {
    if (id !== undefined && id === this.#replyId) return;
    [this.#replyId, this.#reply] = [id, { session: this.#session }];
    this.#place = RANDOM_ID.test(String(id)) ? id : [id, this.agent, this.model, this.#loggedTime ?? this.name];
  }

  /** For logs whose replies have no ids: the next item goes by its position in the turn, or else in the file. */
  placeCalls(turn: unknown): void {
    if (turn !== this.#itemCount.turn) this.#itemCount = { turn, count: 0 };
    this.#place = [turn ?? this.name, this.#itemCount.count++];
  }

  /** The size of the prompt that this reply answered, with the tokens that came from a cache. */
  usage(tokens: unknown, window?: unknown, key?: number): void {
    const size = asCount(tokens);
    const { onPrompt } = this.listeners;
    if (!size || !onPrompt || this.#reply.promptTokens !== undefined) return;
    this.#reply.promptTokens = size;
    if (this.isFirst(key ?? digest("usage", this.#replyId === undefined ? this.source : this.#place)))
      onPrompt({
        model: this.model,
        server: this.agent,
        tokens: size,
        window: asCount(window) || undefined,
        time: this.#time,
      });
  }

  /** The same, where it ends a reply. `key` is equal in a copy of it. */
  usageOfLastCalls(tokens: unknown, window: unknown, key: number): void {
    if (this.seen.has(key)) return;
    this.usage(tokens, window, key);
    this.beginReply(undefined);
  }

  /** A request's tools replace those before. */
  offer(list: unknown): void {
    this.offered = offeredTools(list) ?? this.offered;
  }

  addTools(list: unknown, removedNames: unknown[] = []): void {
    const added = definitionsIn(list).filter(
      ({ inputSchema }) => isObject(inputSchema) && Object.keys(inputSchema).length > 0,
    );
    const gone = new Set([...removedNames, ...added.map(({ name }) => name)]);
    const kept = (this.offered?.tools ?? []).filter(({ name }) => !gone.has(name));
    this.offered = { tools: [...kept, ...added], isComplete: this.offered?.isComplete ?? false };
  }

  /** Returns the call, unless it has been read before. */
  call(call: PastCall, repetition: Repetition): PastCall | undefined {
    // A transcript starts afresh with each request.
    if (repetition !== "never" && !(repetition === "history" && this.transcript)) {
      // A client may space the arguments differently when it sends them back.
      const args = typeof call.arguments === "string" ? call.arguments.replace(/\s+/g, "") : call.arguments;
      const scope = repetition !== "by-id" ? this.conversation : this.#place;
      const isUnique = call.id !== undefined && (repetition !== "by-id" || RANDOM_ID.test(call.id));
      const key = digest(call.id, isUnique || scope, call.name, call.unusable ?? args);
      const occurrence = (this.#occurrences.get(key) ?? 0) + 1;
      this.#occurrences.set(key, occurrence);
      if (!this.seen.isNew(key, repetition === "first" ? Infinity : occurrence)) return undefined;
    }
    call.model ??= this.model;
    call.offered ??= this.offered;
    [call.agent, call.time, call.reply] = [this.agent, this.#time, this.#reply];
    this.#add({ source: this.source, call });
    this.transcript?.call(call);
    return call;
  }

  /** A whole reply with no real call, which may have leaked some as text. `id` is that of its message. */
  said(said: Said, repetition: Repetition, id?: string): void {
    for (const call of leakedCallsIn(said, this.offered)) this.call({ ...call, id }, repetition);
  }

  /** Whether this run has not met the key before. */
  isFirst(key: number): boolean {
    return this.seen.isNew(key, 1);
  }

  unreadable(source: string, reason: string): void {
    this.#recordSize = 0;
    this.#add({ source, unreadable: reason });
  }

  #add(entry: Entry): void {
    this.#waiting.push({ entry, size: this.#recordSize });
    this.#waitingBytes += this.#recordSize;
    this.#recordSize = 0;
  }

  /** The latest waiting call with this id. */
  find(id: unknown): PastCall | undefined {
    return id === undefined ? undefined : this.findLast((call) => call.id === id);
  }

  findLast(matches: (call: PastCall) => boolean): PastCall | undefined {
    const found = this.#waiting.findLast(({ entry }) => "call" in entry && matches(entry.call))?.entry;
    return found && "call" in found ? found.call : undefined;
  }

  /** `hasFailed` is undefined where the format does not mark errors. */
  answer(call: PastCall | undefined, hasFailed: boolean | undefined, content: unknown): void {
    if (!call) return;
    if (hasFailed !== undefined) call.status = hasFailed ? "failed" : "succeeded";
    // A copy, since a slice would keep the whole of a long output in memory.
    if (hasFailed) call.error = structuredClone(clip(textIn(content), MAX_ERROR_TEXT));
    this.transcript?.answer(call, textIn(content), hasFailed);
  }

  /** Some formats name the model only in the reply that follows. */
  nameModel(model: unknown): void {
    this.model = asString(model) ?? this.model;
    for (let index = this.#waiting.length - 1; index >= 0; index--) {
      const entry = this.#waiting[index]?.entry;
      if (!entry || !("call" in entry) || entry.call.model !== undefined) return;
      entry.call.model = this.model;
    }
  }

  /** The entries that have waited long enough, or at the end of the log all of them. */
  take(isAtEnd: boolean): Entry[] {
    let count = 0;
    while (
      count < this.#waiting.length &&
      (isAtEnd || this.#waiting.length - count > MAX_WAITING_ENTRIES || this.#waitingBytes > MAX_WAITING_BYTES)
    ) {
      this.#waitingBytes -= this.#waiting[count++]?.size ?? 0;
    }
    return this.#waiting.splice(0, count).map(({ entry }) => {
      // A session may list a tool after its first call. A request's tools are no guide to another request.
      if ("call" in entry && !entry.call.server && !this.offered?.isComplete) entry.call.offered ??= this.offered;
      return entry;
    });
  }
}
