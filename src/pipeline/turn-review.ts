import { saidIn } from "../dialects/slots.js";
import { toolOutputIn } from "../dialects/tool-output.js";
import type { ModelReply, ModelRequest, Turn } from "../dialects/types.js";
import type { Call, WireCall } from "../history/types.js";
import type { JsonObject } from "../json/values.js";
import { scanOptionsFor } from "../leaks/find-leak.js";
import type { LeakPolicy, ScanOptions } from "../leaks/scanning/scanner.js";
import type { ToolCall } from "../mender/types.js";
import { argumentsToMend } from "./argument-text.js";
import { giveOwnIds } from "./call-ids.js";
import type { CheckedCall, CheckedTurn } from "./checked-turn.js";
import type { Conversation } from "./conversation.js";
import type { Offer } from "./judge-call.js";
import { judgeCall } from "./judge-call.js";
import type { JudgedLeak } from "./leaked-calls.js";
import { judgeLeak } from "./leaked-calls.js";
import type { Origin, Pipeline } from "./pipeline.js";
import type { Place, Receipts } from "./receipts.js";
import type { JudgedCall } from "./verdict.js";
import { unchecked } from "./verdict.js";

/** What is kept of a request while its reply is on the way. Its parsed history is too large for that. */
export interface Asked
  extends Pick<ModelRequest, "maxOutputTokens" | "chosenTools" | "isKeptByServer" | "refersToServer" | "needsCallIds"> {
  offer: Offer;
  origin: Origin;
  conversation: Conversation;
  place: Place;
  /** Undefined when no call is to be recovered from text. */
  leakPolicy: LeakPolicy | undefined;
  /** What a call needs, beyond its name and arguments, if the model never made it as a call. */
  fieldsOfNewCall: JsonObject;
  /** The request or its messages, parsed anew. It is only asked for when a reply has leaked a call. */
  reread(): unknown;
}

/** Judges and counts the calls in the turns that answer one request, whichever way they came in. */
export class TurnReview {
  #replyId: string | undefined;

  constructor(
    private readonly pipeline: Pipeline,
    private readonly receipts: Receipts,
    readonly asked: Asked,
  ) {}

  /** How to watch a stream for leaked calls, if they are to be recovered. */
  get scanOptions(): ScanOptions | undefined {
    const { leakPolicy, offer } = this.asked;
    return leakPolicy && scanOptionsFor(offer.toolbox, leakPolicy);
  }

  /** A reply's turns, each with its calls judged. A turn that has no call may have leaked some as text. */
  check({ id, turns, outputTokens }: Pick<ModelReply, "id" | "turns" | "outputTokens">): CheckedTurn[] {
    this.#replyId ??= id;
    const isAtLimit = turns.length === 1 && this.isAtLimit(outputTokens);
    return turns.map((turn) =>
      this.#check(turn.stop === "finished" && isAtLimit ? { ...turn, stop: "cut-off" } : turn),
    );
  }

  /** Whether the server keeps this turn, and so would not know of one that takes its place. */
  isKeptByServer({ isUnstored }: Turn): boolean {
    return this.asked.isKeptByServer && (this.asked.refersToServer === true || !isUnstored);
  }

  /** Whether the turn's stop reason has to be put right. OpenAI itself says `stop` after a call that the request named. */
  misreportsStop({ stop, stopFault, calls }: Turn): boolean {
    if (stop !== "finished") return false;
    return stopFault === "denies-calls" ? calls.length > 0 && !this.asked.chosenTools : stopFault === "missing";
  }

  /** vLLM says `tool_calls` for a call that the limit has cut off. */
  isAtLimit(outputTokens = 0): boolean {
    const { maxOutputTokens: limit = 0 } = this.asked;
    return limit > 0 && outputTokens >= limit;
  }

