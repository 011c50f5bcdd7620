import { CHARACTERS_PER_TOKEN } from "../context/estimate.js";
import { saidIn } from "../dialects/slots.js";
import type { Dialect, ModelReply, ModelRequest, ReplyEdit, Turn, TurnEdit } from "../dialects/types.js";
import type { WireCall } from "../history/types.js";
import type { JsonObject } from "../json/values.js";
import type { LeakPolicy } from "../leaks/scanning/scanner.js";
import type { ToolCall } from "../mender/types.js";
import type { Conversation } from "../pipeline/conversation.js";
import { judgeLeak } from "../pipeline/leaked-calls.js";
import type { JudgedCall } from "../pipeline/model-call.js";
import type { Origin, Pipeline } from "../pipeline/pipeline.js";
import { unchecked } from "../pipeline/verdict.js";
import { rewriteJson } from "../syntax/rewrite.js";
import type { CheckedCall, TurnAttempt } from "./attempt.js";
import { editOf, firstRefused, hiddenTurn, mendedCall, withheldNotice } from "./attempt.js";
import { judgeWireCall, wouldDoDamage } from "./judge-call.js";
import { longNumberTexts, restoreDigits } from "./long-numbers.js";
import type { OfferedTools } from "./offered-tools.js";
import type { ModelApiOptions } from "./options.js";
import type { HiddenReply } from "./read-reply.js";
import { readHiddenReply } from "./read-reply.js";
import type { ReleasedCalls } from "./released-calls.js";
import { lessonFor } from "./retry-lesson.js";
import type { AskAgain } from "./transport.js";

/** What is kept of a request while its reply is on the way. Its parsed history is too large for that. */
export interface PendingRequest
  extends OfferedTools,
    Pick<ModelRequest, "isStreamed" | "isKeptByServer" | "maxOutputTokens" | "chosenTools"> {
  dialect: Dialect;
  /** As it went upstream. */
  body: Uint8Array;
  conversation: Conversation;
  origin: Origin;
  /** Undefined when no call is to be recovered from text. */
  leakPolicy: LeakPolicy | undefined;
}

export interface Revision {
  edit: ReplyEdit;
  /** JSON that spells the numbers of the edit's calls. It goes before the reply's own. */
  sources: string[];
}

/** Decides what becomes of the calls in one reply: each is passed, repaired, asked for again or withheld. */
export class ReplyReview {
  #promptTokens: number | undefined;

  constructor(
    private readonly pipeline: Pipeline<ModelApiOptions>,
    private readonly released: ReleasedCalls,
    readonly request: PendingRequest,
    private readonly askAgain: AskAgain,
    /** Counts the prompt that the reply answers, and gives its size. */
    private readonly measurePrompt: (reply: ModelReply) => number | undefined,
  ) {}

