import { onExit } from "signal-exit";
import type { Warn } from "../../mender/warnings.js";
import { errorText } from "../../text/display.js";
import { BatchWriter } from "./batch.js";
import { fileIdentity, isBusy, warnOfFailedWrite } from "./database.js";
import { PromptTally } from "./prompt-tally.js";
import { type ReplyTally, type Series, Tally, zeroWorth } from "./tally.js";
import type { UnwrittenCall } from "./unwritten-call.js";

const WRITE_DELAY = 250;
const DELAY_AFTER_FAILURE = 30_000;
/** How long a lock may last before we warn, and how long the last write waits for it. */
const LOCK_TIMEOUT = 3000;
/** Payloads are written in slices of this many milliseconds, with pauses in which calls go on. */
const SLICE = 2;
const MAX_TALLIES = 100_000;
const MAX_WAITING_BYTES = 16 * 1024 * 1024;

const spools = new Map<string, Spool>();

/** What this process has yet to write to one store. */
export class Spool {
  readonly #tallies = new Map<string, Tally>();
  readonly #prompts = new Map<string, PromptTally>();
  readonly #replies = new Map<string, ReplyTally>();
  readonly #calls = new Set<UnwrittenCall>();
  /** The `warn` of each recorder that has something in this batch, for when it cannot be written. */
  readonly #contributors = new Set<Warn>();
  #waitingBytes = 0;
  #retentionDays: number | undefined;
  #writer: BatchWriter | undefined;
  #identity: string | undefined;
  #timer: NodeJS.Timeout | undefined;
  #lockedSince: number | undefined;

  private constructor(private readonly file: string) {}

  static for(file: string): Spool {
    if (spools.size === 0) {
      // Node ignores this signal, so that a write past `ulimit -f` merely fails. As its only listener, `onExit` would die of it.
      process.on("SIGXFSZ", () => {});
      onExit(() => {
        for (const spool of spools.values()) spool.flush(true);
      });
    }
    const spool = spools.get(file) ?? new Spool(file);
    spools.set(file, spool);
    return spool;
  }

  /** Opens the store ahead of the first write, which would else hold up streams. That write reports any fault. */
  open(): void {
    this.#tryWrite([]);
  }

  /** `key` stands for the series. */
  tally(key: string, series: Series, hour: number, warn: Warn): Tally {
    const hourKey = key + hour;
    let tally = this.#tallies.get(hourKey);
    if (!tally) {
      tally = new Tally(series, hour);
      if (this.#tallies.size < MAX_TALLIES) this.#tallies.set(hourKey, tally);
    }
    this.#touch(warn);
    return tally;
  }

  promptTally(model: string, server: string, hour: number, band: number, warn: Warn): PromptTally {
    const key = `${model}\0${server}\0${hour}\0${band}`;
    const tally = this.#prompts.get(key) ?? new PromptTally(model, server, hour, band);
    if (this.#prompts.size < MAX_TALLIES) this.#prompts.set(key, tally);
    this.#touch(warn);
    return tally;
  }

  replyTally(names: Pick<ReplyTally, "model" | "server" | "cause" | "hour">, warn: Warn): ReplyTally {
    const key = JSON.stringify(names);
    const tally = this.#replies.get(key) ?? { ...names, count: 0, rescued: 0, ...zeroWorth() };
    if (this.#replies.size < MAX_TALLIES) this.#replies.set(key, tally);
    this.#touch(warn);
    return tally;
  }

  /** Adds a call, or rewrites one that has changed. In a flood the payloads give way and the counts stay. */
  save(call: UnwrittenCall, retentionDays: number, warn: Warn): void {
    call.prepared = undefined;
    if (this.#calls.has(call) || (this.#waitingBytes > MAX_WAITING_BYTES && call.rowId === undefined)) return;
    this.#calls.add(call);
    this.#waitingBytes += call.size;
    this.#retentionDays = retentionDays;
    this.#touch(warn);
  }

  #touch(warn: Warn): void {
    this.#contributors.add(warn);
    if (!this.#timer) this.#schedule(WRITE_DELAY);
  }

  #schedule(delay: number): void {
    this.#timer = setTimeout(() => this.flush(false), delay).unref();
  }

  /** Writes what is waiting. `waitsForLock` blocks on another process's lock, so it is for when no call is under way. */
  flush(waitsForLock: boolean): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#contributors.size === 0) return;

    const calls = this.#prepareCalls(waitsForLock ? Infinity : SLICE);
    const deadline = Date.now() + (waitsForLock ? LOCK_TIMEOUT : 0);
    let error = this.#tryWrite(calls);
    while (isBusy(error) && Date.now() < deadline) {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5 + Math.random() * 20);
      error = this.#tryWrite(calls);
    }
    if (error === undefined) {
      if (this.#calls.size > 0) this.#schedule(SLICE / 2);
      else this.#contributors.clear();
      return;
    }
    this.#lockedSince ??= Date.now();
    if (!isBusy(error) || waitsForLock || Date.now() - this.#lockedSince > LOCK_TIMEOUT) {
      for (const warn of this.#contributors) warnOfFailedWrite(warn, this.file, error);
    }
    this.#schedule(isBusy(error) ? WRITE_DELAY * (0.2 + Math.random() / 2) : DELAY_AFTER_FAILURE);
  }

  #prepareCalls(milliseconds: number): UnwrittenCall[] {
    const end = performance.now() + milliseconds;
    const ready: UnwrittenCall[] = [];
    for (const call of this.#calls) {
      try {
        call.prepared ??= JSON.stringify(call.toDetails());
        ready.push(call);
      } catch (error) {
        for (const warn of this.#contributors)
          warn(`a call was counted but not stored: ${errorText(error)}`, "payload");
        this.#forget(call);
      }
      if (performance.now() > end) break;
    }
    return ready;
  }

  #forget(call: UnwrittenCall): void {
    this.#calls.delete(call);
    this.#waitingBytes -= call.size;
    call.prepared = undefined;
  }

  #tryWrite(calls: UnwrittenCall[]): unknown {
    try {
      const identity = fileIdentity(this.file);
      if (identity === undefined || identity !== this.#identity) this.release();
      this.#identity = identity;
      this.#writer ??= new BatchWriter(this.file);
      this.#writer.write({
        tallies: this.#tallies.values(),
        prompts: this.#prompts.values(),
        replies: this.#replies.values(),
        calls,
        retentionDays: calls.length > 0 ? this.#retentionDays : undefined,
      });
    } catch (error) {
      if (!isBusy(error)) this.release();
      return error;
    }
    this.#tallies.clear();
    this.#prompts.clear();
    this.#replies.clear();
    for (const call of calls) this.#forget(call);
    this.#lockedSince = undefined;
    return undefined;
  }

  /** Closes the connection. The next write opens another. */
  release(): void {
    this.#writer?.close();
    this.#writer = undefined;
  }
}
