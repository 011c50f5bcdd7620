import { hash } from "node:crypto";
import { asCount, contentText } from "../../dialects/fields.js";
import { causeOfFailure, endingOf, LONGEST_FAILURE } from "../../history/ending.js";
import type { Wordings } from "../../history/wordings.js";
import { asObject, asString, isObject, type JsonObject } from "../../json/values.js";
import type { Said } from "../../leaks/find-leak.js";
import type { ToolSpec } from "../../mender/types.js";
import { bothEnds } from "../../text/display.js";
import { leakedCallsIn } from "./leaked-calls.js";
import { digest, Repeats, type Repetition, type Seen } from "./repeats.js";
import type { TranscriptBuilder } from "./transcript-builder.js";
import type { Entry, LoggedCall, LoggedReply, ToolList } from "./types.js";
import { WaitingEntries } from "./waiting.js";

/** Below this a time is in seconds. */
const YEAR_1973 = 1e11;
const KEPT_RESULTS = 16;
const LONGEST_KEPT_RESULT = 256 * 1024;

/** Reads one record into the log. Returns false for a record of another format. */
export type Reader = (record: JsonObject, log: LogState) => boolean;

interface LoggedPrompt {
  model: string | undefined;
  server: string | undefined;
  tokens: number;
  window: number | undefined;
  time: number;
}

export interface LoggedFailure extends Pick<LoggedPrompt, "model" | "server" | "time"> {
  /** What the agent noted of it. Undefined for a reply that finished with no text and no call. */
  error: string | undefined;
  /** No other reply followed before the user spoke, or the log ended. */
  endedRun: boolean;
}

/** Those who want more of a log than its calls. */
export interface Listeners {
  transcript?: TranscriptBuilder;
  /** Called once for each request whose size the log tells. */
  onPrompt?(prompt: LoggedPrompt): void;
  onFailedReply?(failure: LoggedFailure): void;
}

function textIn(content: unknown): string {
  if (!isObject(content)) return contentText(content);
  return asString(content.message) ?? textIn(content.content ?? JSON.stringify(content));
}

function isUnknownPart(part: unknown): boolean {
  return !/text|image/.test(String(asObject(part).type));
}

export function sumOfCounts(...counts: unknown[]): number {
  return counts.reduce<number>((sum, count) => sum + (asCount(count) ?? 0), 0);
}

/** What the readers have learned from one log so far. It gives that to each call that they find. */
export class LogState {
  agent: string | undefined;
  model: string | undefined;
  offered: ToolList | undefined;
  /** Stands for the conversation, in formats whose calls have no ids or ids that come again. */
  conversation: unknown;
  /** Whether the reply that `usageOfLastCalls` ended last had no text and no call. */
  wasLastReplyBlank = false;
  readonly repeats: Repeats;
  readonly waiting = new WaitingEntries();
  #record = { source: "", size: 0 };
  #reply: LoggedReply;
  #replyId: unknown;
  #loggedTime: number | undefined;
  #isReplyBlank = true;
  /** Markup that stands in one of these is an echo, and no call. */
  #lastResults: string[] = [];
  /** It waits for what follows, which shows whether it ended the run. */
  #failure: Omit<LoggedFailure, "endedRun"> | undefined;

  constructor(
    readonly name: string,
    private readonly changedAt: number,
    readonly seen: Seen,
    private readonly wordings: Wordings<RegExp>,
    private readonly listeners: Listeners,
  ) {
    this.repeats = new Repeats(seen);
    this.#reply = { session: name };
  }

  get transcript(): TranscriptBuilder | undefined {
    return this.listeners.transcript;
  }

  get source(): string {
    return this.#record.source;
  }

  beginRecord(source: string, size: number): void {
    this.#record = { source, size };
    this.repeats.beginRecord();
  }

  /** Takes an ISO date, seconds or milliseconds, and ignores anything else. */
  setTime(value: unknown): void {
    const time = typeof value === "string" ? Date.parse(value) : asCount(value);
    if (time && time < YEAR_1973 * 1000) this.#loggedTime = time < YEAR_1973 ? time * 1000 : time;
  }

  get #time(): number {
    return Math.floor(this.#loggedTime ?? this.changedAt);
  }

  /** One of several conversations in a log, told from its start. A subagent's is an aside. */
  beginSession(id: unknown, isAside: boolean): void {
    this.endRun();
    this.conversation = id;
    this.#reply = { session: `${this.name} ${id ?? this.source}` };
    this.transcript?.begin(id ?? this.source, isAside);
  }

