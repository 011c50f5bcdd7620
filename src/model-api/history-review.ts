import { WORDINGS } from "../agents/index.js";
import type { Dialect, ModelRequest } from "../dialects/types.js";
import { endingOf } from "../history/ending.js";
import type { Call, PastCall, PastResult } from "../history/types.js";
import type { MendResult } from "../mender/types.js";
import { Conversation } from "../pipeline/conversation.js";
import type { Answer } from "../pipeline/exchange.js";
import type { Pipeline } from "../pipeline/pipeline.js";
import { isUnparsable, quotedArguments } from "./argument-text.js";
import { judgeWireCall } from "./judge-call.js";
import type { OfferedTools } from "./offered-tools.js";
import type { ReleasedCalls } from "./released-calls.js";

/** Failures this far back may yet be put right by the newest call. */
const RECENT_CALLS = 8;
/** Models whose thinking is signed together with all that came before it. */
const BINDS_THINKING = /claude|anthropic|\b(?:opus|sonnet|haiku|fable)\b/i;

/** Why a request has to go on as it is, if it has to. */
export function reasonNotToEdit({ model = "", hasSignedThinking, isKeptByServer }: ModelRequest): string | undefined {
  if (isKeptByServer) return "the server keeps the conversation (Responses without `store: false`)";
  return hasSignedThinking || BINDS_THINKING.test(model) ? "an edit could void the model's signed thinking" : undefined;
}

function answerIn(result: PastResult, call: Call = { name: "", arguments: undefined, result }): Answer {
  const { text, isError } = result;
  const hasFailed = endingOf(call, WORDINGS)?.state === "failed";
  return { failure: hasFailed ? text : undefined, unmarkedResult: isError === undefined ? text : undefined };
}

/**
 * Goes through a request's history from its start. It learns how the newest calls were answered, and makes our edits.
 * Each edit depends only on what comes before it, so every later request has it too and a prompt cache keeps working.
 */
export class HistoryReview {
  readonly conversation: Conversation;
  isEdited = false;
  readonly #mayEdit: boolean;

  constructor(
    private readonly pipeline: Pipeline,
    private readonly released: ReleasedCalls,
    private readonly dialect: Dialect,
    private readonly offered: OfferedTools,
    request: ModelRequest,
  ) {
    this.conversation = new Conversation(pipeline.options);
    this.#mayEdit = !pipeline.isObserving && reasonNotToEdit(request) === undefined;
    const newestStep = request.history.findLast(({ role }) => role === "assistant");
    let callsLeft = request.history.reduce(
      (count, entry) => count + (entry.role === "assistant" ? entry.calls.length : 0),
      0,
    );
    for (const entry of request.history) {
      if (entry.role === "user") {
        this.conversation.userSpoke();
        continue;
      }
      const madeAt = this.conversation.answers;
      for (const call of entry.calls)
        this.#review(call, madeAt, entry === newestStep ? "newest" : --callsLeft < RECENT_CALLS ? "recent" : "old");
    }
    for (const result of request.isKeptByServer ? request.looseResults : [])
      released.findById(result.id)?.receipt.settle(answerIn(result).failure);
  }

  #review(call: PastCall, madeAt: number, age: "newest" | "recent" | "old"): void {
    const { conversation, pipeline } = this;
    const { result } = call;
    // A call that is marked as a success needs no second look.
    const judged = result?.isError === false ? undefined : judgeWireCall(call, this.offered, { mode: "repair" });
    const answer = result && answerIn(result, call);
    if (this.#mayEdit && judged && judged.verdict.result.outcome !== "valid" && isUnparsable(call))
      this.#makeParsable(call, judged.verdict.result);
    if (!result || !answer) return;

    const known = age === "old" ? [] : this.released.find(call);
    const fresh = age === "newest" ? known.find(({ receipt }) => !receipt.isSettled) : undefined;
    const receipt = (fresh ?? (known.length === 1 ? known[0] : undefined))?.receipt;
    const exchange = { tool: call.name, id: call.id, sent: call.arguments, arguments: call.arguments, receipt, madeAt };
    const verdict = judged?.verdict;
    const problems =
      verdict?.action === "refuse" && verdict.result.outcome === "rejected" ? verdict.result.problems : undefined;
    if (!problems) conversation.accepted(call.name);
    const reminder = problems && conversation.reminderAfterFault(call.name, judged?.tool);
    const { failure, unmarkedResult } = answer;
    const loopMessage = pipeline.settle(conversation, exchange, { failure, unmarkedResult, problems, isKnown: !fresh });
    if (failure === undefined) fresh?.onSuccess?.();
    for (const text of [reminder, loopMessage]) this.#append(result, text);
  }

  #makeParsable(call: PastCall, mended: MendResult): void {
    const isRepaired = mended.outcome === "repaired";
    this.dialect.setArguments(call, isRepaired ? JSON.stringify(mended.arguments) : "{}");
    this.isEdited = true;
    if (!isRepaired && call.result) this.#append(call.result, quotedArguments(call));
  }

  #append(result: PastResult, text: string | undefined): void {
    if (text === undefined || !this.#mayEdit) return;
    result.append(text);
    this.isEdited = true;
  }
}
