import { WORDINGS } from "../agents/index.js";
import { type FailureCause, isSlip } from "../history/causes.js";
import { causeOfFailure } from "../history/ending.js";
import { causeNames } from "../mender/causes.js";
import { snapshot } from "../mender/snapshot.js";
import type { Warn } from "../mender/warnings.js";
import type {
  CallRecorder,
  CountedPrompt,
  FailedReply,
  Handling,
  Receipt,
  Telling,
  Worth,
} from "../pipeline/recording.js";
import { clip, errorText } from "../text/display.js";
import { HeldCalls } from "./held-calls.js";
import { type Attributes, Metrics } from "./otel/metrics.js";
import { maskSecrets } from "./redaction/redaction.js";
import { DAY, hourOf, storeFile } from "./store/database.js";
import { bandOf, type PromptTally } from "./store/prompt-tally.js";
import { Spool } from "./store/spool.js";
import { addWorth, type Series, type Tally, UNKNOWN } from "./store/tally.js";
import { UnwrittenCall } from "./store/unwritten-call.js";
import type { CallEvent, Outcome, StoreOptions } from "./types.js";

const DEFAULT_RETENTION_DAYS = 30;
const LONGEST_LABEL = 128;

function label(name: unknown): string {
  if (typeof name !== "string" || name === "") return UNKNOWN;
  return clip(name, LONGEST_LABEL).replaceAll("\0", "\ufffd");
}

interface RecorderRole {
  /** What a private recorder counts is not live traffic, and is not exported. */
  isPrivate?: boolean;
  onWorth?: ((change: Partial<Worth>) => void) | undefined;
}

/** Counts calls and keeps the failed ones, without ever holding up or failing a call. */
export class Recorder implements CallRecorder {
  readonly spool: Spool | undefined;
  readonly metrics: Metrics | undefined;
  readonly heldCalls = new HeldCalls();
  /** Undefined when calls are only counted. */
  readonly retentionDays: number | undefined;
  readonly onWorth: RecorderRole["onWorth"];
  readonly #savedTurns = new WeakSet<object>();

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