  /** Undefined when the reply is to stay as it is. `sources` is its JSON. A retry ends when `deadline` aborts. */
  async revise(reply: ModelReply, sources: string[], deadline: () => AbortSignal): Promise<Revision | undefined> {
    this.#promptTokens = this.measurePrompt(reply);
    restoreDigits(
      reply.turns.flatMap(({ calls }) => calls),
      sources,
    );
    const attempts = reply.turns.map((turn) => this.#check(turn, reply));
    const [first] = attempts;
    const retried =
      first && attempts.length === 1 && this.#mayRetry(first) ? await this.#retry(first, deadline()) : undefined;
    const turns = retried?.edit ? [retried.edit] : attempts.map((attempt) => this.#handOver(attempt));
    const edit = { turns, extraOutputTokens: retried?.outputTokens ?? 0 };
    if (!turns.some(Boolean) && edit.extraOutputTokens === 0) return undefined;
    const calls = reply.turns.flatMap((turn, index) => (turns[index] ?? turn).calls);
    return { edit, sources: [...longNumberTexts(calls), ...(retried?.edit ? retried.sources : [])] };
  }

  /** Counts the calls of a reply that has gone on before we could judge it. */
  countUnchecked(reply: ModelReply, reason: string): void {
    this.#promptTokens = this.measurePrompt(reply);
    for (const wire of reply.turns.flatMap(({ calls }) => calls))
      this.#release(this.#admitUnchecked(wire, reason), wire);
  }

  #admitUnchecked(wire: WireCall, reason: string): CheckedCall {
    const call = { name: wire.name, arguments: wire.arguments, id: wire.id };
    const match = this.request.toolbox.find(wire.name, wire.namespace);
    return this.#admit(wire, { call, tool: match?.repair ? undefined : match?.tool, verdict: unchecked(call, reason) });
  }

  #admit(wire: WireCall, judged: JudgedCall): CheckedCall {
    const { conversation, origin } = this.request;
    const admitted = this.pipeline.admit(judged, conversation, { ...origin, promptTokens: this.#promptTokens });
    const { action, result } = admitted.verdict;
    const refusal =
      action === "refuse" && result.outcome === "rejected" ? this.pipeline.refuse(admitted, result) : undefined;
    return { ...admitted, wire, refusal };
  }

  #check(sent: Turn, { outputTokens = 0, turns }: ModelReply): TurnAttempt {
    const { maxOutputTokens, toolbox, hasHiddenTools } = this.request;
    // vLLM says `tool_calls` for a call that the limit has cut off.
    const isAtLimit =
      turns.length === 1 && maxOutputTokens !== undefined && maxOutputTokens > 0 && outputTokens >= maxOutputTokens;
    const turn: Turn = sent.stop === "finished" && isAtLimit ? { ...sent, stop: "cut-off" } : sent;
    const loaded = (turn.addedTools ?? []).map((spec) => this.pipeline.tools.toolFor(spec));
    const offered = { toolbox: toolbox.with(loaded), hasHiddenTools };
    if (turn.calls.length === 0 && turn.stop === "finished" && !turn.hasForeignItems)
      return this.#recover(turn, offered);
    const calls = turn.calls.map((wire, index) => {
      if (turn.stop !== "finished" && turn.stop !== "cut-off")
        return this.#admitUnchecked(wire, "the reply did not end in its calls");
      const cutOff = turn.stop === "finished" ? undefined : index === turn.calls.length - 1 ? "last" : "earlier";
      return this.#admit(wire, judgeWireCall(wire, offered, { mode: this.pipeline.options.mode, cutOff }));
    });
    return { turn, calls };
  }

  #recover(turn: Turn, offered: OfferedTools): TurnAttempt {
    const { dialect, leakPolicy: policy, origin, chosenTools } = this.request;
    const asWire = ({ id, name, arguments: args }: ToolCall): WireCall => ({
      id,
      name,
      arguments: args,
      wire: dialect.fieldsOfNewCall?.(origin.model ?? "") ?? {},
    });
    const judge = (call: ToolCall): JudgedCall =>
      judgeWireCall(asWire(call), offered, { mode: this.pipeline.options.mode });
    const leak = policy && judgeLeak(saidIn(turn.slots), { ...offered, policy, judge }, this.pipeline);
    // The server would not have let the model make a call that `tool_choice` rules out.
    const isRuledOut = ({ tool }: JudgedCall): boolean =>
      Boolean(tool && chosenTools?.includes(tool.toolName) === false);
    if (!leak || leak.calls.some(isRuledOut)) return { turn, calls: [] };
    return {
      turn,
      leak,
      calls: leak.calls.map((judged) =>
        this.#admit({ ...asWire(judged.call), namespace: judged.tool?.definition.namespace }, judged),
      ),
    };
  }

