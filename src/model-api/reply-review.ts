import { CHARACTERS_PER_TOKEN } from "../context/estimate.js";
import { saidIn } from "../dialects/slots.js";
import type { Dialect, ModelReply, ModelRequest, ReplyEdit, TurnEdit } from "../dialects/types.js";
import type { WireCall } from "../history/types.js";
import { lessonFor } from "../pipeline/awaited-retries.js";
import type { CheckedCall, CheckedTurn } from "../pipeline/checked-turn.js";
import { editOf, firstRefused, mendedCall } from "../pipeline/checked-turn.js";
import { wouldDoDamage } from "../pipeline/judge-call.js";
import type { Watcher } from "../pipeline/pipeline.js";
import type { TurnReview } from "../pipeline/turn-review.js";
import { parseExactly, writeJson } from "../syntax/exact-json.js";
import { hiddenTurn } from "./hidden-turn.js";
import type { ModelApiOptions } from "./options.js";
import type { Upstream } from "./upstream.js";

/** A request whose reply is on the way. */
export interface PendingRequest extends Pick<ModelRequest, "isStreamed"> {
  dialect: Dialect;
  /** As it went upstream. */
  body: Uint8Array;
  turns: TurnReview;
}

/** Decides what becomes of the checked calls in one reply: each is passed, repaired, asked for again or withheld. */
export class ReplyReview {
  constructor(
    private readonly options: ModelApiOptions & Watcher,
    readonly request: PendingRequest,
    private readonly upstream: Upstream,
    /** Counts the prompt that the reply answers, and gives its size. */
    private readonly measurePrompt: (reply: ModelReply) => number | undefined,
  ) {}

  get isObserving(): boolean {
    return this.options.mode === "observe";
  }

  /** Undefined when the reply is to stay as it is. A retry ends when `deadline` aborts. */
  async revise(reply: ModelReply, deadline: () => AbortSignal): Promise<ReplyEdit | undefined> {
    this.request.turns.asked.origin.promptTokens = this.measurePrompt(reply);
    const checked = this.request.turns.check(reply);
    const [first] = checked;
    const retried =
      first && checked.length === 1 && this.#mayRetry(first) ? await this.#retry(first, deadline()) : undefined;
    const turns = retried?.edit ? [retried.edit] : checked.map((turn) => this.#handOver(turn));
    const extraOutputTokens = retried?.outputTokens ?? 0;
    return turns.some(Boolean) || extraOutputTokens > 0 ? { turns, extraOutputTokens } : undefined;
  }

  /** Counts the calls of a reply that has gone on before we could judge it. */
  countUnchecked(reply: ModelReply, reason: string): void {
    const { turns } = this.request;
    turns.asked.origin.promptTokens = this.measurePrompt(reply);
    for (const wire of reply.turns.flatMap(({ calls }) => calls))
      turns.release(turns.leaveUnchecked(wire, reason), wire);
  }

  #mayRetry(checked: CheckedTurn): boolean {
    const { stop, isSigned, hasForeignItems } = checked.turn;
    const isPossible =
      stop === "finished" && !isSigned && !hasForeignItems && !this.request.turns.isKeptByServer(checked.turn);
    return isPossible && this.options.retries !== 0 && firstRefused(checked) !== undefined;
  }

  async #retry(first: CheckedTurn, signal: AbortSignal): Promise<{ edit?: TurnEdit; outputTokens: number }> {
    const { dialect, turns, isStreamed } = this.request;
    const failures: CheckedCall[] = [];
    let body = parseExactly(new TextDecoder().decode(this.request.body)) ?? {};
    let [failed, outputTokens] = [first, 0];
    for (let left = this.options.retries ?? 1; left > 0 && !failed.turn.hasForeignItems; left--) {
      const { calls, answers } = hiddenTurn(failed);
      body = dialect.withFailedTurn(body, failed.turn, calls, answers);
      const text = writeJson(body);
      const reply = await this.upstream.ask(text, isStreamed, signal);
      const estimate = reply ? Math.round(text.length / CHARACTERS_PER_TOKEN) : 0;
      firstRefused(failed)?.exchange.receipt.countRetry((reply?.promptTokens ?? estimate) + (reply?.outputTokens ?? 0));
      outputTokens += reply?.outputTokens ?? 0;
      failures.push(...failed.calls.filter(({ refusal }) => refusal));
      for (const { exchange } of failures) exchange.receipt.noteTold("asked-again");
      const [next] = reply ? turns.check({ ...reply, turns: reply.turns.slice(0, 1) }) : [];
      if (next?.turn.stop !== "finished") break;
      failed = next;
      if (firstRefused(failed)) continue;
      const edit = this.#editAfterRetry(first, failed, failures);
      if (edit) this.options.onRetried?.(failures.length);
      if (edit && failed.calls.length > 0) failures[0]?.exchange.receipt.countRetryWorked();
      return { edit, outputTokens };
    }
    return { outputTokens };
  }

  /** Undefined for a retry that gave nothing at all. */
  #editAfterRetry(first: CheckedTurn, { turn, calls }: CheckedTurn, failures: CheckedCall[]): TurnEdit | undefined {
    const text = calls.length === 0 ? saidIn(turn.slots).text : "";
    if (turn.hasForeignItems || (calls.length === 0 && text.trim() === "")) return undefined;
    const mended = calls.map((call) => ({ ...this.#release(call, lessonFor(call.exchange, failures)) }));
    return { ...editOf(first, mended, text), retry: turn };
  }

  /** The client's own validation answers a faulty call, unless it would run it. */
  #handOver(checked: CheckedTurn): TurnEdit | undefined {
    const { turn, calls, leak } = checked;
    // Calls that came as text run all together, or stay text.
    if (leak && (firstRefused(checked) || this.isObserving)) return undefined;
    const withheld = calls.filter((call) => call.refusal && (this.options.mode === "strict" || wouldDoDamage(call)));
    const passed = calls.filter((call) => !withheld.includes(call)).map((call) => this.#release(call));
    const isUnchanged =
      passed.length === turn.calls.length &&
      passed.every((call, index) => call === turn.calls[index]) &&
      !this.request.turns.misreportsStop(turn);
    if (isUnchanged || this.isObserving || turn.stop === undefined || turn.stop === "stopped") return undefined;
    for (const { exchange } of withheld) exchange.receipt.noteTold("withheld");
    return editOf(checked, passed, withheld.map(({ refusal }) => `[toolmend] ${refusal?.text}`).join("\n\n"));
  }

  #release(call: CheckedCall, onSuccess?: () => void): WireCall {
    const mended = mendedCall(call);
    this.request.turns.release(call, mended, onSuccess);
    return mended;
  }
}