  /** The calls in a text that the server kept back. If it took the text for a call, that needs no marks. */
  recoverFrom(turn: Turn, wasTakenForCall: boolean, isSure: (leak: JudgedLeak) => boolean): CheckedTurn | undefined {
    const { leakPolicy, offer } = this.asked;
    const checked = this.#recover(turn, offer, leakPolicy && wasTakenForCall ? "all" : leakPolicy, isSure);
    return checked.leak && checked;
  }

  /** Counts a call that goes on without being judged. */
  leaveUnchecked(wire: WireCall, reason: string): CheckedCall {
    const call = { name: wire.name, arguments: argumentsToMend(wire), id: wire.id };
    const match = this.asked.offer.toolbox.find(wire.name, wire.namespace);
    return this.#admit(wire, { call, tool: match?.repair ? undefined : match?.tool, verdict: unchecked(call, reason) });
  }

  /** Notes that the client gets a call in this form, so that a later request can tell how it went. */
  release({ exchange }: CheckedCall, form: Call, onSuccess?: () => void): void {
    const kept = this.asked.isKeptByServer ? { replyId: this.#replyId } : undefined;
    this.receipts.add(form, this.asked.place, { receipt: exchange.receipt, onSuccess }, kept);
  }

  #check(turn: Turn): CheckedTurn {
    const { pipeline, asked } = this;
    if (asked.needsCallIds && !pipeline.isObserving) giveOwnIds(turn.calls);
    const loaded = (turn.addedTools ?? []).map((spec) => pipeline.tools.toolFor(spec));
    // A retry may call what the turn before it has loaded.
    const offer = { ...asked.offer, toolbox: asked.offer.toolbox.with(loaded) };
    asked.offer = offer;
    if (turn.calls.length === 0 && turn.stop === "finished" && !turn.hasForeignItems) return this.#recover(turn, offer);
    const calls = turn.calls.map((wire, index) => {
      if (turn.stop !== "finished" && turn.stop !== "cut-off")
        return this.leaveUnchecked(wire, "the reply did not end in its calls");
      const cutOff = turn.stop === "finished" ? undefined : index === turn.calls.length - 1 ? "last" : "earlier";
      return this.#admit(wire, judgeCall(wire, offer, { mode: pipeline.mode, cutOff }));
    });
    return { turn, calls };
  }

  #recover(
    turn: Turn,
    offer: Offer,
    policy = this.asked.leakPolicy,
    isSure = (_leak: JudgedLeak): boolean => true,
  ): CheckedTurn {
    const { chosenTools, fieldsOfNewCall, reread } = this.asked;
    // Text that ends with no stop reason may end in the middle of a call.
    if (turn.stopFault === "missing" || this.isKeptByServer(turn)) return { turn, calls: [] };
    const asWire = ({ id, name, arguments: args }: ToolCall): WireCall => ({
      id,
      name,
      arguments: args,
      wire: { ...fieldsOfNewCall },
    });
    const judge = (call: ToolCall): JudgedCall => judgeCall(asWire(call), offer, { mode: this.pipeline.mode });
    const toolOutput = (): string[] => [reread(), turn.items].flatMap((source) => toolOutputIn(source));
    const leak =
      policy && judgeLeak(saidIn(turn.slots), { ...offer, policy, chosenTools, toolOutput, judge }, this.pipeline);
    if (!leak || !isSure(leak)) return { turn, calls: [] };
    const calls = leak.calls.map((judged) =>
      this.#admit({ ...asWire(judged.call), namespace: judged.tool?.definition.namespace }, judged),
    );
    return { turn, leak, calls };
  }

  #admit(wire: WireCall, judged: JudgedCall): CheckedCall {
    const admitted = this.pipeline.admit(judged, this.asked.conversation, this.asked.origin);
    const { action, result } = admitted.verdict;
    const refusal =
      action === "refuse" && result.outcome === "rejected" ? this.pipeline.refuse(admitted, result) : undefined;
    return { ...admitted, wire, refusal };
  }
}
