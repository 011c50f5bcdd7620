import type { Warn } from "../mender/warnings.js";
import type { CallRecorder, CountedPrompt, FailedReply, Handling, Receipt, Worth } from "../pipeline/recording.js";
import { HeldCalls } from "./held-calls.js";
import { Metrics } from "./otel/metrics.js";
import { type Ledger, StoreReceipt, savesTurn } from "./receipt.js";
import { hourOf, storeFile } from "./store/database.js";
import { bandOf } from "./store/prompt-tally.js";
import { Spool } from "./store/spool.js";
import { addWorth, label } from "./store/tally.js";
import type { CallEvent, StoreOptions } from "./types.js";

const DEFAULT_RETENTION_DAYS = 30;

interface RecorderRole {
  /** What a private recorder counts is not live traffic, and is not exported. */
  isPrivate?: boolean;
  onWorth?: ((change: Partial<Worth>) => void) | undefined;
}

/** Counts calls and keeps the failed ones, without ever holding up or failing a call. */
export class Recorder implements CallRecorder, Ledger {
  readonly spool: Spool | undefined;
  readonly metrics: Metrics | undefined;
  readonly heldCalls = new HeldCalls();
  /** Undefined when calls are only counted. */
  readonly retentionDays: number | undefined;
  readonly onWorth: RecorderRole["onWorth"];

  constructor(
    { store = "counts", home, retentionDays = DEFAULT_RETENTION_DAYS }: StoreOptions,
    readonly warn: Warn,
    { isPrivate = false, onWorth }: RecorderRole = {},
  ) {
    this.onWorth = onWorth;
    this.spool = store === "off" ? undefined : Spool.for(storeFile(home));
    this.metrics = isPrivate ? undefined : Metrics.fromEnvironment(warn);
    this.retentionDays = store === "calls" ? retentionDays : undefined;
  }

  get isCounting(): boolean {
    return this.spool !== undefined || this.metrics !== undefined;
  }

  record(event: CallEvent, handling: Handling = {}): Receipt {
    return new StoreReceipt(this, event, handling);
  }

  recordPrompt({ tokens, window, time = Date.now(), ...names }: CountedPrompt): void {
    const [model, server, band] = [label(names.model), label(names.server), bandOf(tokens)];
    this.spool?.promptTally(model, server, hourOf(time), band, this.warn).addRequest(tokens, window);
    const attributes = { "gen_ai.request.model": model, "toolmend.server": server };
    this.metrics?.add("toolmend.prompt.tokens", attributes, tokens);
    if (window !== undefined) this.metrics?.add("toolmend.prompt.saturation", attributes, tokens / window);
  }

  recordFailedReply(reply: FailedReply): void {
    const { cause, rescued, retries, retryTokens, turn, time = Date.now() } = reply;
    const { promptTokens = Math.round(retryTokens / Math.max(1, retries)) } = reply;
    const [model, server] = [label(reply.model), label(reply.server)];
    const retriesWorked = Number(rescued && retries > 0);
    const worth = {
      ...(rescued && savesTurn(turn) && { savedTurns: 1, savedTokens: promptTokens }),
      ...{ retries, retryTokens, retriesWorked, retriesFailed: retries - retriesWorked },
    };
    const tally = this.spool?.replyTally({ model, server, cause, hour: hourOf(time) }, this.warn);
    if (tally) {
      tally.count++;
      tally.rescued += Number(rescued);
      addWorth(tally, worth);
    }
    this.onWorth?.(worth);
    const attributes = { "gen_ai.request.model": model, "toolmend.server": server, "toolmend.cause": cause };
    this.metrics?.add("toolmend.failed_replies", { ...attributes, "toolmend.rescued": String(rescued) });
    if (retries === 0) return;
    this.metrics?.add("toolmend.retries", attributes, retries);
    this.metrics?.add("toolmend.retry.tokens", attributes, retryTokens);
  }

  flush(): void {
    this.spool?.flush(false);
  }

  /** Writes everything now, waiting for a lock if need be. */
  async close(): Promise<void> {
    this.spool?.flush(true);
    this.spool?.release();
    await this.metrics?.flush();
  }
}
