import { causeNames } from "../mender/causes.js";
import { snapshot } from "../mender/snapshot.js";
import type { Warn } from "../mender/warnings.js";
import type { CallRecorder, CountedPrompt, FailedReply, Handling, Receipt } from "../pipeline/recording.js";
import { clip, errorText } from "../text/display.js";
import { type Attributes, Metrics } from "./otel/metrics.js";
import { maskSecrets } from "./redaction/redaction.js";
import { DAY, hourOf, storeFile } from "./store/database.js";
import { bandOf, type PromptTally } from "./store/prompt-tally.js";
import { Spool } from "./store/spool.js";
import { type Series, type Tally, UNKNOWN } from "./store/tally.js";
import { UnwrittenCall } from "./store/unwritten-call.js";
import type { CallEvent, Outcome, StoreOptions } from "./types.js";

const DEFAULT_RETENTION_DAYS = 30;
const LONGEST_LABEL = 128;

function label(name: unknown): string {
  if (typeof name !== "string" || name === "") return UNKNOWN;
  return clip(name, LONGEST_LABEL).replaceAll("\0", "\ufffd");
}

/** Counts calls and keeps the failed ones, without ever holding up or failing a call. */
export class Recorder implements CallRecorder {
  readonly spool: Spool | undefined;
  readonly metrics: Metrics | undefined;
  /** Undefined when calls are only counted. */
  readonly retentionDays: number | undefined;

  constructor(
    { store = "counts", home, retentionDays = DEFAULT_RETENTION_DAYS }: StoreOptions,
    readonly warn: Warn,
    /** What a private recorder counts is not live traffic, and is not exported. */
    { isPrivate = false } = {},
  ) {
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

  recordFailedReply({ cause, rescued, retries, retryTokens, ...names }: FailedReply): void {
    const attributes = {
      "gen_ai.request.model": label(names.model),
      "toolmend.server": label(names.server),
      "toolmend.cause": cause,
    };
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

class StoreReceipt implements Receipt {
  readonly series: Series;
  isSettled = false;
  readonly #key: string;
  readonly #time: number;
  readonly #outcome: Outcome;
  readonly #reasons: string[];
  /** Held until the answer only where a tool's error would make the call worth storing. */
  #event: CallEvent | undefined;
  #stored: UnwrittenCall | undefined;

  constructor(
    private readonly recorder: Recorder,
    event: CallEvent,
    private readonly handling: Handling,
  ) {
    const { call, result } = event;
    // A name that matches no tool is model output, and may hold anything.
    const tool =
      event.tool?.name ??
      (result.outcome === "rejected" || result.outcome === "unchecked" ? maskSecrets(label(call?.name)) : result.name);
    const series = {
      model: label(event.model),
      server: label(event.server),
      tool: label(tool),
      client: label(event.client),
    };
    this.series = series;
    this.#key = `${series.model}\0${series.server}\0${series.tool}\0${series.client}\0`;
    this.#time = (event.time !== undefined && new Date(event.time).getTime()) || Date.now();
    this.#outcome = handling.tolerated ? "tolerated" : result.outcome;
    this.#reasons = causeNames(result);
    this.#event = recorder.retentionDays === undefined ? undefined : event;

    const kind = result.outcome === "repaired" ? "rule" : "problem";
    const tally = this.#tally();
    if (tally) {
      tally.counts.calls++;
      tally.counts[this.#outcome]++;
      if (handling.observed) tally.counts.observed++;
      for (const name of this.#reasons) tally.reason(kind, name).calls++;
    }
    const bySize = this.#outcome === "unchecked" ? undefined : this.#promptTally();
    if (bySize) {
      bySize.calls++;
      if (this.#outcome !== "valid") bySize.malformed++;
    }
    recorder.metrics?.add("toolmend.calls", this.#attributes({}));
    for (const name of this.#reasons) {
      recorder.metrics?.add(
        kind === "rule" ? "toolmend.repairs" : "toolmend.problems",
        this.#attributes({ [`toolmend.${kind}`]: name }),
      );
    }
    if (this.#reasons.length > 0) this.#store(() => {});
  }

  get isStored(): boolean {
    return this.#stored !== undefined;
  }

  settle(error?: string, errorType = "tool_error"): void {
    if (this.isSettled) return;
    this.isSettled = true;
    const failed = error !== undefined;
    const ranRepaired = this.#outcome === "repaired" && !this.handling.observed;
    const tally = failed || ranRepaired ? this.#tally() : undefined;
    if (tally && failed) tally.counts.toolErrors++;
    if (tally && ranRepaired) {
      tally.counts[failed ? "repairedFailed" : "repairedSucceeded"]++;
      for (const rule of this.#reasons) tally.reason("rule", rule)[failed ? "failed" : "succeeded"]++;
    }
    this.recorder.metrics?.add("toolmend.results", this.#attributes(failed ? { "error.type": errorType } : {}));
    if (failed) {
      this.#store((call) => call.fail(error));
    } else if (this.#stored && !(this.#outcome === "repaired" && this.handling.observed)) {
      this.#store((call) => {
        call.status = "succeeded";
      });
    }
    this.#event = undefined;
  }

  countLoop(): void {
    const tally = this.#tally();
    if (tally) tally.counts.loops++;
    const bySize = this.#promptTally();
    if (bySize) bySize.loops++;
    this.recorder.metrics?.add("toolmend.loops", this.#attributes({}));
  }

  countRetry(tokens: number): void {
    const tally = this.#tally();
    if (tally) {
      tally.counts.retries++;
      tally.counts.retryTokens += tokens;
    }
    this.recorder.metrics?.add("toolmend.retries", this.#attributes({}));
    this.recorder.metrics?.add("toolmend.retry.tokens", this.#attributes({}), tokens);
  }

  retriedAs(args: unknown): void {
    if (!this.#stored || this.#stored.retry !== undefined) return;
    this.#store((call) => {
      call.retry = snapshot(args);
    });
  }

  #tally(): Tally | undefined {
    const { spool, warn } = this.recorder;
    return spool?.tally(this.#key, this.series, hourOf(this.#time), warn);
  }

  #promptTally(): PromptTally | undefined {
    const { spool, warn } = this.recorder;
    const { promptTokens } = this.handling;
    if (promptTokens === undefined) return undefined;
    return spool?.promptTally(this.series.model, this.series.server, hourOf(this.#time), bandOf(promptTokens), warn);
  }

  #store(change: (call: UnwrittenCall) => void): void {
    const { spool, retentionDays, warn } = this.recorder;
    if (!spool || retentionDays === undefined) return;
    try {
      const expires = Math.min(Math.ceil(this.#time + retentionDays * DAY), Number.MAX_SAFE_INTEGER);
      this.#stored ??=
        this.#event && new UnwrittenCall(this.#event, this.series, this.#time, expires, this.#outcome, this.handling);
      this.#event = undefined;
      if (!this.#stored) return;
      change(this.#stored);
      spool.save(this.#stored, retentionDays, warn);
    } catch (error) {
      warn(`a call was counted but not stored: ${errorText(error)}`, "payload");
    }
  }

  #attributes(extra: Attributes): Attributes {
    const { model, server, tool } = this.series;
    return {
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.request.model": model,
      "gen_ai.tool.name": tool,
      ...(this.handling.overMcp ? { "mcp.method.name": "tools/call" } : {}),
      "toolmend.server": server,
      "toolmend.outcome": this.#outcome,
      ...(this.handling.promptTokens !== undefined && {
        "toolmend.prompt.up_to": String(bandOf(this.handling.promptTokens)),
      }),
      ...extra,
    };
  }
}
