import { WORDINGS } from "../agents/index.js";
import { CHARACTERS_PER_TOKEN } from "../context/estimate.js";
import { saidIn } from "../dialects/slots.js";
import type { TurnEdit } from "../dialects/types.js";
import { endingOf } from "../history/ending.js";
import type { Call } from "../history/types.js";
import type { JsonObject } from "../json/values.js";
import { abortsAfter } from "../net/deadline.js";
import { lessonFor } from "../pipeline/awaited-retries.js";
import type { CheckedCall } from "../pipeline/checked-turn.js";
import { editOf, firstRefused, mendedCall } from "../pipeline/checked-turn.js";
import { contentKey } from "../pipeline/receipts.js";
import { writeJson } from "../syntax/exact-json.js";
import type { Attempt } from "./attempt.js";
import { attemptIn } from "./attempt.js";
import { fillsGapWithFiller } from "./filler.js";
import { echoesOurWords, nextRequest } from "./hidden-request.js";
import type { PendingRequest } from "./pending-request.js";
import { sentBody } from "./pending-request.js";
import type { Upstream } from "./upstream.js";

const needsAnother = ({ checked, remedy, isRecovered }: Attempt): boolean =>
  firstRefused(checked) !== undefined || (remedy !== undefined && !isRecovered);

/** Gets a turn that the client can use in place of a faulty one: from that one's own text, or by asking again. */
export class Retries {
  /** The calls that were refused on the way. */
  readonly refusedCalls: CheckedCall[] = [];
  /** What was spent on a failed reply. A retry for a refused call is counted with that call. */
  readonly cost = { retries: 0, retryTokens: 0 };
  outputTokens = 0;
  promptTokens = 0;

  constructor(
    private readonly request: PendingRequest,
    private readonly upstream: Upstream,
    private readonly first: Attempt,
  ) {}

  /** Undefined if the client is to get the first reply. Asking ends when `deadline` aborts. */
  async run(deadline: () => AbortSignal): Promise<TurnEdit | undefined> {
    const { request, first } = this;
    if (!needsAnother(first)) return first.isRecovered && this.#obeysChoice(first) ? this.#editFor(first) : undefined;
    if (!this.#mayFollow(first) || first.signs.turn.isSigned) return undefined;

    const [signal, original] = [deadline(), sentBody(request)];
    const took = performance.now() - request.sentAt;
    let [hidden, last] = [{ body: original, path: request.path, isStreamed: request.isStreamed }, first];
    while (needsAnother(last) && this.#mayFollow(last)) {
      request.retriesLeft--;
      hidden = nextRequest(hidden, last, request);
      const text = writeJson(hidden.body);
      const patience = last.remedy?.patience?.(last.signs, took);
      const ends = patience === undefined ? signal : AbortSignal.any([signal, abortsAfter(patience)]);
      const arrival = await this.upstream.ask({ ...hidden, text }, ends);
      const { promptTokens = arrival?.reply ? Math.round(text.length / CHARACTERS_PER_TOKEN) : 0, outputTokens = 0 } =
        arrival?.reply ?? {};
      this.#count(last, promptTokens, outputTokens);
      if (!arrival) return undefined;
      last = attemptIn(arrival, request);
    }
    const isUsable = !needsAnother(last) && this.#obeysChoice(last) && this.#canStandIn(last, original);
    return isUsable ? this.#editFor(last) : undefined;
  }

  /** A server that does not enforce `tool_choice` must not get a call past it with our help. */
  #obeysChoice({ checked }: Attempt): boolean {
    const { chosenTools } = this.request.turns.asked;
    return !chosenTools || checked.calls.every(({ exchange }) => chosenTools.includes(exchange.tool));
  }

  #mayFollow({ checked, remedy, signs }: Attempt): boolean {
    const { retriesLeft, turns } = this.request;
    if (retriesLeft <= 0 || turns.isKeptByServer(this.first.signs.turn) || signs.turn.hasForeignItems) return false;
    // A request that is sent again lacks this turn, so whatever the provider did in it would happen twice.
    return remedy ? signs.maySendTwice && !signs.holdsMore : checked.turn.stop === "finished";
  }

  #count({ checked }: Attempt, promptTokens: number, outputTokens: number): void {
    this.promptTokens = promptTokens;
    this.outputTokens += outputTokens;
    this.refusedCalls.push(...checked.calls.filter(({ refusal }) => refusal));
    for (const { exchange } of this.refusedCalls) exchange.receipt.noteTold("asked-again");
    const refused = firstRefused(checked);
    if (refused) return void refused.exchange.receipt.countRetry(promptTokens + outputTokens);
    this.cost.retries++;
    this.cost.retryTokens += promptTokens + outputTokens;
  }

  #canStandIn({ checked: { turn, calls }, signs, shownText }: Attempt, body: JsonObject): boolean {
    const { remedy, signs: before } = this.first;
    if (turn.stop !== "finished" || turn.hasForeignItems) return false;
    const told = [remedy?.message(before), ...this.refusedCalls.map(({ refusal }) => refusal?.text)];
    if (calls.length === 0 && echoesOurWords(shownText, told)) return false;
    if (calls.some((call) => fillsGapWithFiller(call, this.refusedCalls))) return false;
    if (!remedy) return calls.length > 0 || signs.hasShownText;
    // Reasoning that a provider signs has to go back whole, and the client already has half of another.
    if (turn.isSigned && before.turn.stop !== "finished" && saidIn(before.turn.slots).reasoning !== "") return false;
    if (calls.length === 0) return signs.hasShownText && !before.hasShownText;
    const mayHaveFinished = remedy.cause !== "unparsed" && remedy.message(before) !== undefined && !before.requiresCall;
    return !(mayHaveFinished && this.#repeatsLastStep(calls, body));
  }

  /** A model that has finished, and is asked once more, may only make its last call again. */
  #repeatsLastStep(calls: readonly CheckedCall[], body: JsonObject): boolean {
    const step = this.request.dialect.readRequest(body, "")?.history.findLast((entry) => entry.role === "assistant");
    const hasWorked = (call: Call): boolean => endingOf(call, WORDINGS)?.state !== "failed";
    const done = new Set(step?.calls.filter(hasWorked).map(contentKey));
    return calls.some((call) => done.has(contentKey(mendedCall(call))));
  }

  #editFor({ checked: { turn, calls, leak }, isRecovered, shownText }: Attempt): TurnEdit {
    const { first, request } = this;
    if (calls.length > 0) this.refusedCalls[0]?.exchange.receipt.countRetryWorked();
    const released = calls.map((call) => {
      const mended = { ...mendedCall(call) };
      request.turns.release(call, mended, lessonFor(call.exchange, this.refusedCalls));
      return mended;
    });
    if (!first.remedy) return { ...editOf(first.checked, released, calls.length === 0 ? shownText : ""), retry: turn };

    // The client keeps what it has of the first reply. Where that is no text, it gets the second one's.
    const said =
      first.signs.hasShownText || isRecovered
        ? ""
        : shownText.slice(0, leak?.channel === "text" ? leak.start : undefined);
    return { calls: released, cut: { channel: "text", start: first.shownText.length }, addedText: said, retry: turn };
  }
}
