import { LRUCache } from "lru-cache";
import { Settings } from "../mender/settings.js";
import { parsedArguments } from "../pipeline/argument-text.js";
import { Conversation } from "../pipeline/conversation.js";
import { Pipeline } from "../pipeline/pipeline.js";
import type { CountedPrompt } from "../pipeline/recording.js";
import { judge, USUAL_MINOR_FAULTS, type Verdict } from "../pipeline/verdict.js";
import type { Recorder } from "../telemetry/recorder.js";
import type { Filter } from "../telemetry/types.js";
import { causeOfFailedReply } from "./failed-replies.js";
import { Findings } from "./findings.js";
import type { Replayer } from "./judging/replayer.js";
import { isInSpan, isUnder, matches, resultOf } from "./judging/results.js";
import type { Judgement } from "./judging/types.js";
import type { LoggedFailure } from "./state/log-state.js";
import type { CallEntry, Entry, LoggedReply } from "./state/types.js";

/** The store lets calls go when too many are waiting, which suits live traffic and not a log. */
const CALLS_PER_WRITE = 100;
/** A log of requests may hold several conversations at once. */
const OPEN_CONVERSATIONS = 16;

/** Counts logged calls as the gateway would have in observe mode, with their loops and the model's own retries. */
export class LogCounter {
  /** Of the calls that the filter lets through. */
  readonly findings = new Findings();
  storedCalls = 0;
  readonly #pipeline: Pipeline;
  readonly #sessions = new LRUCache<string, { conversation: Conversation; userTurn?: number | undefined }>({
    max: OPEN_CONVERSATIONS,
  });
  #reply: LoggedReply | undefined;
  #madeAt = 0;

  constructor(
    private readonly replayer: Replayer,
    private readonly recorder: Recorder,
    private readonly filter: Filter,
  ) {
    this.#pipeline = new Pipeline({ mode: "observe" }, new Settings({}), recorder);
  }

  addPrompt(prompt: CountedPrompt): void {
    if (isInSpan(prompt.time, this.filter)) this.recorder.recordPrompt(prompt);
  }

  addFailedReply(failure: LoggedFailure): void {
    const { model, server, time, endedRun } = failure;
    const cause = causeOfFailedReply(failure);
    if (!cause || !isInSpan(time, this.filter)) return;
    this.recorder.recordFailedReply({ model, server, time, cause, rescued: false, retries: 0, retryTokens: 0 });
    if (endedRun && isUnder(this.filter, { model, server })) this.findings.addEndedRun(cause, server);
  }

  add(entry: Entry): void {
    if ("unreadable" in entry) {
      this.findings.add(this.replayer.replay(entry));
      return;
    }
    const { source, call } = entry;
    if (!isInSpan(call.time, this.filter)) return;
    const judgement = this.replayer.judge(call);
    const { result, tool, isNameGarbled } = judgement;
    const args = result.outcome === "rejected" && !call.leaked ? parsedArguments(call.arguments) : undefined;
    const verdict = judge(result, args, isNameGarbled ? undefined : tool, "repair", USUAL_MINOR_FAULTS);
    const replayed = resultOf(source, call, judgement);
    replayed.server ??= call.agent;
    if (matches(replayed, this.filter)) this.findings.addCall(call, judgement, verdict.action, replayed);
    this.#count(entry, judgement, verdict, replayed.tool ?? call.name, replayed.server);
  }

  #conversationOf({ session, userTurn }: LoggedReply = { session: "" }): Conversation {
    const known = this.#sessions.get(session) ?? { conversation: new Conversation({}) };
    if (known.userTurn !== userTurn) known.conversation.userSpoke();
    known.userTurn = userTurn;
    this.#sessions.set(session, known);
    return known.conversation;
  }

  #count(
    { call, source }: CallEntry,
    judgement: Judgement,
    verdict: Verdict,
    toolName: string,
    server: string | undefined,
  ): void {
    const { id, model, agent, time, reply, truncated, status, unmarkedResult, error = "" } = call;
    const conversation = this.#conversationOf(reply);
    // The calls of one reply were all made before any was answered, so none is a retry of another.
    if (reply !== this.#reply) [this.#reply, this.#madeAt] = [reply, conversation.answers];
    const wasLeaked = call.leaked !== undefined;
    const sent = { name: judgement.isNameGarbled ? call.name : toolName, arguments: call.arguments, id };
    const { exchange } = this.#pipeline.admit(
      { call: sent, tool: judgement.tool, verdict, truncated, wasLeaked },
      conversation,
      { model, server, client: agent, time, promptTokens: reply?.promptTokens, source },
    );
    // It never ran, so it is no error of its tool's.
    if (wasLeaked) exchange.receipt.countNeverRun();
    else if (status) {
      const { result } = verdict;
      this.#pipeline.settle(
        conversation,
        { ...exchange, arguments: parsedArguments(exchange.arguments) ?? exchange.arguments, madeAt: this.#madeAt },
        {
          failure: status === "failed" ? error : undefined,
          cause: call.cause,
          unmarkedResult,
          problems: result.outcome === "rejected" ? result.problems : [],
        },
      );
    }
    if (!status) exchange.receipt.countNoResult();
    if (exchange.receipt.isStored && ++this.storedCalls % CALLS_PER_WRITE === 0) this.recorder.spool?.flush(true);
  }
}