  /** Whether this is the first time that the turn is saved. */
  savesTurn(turn: object | undefined): boolean {
    if (turn && this.#savedTurns.has(turn)) return false;
    if (turn) this.#savedTurns.add(turn);
    return true;
  }

  recordFailedReply(reply: FailedReply): void {
    const { cause, rescued, retries, retryTokens, turn, time = Date.now() } = reply;
    const { promptTokens = Math.round(retryTokens / Math.max(1, retries)) } = reply;
    const [model, server] = [label(reply.model), label(reply.server)];
    const retriesWorked = Number(rescued && retries > 0);
    const worth = {
      ...(rescued && this.savesTurn(turn) && { savedTurns: 1, savedTokens: promptTokens }),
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
  #cause: FailureCause | undefined;
  #hasSavedTurn = false;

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
    if (this.#event) recorder.heldCalls.add(this, event);

    const kind = result.outcome === "repaired" ? "rule" : "problem";
    const tally = this.#tally();
    if (tally) {
      tally.counts.calls++;
      tally.counts[this.#outcome]++;
      if (this.#isMalformed) tally.counts.slips++;
      if (handling.observed) tally.counts.observed++;
      for (const name of this.#reasons) tally.reason(kind, name).calls++;
    }
    const bySize = this.#promptTally();
    if (bySize) {
      bySize.followed++;
      bySize.calls += Number(this.#outcome !== "unchecked");
      bySize.malformed += Number(this.#isMalformed);
      bySize.slips += Number(this.#isMalformed);
    }
    recorder.metrics?.add("toolmend.calls", this.#attributes({}));
    for (const name of this.#reasons) {
      recorder.metrics?.add(
        kind === "rule" ? "toolmend.repairs" : "toolmend.problems",
        this.#attributes({ [`toolmend.${kind}`]: name }),
      );
    }
    if (this.#outcome === "rejected" && !handling.observed) this.#setCause("invalid-call");
    if (this.#outcome === "repaired") this.#saveTurn();
    if (this.#reasons.length > 0) this.#store(() => {});
  }

  get #isMalformed(): boolean {
    return this.#outcome !== "valid" && this.#outcome !== "unchecked";
  }

  get isStored(): boolean {
    return this.#stored !== undefined;
  }

  settle(error?: string, errorType = "tool_error", cause?: FailureCause): void {
    if (this.isSettled) return;
    this.isSettled = true;
    const failed = error !== undefined;
    this.#setCause(failed ? this.#causeOf(error, cause) : undefined);
    // A command that ran and failed did what the model asked. After any other error the repair may have been in vain.
    if (failed && this.#hasSavedTurn && this.#cause !== "command-failed") this.#addSavedTurns(-1);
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
    // A failure may yet be put right by a retry.
    if (!failed) this.recorder.heldCalls.drop(this);
    this.#event = undefined;
  }

  dropCall(): void {
    this.#event = undefined;
    this.#stored = undefined;
  }

  #causeOf(error: string, given: FailureCause | undefined): FailureCause {
    const cause = given ?? causeOfFailure({ name: this.series.tool, arguments: {} }, error, WORDINGS);
    // A client's own validation may refuse a faulty call in any words.
    const wasFaulty = this.#outcome === "rejected" || (this.#outcome === "repaired" && this.handling.observed);
    const isUnexplained = cause === "other" || (cause === "command-failed" && this.handling.wouldSurelyFail);
    return wasFaulty && isUnexplained ? "invalid-call" : cause;
  }

  /** A refused call has failed, unless it is passed on after all and its tool then says otherwise. */
  #setCause(cause: FailureCause | undefined): void {
    if (cause === this.#cause) return;
    if (this.#cause) this.#countCause(this.#cause, -1);
    else if (cause) this.recorder.metrics?.add("toolmend.failures", this.#attributes({ "toolmend.cause": cause }));
    if (cause) this.#countCause(cause, 1);
    this.#cause = cause;
  }

  #countCause(cause: FailureCause, amount: number): void {
    const [tally, bySize] = [this.#tally(), this.#promptTally()];
    for (const counts of [tally?.counts, bySize]) {
      if (!counts) continue;
      counts.failed += amount;
      if (isSlip(cause) && !this.#isMalformed) counts.slips += amount;
    }
    if (!tally) return;
    tally.reason("cause", cause).calls += amount;
    if (this.#isMalformed) tally.counts.malformedFailed += amount;
  }

  #saveTurn(): void {
    const { wouldSurelyFail, turn } = this.handling;
    if (wouldSurelyFail && this.recorder.savesTurn(turn)) this.#addSavedTurns(1);
  }

  #addSavedTurns(turns: number): void {
    this.#hasSavedTurn = turns > 0;
    this.#addWorth({ savedTurns: turns, savedTokens: turns * (this.handling.promptTokens ?? 0) });
  }

  #addWorth(change: Partial<Worth>): void {
    const tally = this.#tally();
    if (tally) addWorth(tally.counts, change);
    this.recorder.onWorth?.(change);
  }

  countNoResult(): void {
    const [tally, bySize] = [this.#tally(), this.#promptTally()];
    if (tally) tally.counts.noResult++;
    if (bySize && !this.#isMalformed) bySize.followed--;
  }

  countNeverRun(): void {
    this.#setCause("invalid-call");
    this.#store(() => {});
  }

  countLoop(): void {
    const tally = this.#tally();
    if (tally) tally.counts.loops++;
    const bySize = this.#promptTally();
    if (bySize) bySize.loops++;
    this.recorder.metrics?.add("toolmend.loops", this.#attributes({}));
  }

  countRetry(tokens: number): void {
    this.#addWorth({ retries: 1, retryTokens: tokens, retriesFailed: 1 });
    this.recorder.metrics?.add("toolmend.retries", this.#attributes({}));
    this.recorder.metrics?.add("toolmend.retry.tokens", this.#attributes({}), tokens);
  }

  countRetryWorked(): void {
    this.#addWorth({ retriesWorked: 1, retriesFailed: -1 });
    this.#saveTurn();
  }

  noteTold(how: Telling): void {
    this.#store((call) => {
      call.telling = how;
    });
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
      this.#stored.cause = this.#cause;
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
