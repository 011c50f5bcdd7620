import { WORDINGS } from "../agents/index.js";
import type { FailureCause } from "../history/causes.js";
import { causeOfFailure } from "../history/ending.js";
import type { Settings } from "../mender/settings.js";
import type { Tool } from "../mender/tool.js";
import type { MendEvent, ToolCall } from "../mender/types.js";
import { guarded } from "../mender/warnings.js";
import type { Rejection } from "../mender/wording/messages.js";
import { problemLines } from "../mender/wording/messages.js";
import { Conversation } from "./conversation.js";
import type { Answer, Exchange, FaultPlace } from "./exchange.js";
import type { Loop } from "./loops.js";
import type { LoopEvent, Mode, PipelineOptions } from "./options.js";
import type { CallRecorder, FailedReply, Handling, Receipt, Worth } from "./recording.js";
import { wouldSurelyFail } from "./sure-failure.js";
import { ToolCache } from "./tool-cache.js";
import type { JudgedCall, Verdict } from "./verdict.js";

/** Whose call it is. */
export interface Origin extends Pick<Handling, "withoutNotes" | "sentText" | "source"> {
  model: string | undefined;
  server: string | undefined;
  client: string | undefined;
  overMcp?: boolean;
  /** When the call was made, if not just now. */
  time?: number | undefined;
  promptTokens?: number | undefined;
}

/** The life of a call, whichever way it comes in: it is judged, counted, and then refused or answered by its tool. */
export class Pipeline<Options extends PipelineOptions = PipelineOptions> {
  readonly tools: ToolCache;
  readonly #onResult: ((event: MendEvent) => void) | undefined;
  readonly #onLoop: ((event: LoopEvent) => void) | undefined;

  constructor(
    readonly options: Options & Watcher,
    readonly settings: Settings,
    readonly recorder: CallRecorder,
  ) {
    this.tools = new ToolCache(settings);
    this.#onResult = guarded("onResult", options.onResult, settings.warn);
    this.#onLoop = guarded("onLoop", options.onLoop, settings.warn);
  }

  get mode(): Mode | undefined {
    return this.options.mode;
  }

  get isObserving(): boolean {
    return this.mode === "observe";
  }

  newConversation(): Conversation {
    return new Conversation(this.options);
  }

  /**
   * Counts a judged call. One that has failed too often in this conversation is refused after all, and one that was
   * refused on a suspicion goes on when it comes again.
   */
  admit(
    judged: JudgedCall,
    conversation: Conversation,
    { overMcp = false, promptTokens, withoutNotes, sentText, source, ...origin }: Origin,
  ): AdmittedCall {
    const { call, tool, truncated, wasLeaked } = judged;
    const name = tool?.toolName ?? call.name;
    const isInsisted = judged.verdict.isSuspicion && conversation.wasRefusedBefore(name, call.arguments);
    const own: Verdict = isInsisted ? { action: "tolerate", result: judged.verdict.result } : judged.verdict;
    const { action, result } = own;
    const wouldRun = action === "repair" && result.outcome === "repaired" ? result.arguments : call.arguments;
    const repeat = this.isObserving || action === "refuse" ? undefined : conversation.refusalOfRepeat(name, wouldRun);
    const verdict: Verdict = repeat ? { action: "refuse", result: repeat } : own;

    const event = {
      call,
      result: verdict.result,
      tool: tool?.definition,
      ...(truncated !== undefined && { truncated }),
      ...origin,
    };
    const receipt = this.recorder.record(event, {
      tolerated: verdict.action === "tolerate",
      observed: this.isObserving,
      overMcp,
      wasLeaked,
      promptTokens,
      withoutNotes,
      sentText,
      source,
      wouldSurelyFail: !this.isObserving && wouldSurelyFail(judged, origin.client),
      // An MCP session is one conversation, and does not show where a turn ends.
      turn: overMcp ? undefined : conversation.turn,
    });
    this.#onResult?.(event);
    this.options.onVerdict?.(name, verdict);
    const exchange = {
      tool: name,
      id: call.id,
      sent: call.arguments,
      arguments: wouldRun,
      receipt,
      madeAt: conversation.answers,
    };
    return { call, tool, verdict, exchange, conversation };
  }

  /** We answer the call ourselves, and its tool does not run. */
  refuse({ exchange, tool, conversation }: AdmittedCall, { message, problems }: Rejection): Refusal {
    const cause = problemLines(problems);
    const { additions, loop } = conversation.refused(exchange, tool, cause, problems);
    this.#reportLoop(loop, exchange);
    const places = problems.map(({ code, path }) => ({ code, path }));
    return { text: [message, ...additions].join("\n\n"), cause, places };
  }

  /** The tool has answered. Returns the message for the model, if the call is caught in a loop. */
  settle(conversation: Conversation, exchange: Exchange, answer: Answer): string | undefined {
    const isNews = answer.isKnown !== true;
    if (isNews) exchange.receipt?.settle(answer.failure, answer.errorType, answer.cause ?? causeIn(exchange, answer));
    const loop = conversation.answered(exchange, answer);
    if (isNews) this.#reportLoop(loop, exchange);
    return loop?.message;
  }

  #reportLoop(loop: Loop | undefined, { receipt, id }: Exchange): void {
    if (!loop?.news || !receipt) return;
    receipt.countLoop();
    const { model, server, tool } = receipt.series;
    this.#onLoop?.({ model, server, tool, ...loop.news, callId: id });
  }
}

function causeIn({ tool, arguments: args }: Exchange, { failure }: Answer): FailureCause | undefined {
  return failure === undefined ? undefined : causeOfFailure({ name: tool, arguments: args }, failure, WORDINGS);
}

/** A counted call, from our verdict to its answer. */
export interface AdmittedCall {
  readonly call: ToolCall;
  readonly tool: Tool | undefined;
  readonly verdict: Verdict;
  readonly exchange: Exchange & { receipt: Receipt };
  readonly conversation: Conversation;
}

export interface Refusal {
  /** All that the model is told. */
  text: string;
  cause: string;
  places: FaultPlace[];
}

/** What only the command line sets. */
export interface Watcher {
  /** The calls are not the user's traffic, and no metrics are exported for them. */
  isPrivate?: boolean;
  /** The command of the agent that `run` has started. It is the client of a request that names none. */
  startedAgent?: string | undefined;
  onVerdict?: ((tool: string, verdict: Verdict) => void) | undefined;
  /** A hidden retry has taken the place of this many rejected calls. */
  onRetried?: ((calls: number) => void) | undefined;
  /** Hears of each change to the figures, which may also take a turn back. */
  onWorth?: ((change: Partial<Worth>) => void) | undefined;
  onFailedReply?: ((reply: FailedReply) => void) | undefined;
}
