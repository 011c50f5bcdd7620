import { randomUUID } from "node:crypto";
import { asCount } from "../../dialects/fields.js";
import { cutSlots, SlotCounter } from "../../dialects/slots.js";
import type { Channel, EventFacts, Slot, Stop } from "../../dialects/types.js";
import type { WireCall } from "../../history/types.js";
import type { JsonObject } from "../../json/values.js";
import { asObject, isObject } from "../../json/values.js";
import { MAX_PAYLOAD } from "../../mender/snapshot.js";
import { toleranceNote } from "../../mender/tolerance.js";
import type { CheckedCall } from "../../pipeline/checked-turn.js";
import { editOf, withheldCalls } from "../../pipeline/checked-turn.js";
import type { Mark } from "../../pipeline/history-walk.js";
import type { Mode } from "../../pipeline/options.js";
import type { TurnReview } from "../../pipeline/turn-review.js";
import { callIn } from "./prompt.js";
import type { CallOptions } from "./types.js";
import { MARK_KEY } from "./types.js";

const CHANNELS: Record<string, Channel> = {
  text: "text",
  "text-delta": "text",
  reasoning: "reasoning",
  "reasoning-delta": "reasoning",
};
const STOPS: Record<string, Stop> = { length: "cut-off", "content-filter": "stopped", error: "stopped" };

/** What is added to a reply that had leaked its calls as text. */
export interface Recovery {
  addedText: string;
  calls: JsonObject[];
  finishReason: unknown;
}

/** Reads the parts of one reply as a turn, and writes the review's verdicts into them. */
export class ReplyParts {
  readonly #counter = new SlotCounter();
  readonly #slots: Slot[] = [];
  readonly #waitingCalls: WireCall[] = [];
  #hasOtherCalls = false;
  #isSigned = false;

  constructor(
    readonly review: TurnReview,
    private readonly tools: CallOptions["tools"],
    private readonly mode: Mode | undefined,
  ) {}

  get isObserving(): boolean {
    return this.mode === "observe";
  }

  /** `part` must be a copy, since it may be changed. With `mayPass`, a call that is surely whole does not wait. */
  read(part: JsonObject, mayPass = false): EventFacts {
    const channel = CHANNELS[String(part.type)];
    const slots = channel ? this.#counter.next(part, "delta" in part ? "delta" : "text", channel) : [];
    for (const slot of slots) this.#slots.push(slot);
    // Providers keep a signature in the metadata of a reasoning part, each under a name of its own.
    this.#isSigned ||=
      String(part.type).startsWith("reasoning") &&
      /signature|encrypted|redacted/i.test(JSON.stringify(part.providerMetadata ?? {}));
    if (part.type === "tool-input-start" && !part.providerExecuted && !this.isObserving)
      part.toolName = this.review.asked.offer.toolbox.find(String(part.toolName))?.tool.toolName ?? part.toolName;
    const hasCall = part.type === "tool-call" && !part.providerExecuted && this.#takeCall(callIn(part), mayPass);
    return { slots, hasCall, role: part.type === "text-start" ? "opening" : undefined };
  }

  /** Returns whether the call has to wait for the reply's end. */
  #takeCall(call: WireCall, mayPass: boolean): boolean {
    const isProviders = this.tools?.some(({ type, name }) => type !== "function" && name === call.name);
    const goesOn = isProviders || (mayPass && this.#waitingCalls.length === 0 && this.#isSurelyWhole(call));
    if (!goesOn) {
      this.#waitingCalls.push(call);
      return true;
    }
    this.#hasOtherCalls = true;
    if (!isProviders) this.#judge([call], "finished");
    return false;
  }

  /** Some providers give `{}` for a cut-off call. */
  #isSurelyWhole({ name, arguments: args }: WireCall): boolean {
    const { toolbox } = this.review.asked.offer;
    const result = toolbox.mend(toolbox.find(name), name, args);
    return result.outcome === "valid" && Object.keys(result.arguments).length > 0;
  }

  /** Mends the calls that have waited. A stream that ends with no `finish` has been cut off. */
  end(finish: { finishReason?: unknown; usage?: unknown } | undefined): Recovery | undefined {
    const { finishReason, usage } = finish ?? { finishReason: "length" };
    const stop = STOPS[String(asObject(finishReason).unified ?? finishReason)] ?? "finished";
    const { outputTokens } = asObject(usage);
    const recovered = this.#judge(this.#waitingCalls, stop, asCount(asObject(outputTokens).total ?? outputTokens));
    const asCalls = isObject(finishReason) ? { ...finishReason, unified: "tool-calls" } : "tool-calls";
    return recovered && { ...recovered, finishReason: asCalls };
  }

  #judge(calls: WireCall[], stop: Stop, outputTokens?: number): Omit<Recovery, "finishReason"> | undefined {
    const turn = {
      calls,
      slots: this.#slots,
      stop,
      isSigned: this.#isSigned,
      hasForeignItems: this.#hasOtherCalls,
      items: [],
    };
    const [checked] = this.review.check({ turns: [turn], outputTokens });
    if (!checked?.leak) {
      const withheld = checked && withheldCalls(checked, this.mode);
      for (const call of checked?.calls ?? [])
        Object.assign(call.wire.wire, this.#changesTo(call, withheld?.get(call)));
      return undefined;
    }
    if (this.isObserving) return undefined;
    const { cut, addedText } = editOf(checked, [], "");
    if (cut) cutSlots(this.#slots, cut);
    // If any leaked call is refused, the others are left out, so that none runs.
    const refused = checked.calls.filter(({ refusal }) => refusal);
    const parts = (refused.length > 0 ? refused : checked.calls).map((call) => {
      const { id, name, arguments: input } = call.wire;
      return { type: "tool-call", toolCallId: id, toolName: name, input, ...this.#changesTo(call) };
    });
    return { addedText, calls: parts };
  }

  /** The fields of a call's part that the verdict changes. */
  #changesTo(checked: CheckedCall, refusal = checked.refusal): JsonObject {
    const { wire, exchange, verdict } = checked;
    const { action, result } = verdict;
    if (action === "send" && !refusal) {
      this.review.release(checked, wire);
      return {};
    }
    const key = randomUUID();
    this.review.release(checked, { ...wire, id: key });
    const sent = wire.arguments;
    const text = typeof sent === "string" && sent.length <= MAX_PAYLOAD ? { sent } : {};
    const marked = (input: unknown, mark: Omit<Mark, "key">): JsonObject => ({
      toolName: exchange.tool || "unknown",
      input,
      providerMetadata: { ...asObject(wire.wire.providerMetadata), [MARK_KEY]: { key, ...text, ...mark } },
    });
    // The refusal is not JSON, so the SDK cannot run the tool with it, even one whose schema validates nothing.
    if (refusal) return marked(refusal.text, { refusal });
    if (result.outcome === "repaired") return marked(JSON.stringify(result.arguments), { note: result.note });
    return marked(sent, result.outcome === "rejected" ? { warning: toleranceNote(result.problems) } : {});
  }
}
