import { WORDINGS } from "../agents/index.js";
import { type FailureCause, isSlip } from "../history/causes.js";
import { causeOfFailure } from "../history/ending.js";
import { causeNames } from "../mender/causes.js";
import { snapshot } from "../mender/snapshot.js";
import type { Warn } from "../mender/warnings.js";
import type { Handling, Receipt, SavedTurn, Telling, Worth } from "../pipeline/recording.js";
import { errorText } from "../text/display.js";
import type { HeldCalls } from "./held-calls.js";
import type { Attributes, Metrics } from "./otel/metrics.js";
import { maskSecrets } from "./redaction/redaction.js";
import { DAY, hourOf } from "./store/database.js";
import { bandOf, type PromptTally } from "./store/prompt-tally.js";
import type { Spool } from "./store/spool.js";
import { addWorth, label, type Series, type Tally } from "./store/tally.js";
import { UnwrittenCall } from "./store/unwritten-call.js";
import type { CallEvent, Outcome } from "./types.js";

/** Where a receipt's counts go. */
export interface Ledger {
  readonly spool: Spool | undefined;
  readonly metrics: Metrics | undefined;
  readonly heldCalls: HeldCalls;
  readonly retentionDays: number | undefined;
  readonly warn: Warn;
  readonly onWorth: ((change: Partial<Worth>) => void) | undefined;
}

/** Marks the turn as saved, and tells whether that is news. */
export function savesTurn(turn: SavedTurn = { isSaved: false }): boolean {
  const isNews = !turn.isSaved;
  turn.isSaved = true;
  return isNews;
}

/** Counts one call, and all that happens to it later. */
export class StoreReceipt implements Receipt {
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
    private readonly recorder: Ledger,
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
    // Over MCP a receipt is let go soon after its answer, and the bound would only keep it alive.
    if (this.#event && !handling.overMcp) recorder.heldCalls.add(this, event);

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
    if (wouldSurelyFail && savesTurn(turn)) this.#addSavedTurns(1);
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