  #mayRetry(attempt: TurnAttempt): boolean {
    const { stop, isSigned, hasForeignItems } = attempt.turn;
    const isPossible = stop === "finished" && !isSigned && !hasForeignItems && !this.request.isKeptByServer;
    return isPossible && this.pipeline.options.retries !== 0 && firstRefused(attempt) !== undefined;
  }

  async #retry(
    first: TurnAttempt,
    signal: AbortSignal,
  ): Promise<{ edit?: TurnEdit; outputTokens: number; sources: string[] }> {
    const { dialect } = this.request;
    let source = new TextDecoder().decode(this.request.body);
    const failures: CheckedCall[] = [];
    let [body, failed, outputTokens] = [JSON.parse(source) as JsonObject, first, 0];
    for (let left = this.pipeline.options.retries ?? 1; left > 0 && !failed.turn.hasForeignItems; left--) {
      const { calls, answers } = hiddenTurn(failed);
      body = dialect.withFailedTurn(body, failed.turn, calls, answers);
      // The request's own numbers keep their places in the source, and those of the calls come after them.
      const text = rewriteJson(`${source.trimEnd().slice(0, -1)},"":[${longNumberTexts(calls)}]}`, body);
      source = text;
      const { reply, sources } = await this.#ask(text, signal);
      const estimate = reply ? Math.round(text.length / CHARACTERS_PER_TOKEN) : 0;
      firstRefused(failed)?.exchange.receipt.countRetry((reply?.promptTokens ?? estimate) + (reply?.outputTokens ?? 0));
      outputTokens += reply?.outputTokens ?? 0;
      failures.push(...failed.calls.filter(({ refusal }) => refusal));
      if (!reply?.turns[0]) break;

      restoreDigits(reply.turns[0].calls, sources);
      failed = this.#check(reply.turns[0], reply);
      if (failed.turn.stop !== "finished") break;
      if (firstRefused(failed)) continue;
      const edit = this.#editAfterRetry(first, failed, failures);
      if (edit) this.pipeline.options.onRetried?.(failures.length);
      return { edit, outputTokens, sources };
    }
    return { outputTokens, sources: [] };
  }

  async #ask(body: string, signal: AbortSignal): Promise<HiddenReply> {
    try {
      const upstream = await this.askAgain(body, signal);
      if (upstream) return await readHiddenReply(upstream, this.request.dialect, this.request.isStreamed);
    } catch {
      // The first reply is handed over instead, which is what the client would have got without us.
    }
    return { reply: undefined, sources: [] };
  }

  /** Undefined for a retry that gave nothing at all. */
  #editAfterRetry(first: TurnAttempt, { turn, calls }: TurnAttempt, failures: CheckedCall[]): TurnEdit | undefined {
    const text = calls.length === 0 ? saidIn(turn.slots).text : "";
    if (turn.hasForeignItems || (calls.length === 0 && text.trim() === "")) return undefined;
    const mended = calls.map((call) => this.#release(call, { ...mendedCall(call) }, failures));
    return { ...editOf(first, mended, text), retry: turn };
  }

  /** The client's own validation answers a faulty call, unless it would run it. */
  #handOver(attempt: TurnAttempt): TurnEdit | undefined {
    const { turn, calls, leak } = attempt;
    // Calls that came as text run all together, or stay text.
    if (leak && (firstRefused(attempt) || this.pipeline.isObserving)) return undefined;
    const isStrict = this.pipeline.options.mode === "strict";
    const withheld = calls.filter((call) => call.refusal && (isStrict || wouldDoDamage(call)));
    const passed = calls
      .filter((call) => !withheld.includes(call))
      .map((call) => this.#release(call, mendedCall(call)));
    const isUnchanged =
      passed.length === turn.calls.length && passed.every((call, index) => call === turn.calls[index]);
    if (isUnchanged || this.pipeline.isObserving || turn.stop === undefined || turn.stop === "stopped")
      return undefined;
    return editOf(attempt, passed, withheldNotice(withheld));
  }

  /** Notes that the client gets this call. `failures` are hidden calls that it may be the right form of. */
  #release({ exchange }: CheckedCall, wire: WireCall, failures: readonly CheckedCall[] = []): WireCall {
    this.released.add(wire, {
      receipt: exchange.receipt,
      onSuccess: failures.length > 0 ? lessonFor(exchange, failures) : undefined,
    });
    return wire;
  }
}
