import type { ModelRequest } from "../dialects/types.js";
import type { TextCalls } from "../leaks/options.js";
import type { HistoryEdit } from "./history-walk.js";
import { answerTo, HistoryWalk } from "./history-walk.js";
import type { ClientTraits } from "./judge-call.js";
import { Pacer } from "./pacer.js";
import type { Origin, Pipeline } from "./pipeline.js";
import { Receipts } from "./receipts.js";
import { digest } from "./small-memory.js";
import type { Asked } from "./turn-review.js";
import { TurnReview } from "./turn-review.js";

export interface ReviewedRequest {
  /** For the caller to make, where the request may be changed. */
  edits: HistoryEdit[];
  turns: TurnReview;
}

/** What only the adapter knows of a request. */
export interface RequestSource extends Partial<Pick<Asked, "fieldsOfNewCall">>, Pick<Asked, "reread"> {
  /** The client's own name for the conversation. */
  session?: string | undefined;
}

/** Where every request to a model starts: at the gateway, in `repairFetch` and in the AI SDK. */
export class RequestReview {
  readonly #receipts = new Receipts();

  constructor(
    private readonly pipeline: Pipeline,
    private readonly client: ClientTraits,
    private readonly textCalls: TextCalls,
  ) {}

  async begin(
    request: ModelRequest,
    origin: Origin,
    { fieldsOfNewCall = {}, reread, session }: RequestSource,
    pacer = new Pacer(),
  ): Promise<ReviewedRequest> {
    const { pipeline, client, textCalls } = this;
    const { hasHiddenTools, isKeptByServer, refersToServer, needsCallIds, mayCall, maxOutputTokens, chosenTools } =
      request;
    const offer = { toolbox: pipeline.tools.toolboxFor(request.tools), hasHiddenTools, client };
    const walk = new HistoryWalk(pipeline, this.#receipts, offer, {
      parties: digest([origin.model, origin.server, origin.client, session]),
      continues: request.continues,
    });
    await walk.through(request.history, pacer);
    const { conversation, place, edits } = walk;
    for (const result of isKeptByServer ? request.looseResults : [])
      this.#receipts.findKept(result.id, place)?.receipt.settle(answerTo({ name: "", arguments: {}, result }).failure);

    const leakPolicy =
      textCalls === "off" || !mayCall || refersToServer || offer.toolbox.isEmpty ? undefined : textCalls;
    const asked = {
      offer,
      origin,
      conversation,
      place,
      leakPolicy,
      maxOutputTokens,
      chosenTools,
      fieldsOfNewCall,
      isKeptByServer,
      refersToServer,
      needsCallIds,
      reread,
    };
    return { edits: pipeline.isObserving ? [] : edits, turns: new TurnReview(pipeline, this.#receipts, asked) };
  }
}