  /** The calls that follow belong to this reply. A log may spread one over several records with the same id. */
  beginReply(id: unknown, userTurn = this.#reply.userTurn): void {
    if (id !== undefined && id === this.#replyId) return;
    this.#reportFailure(false);
    this.#isReplyBlank = true;
    [this.#replyId, this.#reply] = [id, { session: this.#reply.session, userTurn }];
    this.repeats.beginReply(id, [this.agent, this.model, this.#loggedTime ?? this.name]);
  }

  /** The size of the prompt that this reply answered, with the tokens that came from a cache. */
  usage(tokens: unknown, window?: unknown, key?: number): void {
    const size = asCount(tokens);
    const { onPrompt } = this.listeners;
    if (!size || !onPrompt || this.#reply.promptTokens !== undefined) return;
    this.#reply.promptTokens = size;
    if (this.seen.isFirst(key ?? digest("usage", this.#replyId === undefined ? this.source : this.repeats.place)))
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
    this.wasLastReplyBlank = this.#isReplyBlank;
    this.beginReply(undefined);
  }

  addTools(tools: readonly ToolSpec[], removedNames: unknown[] = []): void {
    const added = tools.filter(({ inputSchema }) => isObject(inputSchema) && Object.keys(inputSchema).length > 0);
    const gone = new Set([...removedNames, ...added.map(({ name }) => name)]);
    const kept = (this.offered?.tools ?? []).filter(({ name }) => !gone.has(name));
    this.offered = { tools: [...kept, ...added], isComplete: this.offered?.isComplete ?? false };
  }

  /** Returns the call, unless it has been read before. */
  call(call: LoggedCall, repetition: Repetition): LoggedCall | undefined {
    this.#isReplyBlank = false;
    // A transcript starts afresh with each request.
    const mayBeCopy = repetition !== "never" && !(repetition === "history" && this.transcript);
    if (mayBeCopy && !this.repeats.isNew(call, repetition, this.conversation)) return undefined;
    call.model ??= this.model;
    call.offered ??= this.offered;
    [call.agent, call.time, call.reply] = [this.agent, this.#time, this.#reply];
    this.waiting.add({ source: this.source, call }, this.#record.size);
    // A record counts once, however many calls it holds.
    this.#record.size = 0;
    this.transcript?.call(call);
    return call;
  }

  /** A whole reply with no real call, which may have leaked some as text. `id` is that of its message. */
  said(said: Said, repetition: Repetition, id?: string): void {
    if (said.text.trim() !== "") this.#isReplyBlank = false;
    for (const call of leakedCallsIn(said, this.offered, this.#lastResults)) this.call({ ...call, id }, repetition);
  }

  /** The reply has finished by itself. With no text and no call, it has failed. */
  replyFinished(): void {
    if (this.#isReplyBlank) this.replyFailed();
  }

  /** This reply was empty, or ended in this error. `key` is equal in a copy of it. */
  replyFailed(error?: string, key: unknown = this.repeats.place): void {
    this.#reportFailure(false);
    if (this.listeners.onFailedReply && this.seen.isFirst(digest("failure", key)))
      this.#failure = { model: this.model, server: this.agent, time: this.#time, error };
  }

  /** The agent has stopped, and waits for the user. */
  endRun(): void {
    this.#reportFailure(true);
  }

  #reportFailure(endedRun: boolean): void {
    if (this.#failure) this.listeners.onFailedReply?.({ ...this.#failure, endedRun });
    this.#failure = undefined;
  }

  unreadable(source: string, reason: string): void {
    this.waiting.add({ source, unreadable: reason }, 0);
  }

  /** `isError` is undefined where the format does not mark errors. If we cannot read such a result, it is no success. */
  answer(call: LoggedCall | undefined, isError: boolean | undefined, content: unknown): void {
    if (!call) return;
    const words = textIn(content);
    const isOfUnknownForm = words === "" && Array.isArray(content) && content.some(isUnknownPart);
    const result = { text: isOfUnknownForm ? JSON.stringify(content) : words, isError };
    if (words.length <= LONGEST_KEPT_RESULT) this.#lastResults = [...this.#lastResults.slice(1 - KEPT_RESULTS), words];
    const answered = { name: call.name, arguments: call.arguments, result };
    const hasFailed = endingOf(answered, this.wordings)?.state === "failed";
    if (isError === undefined && !hasFailed && (isOfUnknownForm || content === undefined)) return;
    call.cause = hasFailed ? causeOfFailure(answered, result.text, this.wordings) : undefined;
    call.status = hasFailed ? "failed" : "succeeded";
    // A copy, since a slice would keep the whole of a long output in memory.
    call.error = hasFailed ? structuredClone(bothEnds(result.text, LONGEST_FAILURE)) : undefined;
    call.unmarkedResult =
      isError === undefined ? hash("sha1", result.text.replace(this.wordings.stamp, "")) : undefined;
    this.transcript?.answer(call, result);
  }

  /** The entries that have waited long enough, or at the end of the log all of them. */
  take(isAtEnd: boolean): Entry[] {
    if (isAtEnd) this.endRun();
    const entries = this.waiting.take(isAtEnd);
    // A session may list a tool after its first call. A request's tools are no guide to another request.
    for (const entry of entries)
      if ("call" in entry && !entry.call.server && !this.offered?.isComplete) entry.call.offered ??= this.offered;
    return entries;
  }
}
