import { WORDINGS } from "../agents/index.js";
import { endingOf } from "../history/ending.js";
import type { Call, HistoryEntry, PastCall, PastResult, WireCall } from "../history/types.js";
import type { MendResult } from "../mender/types.js";
import { isUnparsable, quotedArguments } from "./argument-text.js";
import type { Conversation } from "./conversation.js";
import type { Answer } from "./exchange.js";
import type { Offer } from "./judge-call.js";
import { judgeCall } from "./judge-call.js";
import type { Pacer } from "./pacer.js";
import type { Pipeline, Refusal } from "./pipeline.js";
import type { Place, Receipts } from "./receipts.js";

/** Failures this far back may yet be put right by the newest call. */
const RECENT_CALLS = 8;
const PLACE_LENGTH = 2000;

/** What was made of a call, where a client can carry that along in its history. */
export interface Mark {
  /** Finds the call's receipt. */
  key: string;
  note?: string;
  warning?: string;
  refusal?: Refusal;
  /** The argument text as the model sent it, when it is small. */
  sent?: string;
}

export interface MarkedCall extends PastCall {
  mark?: Mark | undefined;
}

/** A change to the request that the history was read from. */
export type HistoryEdit = { result: PastResult; addedText: string } | { call: WireCall; arguments: string };

/** How a call that has a result was answered. */
export function answerTo(call: Call): Answer {
  const { text, isError } = call.result ?? {};
  const hasFailed = endingOf(call, WORDINGS)?.state === "failed";
  return { failure: hasFailed ? text : undefined, unmarkedResult: isError === undefined ? text : undefined };
}

/**
 * Goes through a request's history from its start. It learns how the newest calls were answered, and lists our edits.
 * Each edit depends only on what comes before it, so every later request has it too and a prompt cache keeps working.
 */
export class HistoryWalk {
  readonly conversation: Conversation;
  readonly edits: HistoryEdit[] = [];
  /** Of the next reply. */
  place: Place;

  constructor(
    private readonly pipeline: Pipeline,
    private readonly receipts: Receipts,
    private readonly offer: Offer,
    private readonly thread: Pick<Place, "parties" | "continues">,
  ) {
    this.conversation = pipeline.newConversation();
    this.place = { ...thread, userMessage: "", stepsSince: 0 };
  }

  /** Thousands of faulty calls take some tenths of a second, so it goes at the pacer's pace. */
  async through(history: readonly HistoryEntry[], pacer: Pacer): Promise<void> {
    const steps = history.filter((entry) => entry.role === "assistant");
    let callsLeft = steps.reduce((count, { calls }) => count + calls.length, 0);
    for (const entry of history) {
      if (entry.role === "user") {
        this.conversation.userSpoke();
        this.place = { ...this.thread, userMessage: entry.text.slice(-PLACE_LENGTH), stepsSince: 0 };
        continue;
      }
      const madeAt = this.conversation.answers;
      for (const call of entry.calls) {
        if (pacer.isDue) await pacer.pause();
        this.#visit(call, madeAt, entry === steps.at(-1) ? "newest" : --callsLeft < RECENT_CALLS ? "recent" : "old");
      }
      this.place.stepsSince++;
    }
  }

  #visit(call: MarkedCall, madeAt: number, age: "newest" | "recent" | "old"): void {
    const { conversation } = this;
    const { name, id, result, mark } = call;
    // A call that has our mark, or is marked as a success, needs no second look.
    const judged = mark || result?.isError === false ? undefined : judgeCall(call, this.offer, { mode: "repair" });
    const verdict = judged?.verdict;
    if (verdict && verdict.result.outcome !== "valid" && isUnparsable(call)) this.#makeParsable(call, verdict.result);
    if (!result) return;

    const known = age === "old" ? [] : this.receipts.find(mark ? { ...call, id: mark.key } : call, this.place);
    const fresh = age === "newest" ? known.find(({ receipt }) => !receipt.isSettled) : undefined;
    const receipt = (fresh ?? (known.length === 1 ? known[0] : undefined))?.receipt;
    const sent = mark?.sent ?? call.arguments;
    const exchange = { tool: name, id, sent, arguments: mark?.refusal ? sent : call.arguments, receipt, madeAt };
    // An application may have replaced a refused call and run it.
    if (mark?.refusal && result.text === mark.refusal.text)
      return void conversation.refused(exchange, undefined, mark.refusal.cause, mark.refusal.places);

    const problems =
      verdict?.action === "refuse" && verdict.result.outcome === "rejected" ? verdict.result.problems : undefined;
    if (problems) this.#append(result, conversation.reminderAfterFault(name, judged?.tool));
    else conversation.accepted(name);
    if (mark?.note) this.#append(result, conversation.note(name, mark.note));
    if (mark?.warning) this.#append(result, conversation.warning(name, mark.warning));
    const { failure, unmarkedResult } = answerTo(call);
    const answer = { failure, unmarkedResult, problems, isKnown: !fresh };
    this.#append(result, this.pipeline.settle(conversation, exchange, answer));
    if (failure === undefined) fresh?.onSuccess?.();
  }

  #makeParsable(call: PastCall, mended: MendResult): void {
    const isRepaired = mended.outcome === "repaired";
    this.edits.push({ call, arguments: isRepaired ? JSON.stringify(mended.arguments) : "{}" });
    if (!isRepaired && call.result) this.#append(call.result, quotedArguments(call));
  }

  #append(result: PastResult, addedText: string | undefined): void {
    if (addedText !== undefined) this.edits.push({ result, addedText });
  }
}
