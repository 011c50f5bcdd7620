import type { ReplyFailure } from "../pipeline/recording.js";
import type { Verdict } from "../pipeline/verdict.js";
import { failsAnyway } from "./judging/agent-objections.js";
import { NO_SCHEMA } from "./judging/replayer.js";
import type { Judgement, ReplayResult } from "./judging/types.js";
import type { LoggedCall, LoggedReply } from "./state/types.js";
import { Summary } from "./summary.js";

/** What a set of logs holds, and what toolmend would have changed in it. */
export class Findings extends Summary {
  readonly saved = {
    /** Calls that failed for a fault that we repair. */
    failedCallsRepaired: 0,
    /** Calls that failed for a fault that we would have asked the model to put right. */
    failedCallsRetried: 0,
    silentDamageCaught: 0,
    runsEndedByLeak: 0,
    /** Of those, the runs whose first leaked call we recover. */
    leaksRecovered: 0,
  };
  /** Replies after which the agent stopped, by their cause. */
  readonly runsEnded = new Map<ReplyFailure, number>();
  /** Those of them for which the gateway would have made another request. */
  runsToRescue = 0;
  /** The turns that the repaired and recovered calls cost, and the size of their prompts. */
  savedTurns = 0;
  savedTokens = 0;
  /** Calls whose result is missing or in no known form, and those whose result has no error flag. */
  noResult = 0;
  judgedByWords = 0;
  /** Calls that the agent accepted and that our schema for it does not. They count as valid. */
  ofOtherVersions = 0;
  readonly agents = new Map<string, { calls: number; saved: number }>();
  #lastSaved: LoggedReply | undefined;
  #lastLeak: LoggedReply | undefined;

  addCall(call: LoggedCall, judgement: Judgement, action: Verdict["action"], result: ReplayResult): void {
    this.add(result);
    if (judgement.isOtherVersion) this.ofOtherVersions++;
    if (!call.status) this.noResult++;
    if (call.unmarkedResult !== undefined) this.judgedByWords++;
    const kind = this.#savingFor(call, judgement, action, result);
    if (kind) this.saved[kind]++;
    // The gateway has the request's schemas, so it also recovers a readable call for which we lack one.
    const isRecovered = action === "repair" || action === "tolerate" || result.reason === NO_SCHEMA;
    if (kind === "runsEndedByLeak" && isRecovered) this.saved.leaksRecovered++;
    // A log of bare calls does not tell its replies apart, and gives no size.
    const isSameTurn = call.reply === this.#lastSaved && call.reply?.promptTokens !== undefined;
    // Asking again may not work, and costs a turn itself.
    if ((kind === "failedCallsRepaired" || (kind === "runsEndedByLeak" && isRecovered)) && !isSameTurn) {
      this.#lastSaved = call.reply;
      this.savedTurns++;
      this.savedTokens += call.reply?.promptTokens ?? 0;
    }
    this.#credit(call.agent, 1, kind ? 1 : 0);
  }

  addEndedRun(cause: ReplyFailure, agent: string | undefined): void {
    this.runsEnded.set(cause, (this.runsEnded.get(cause) ?? 0) + 1);
    // A prompt that is too long stays so.
    if (cause === "overflow") return;
    this.runsToRescue++;
    this.#credit(agent, 0, 1);
  }

  #credit(agent: string | undefined, moreCalls: number, moreSaved: number): void {
    if (agent === undefined) return;
    const { calls = 0, saved = 0 } = this.agents.get(agent) ?? {};
    this.agents.set(agent, { calls: calls + moreCalls, saved: saved + moreSaved });
  }

  #savingFor(
    call: LoggedCall,
    judgement: Judgement,
    action: Verdict["action"],
    { silentDamage }: ReplayResult,
  ): keyof Findings["saved"] | undefined {
    if (call.leaked !== undefined) {
      const isFirstOfReply = call.reply !== this.#lastLeak;
      this.#lastLeak = call.reply;
      return isFirstOfReply ? "runsEndedByLeak" : undefined;
    }
    if (silentDamage) return "silentDamageCaught";
    if (call.status !== "failed" || (judgement.isBuiltIn && failsAnyway(call, judgement))) return undefined;
    if (action === "repair") return "failedCallsRepaired";
    return action === "refuse" ? "failedCallsRetried" : undefined;
  }
}
