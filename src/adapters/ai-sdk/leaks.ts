import { HoldingQueue } from "../../dialects/holding-queue.js";
import { cutSlots, SlotCounter, saidIn } from "../../dialects/slots.js";
import type { Channel, EventFacts, Slot } from "../../dialects/types.js";
import type { JsonObject } from "../../json/values.js";
import { asObject, isObject } from "../../json/values.js";
import type { ScanOptions } from "../../leaks/scanning/scanner.js";
import type { Reply } from "./reply.js";

const CHANNELS: Record<string, Channel> = {
  text: "text",
  "text-delta": "text",
  reasoning: "reasoning",
  "reasoning-delta": "reasoning",
};

/** Collects what a reply says, and turns the calls that it ends in into real ones. */
export class LeakRecovery {
  readonly #counter = new SlotCounter();
  readonly #slots: Slot[] = [];
  #isPossible = true;
  #isSigned = false;

  constructor(private readonly reply: Reply) {}

  /** `part` must be a copy, since its text may be cut. */
  read(part: JsonObject): EventFacts {
    const channel = CHANNELS[String(part.type)];
    const slots = channel ? this.#counter.next(part, "delta" in part ? "delta" : "text", channel) : [];
    for (const slot of slots) this.#slots.push(slot);
    if (part.type === "tool-call" && !part.providerExecuted) this.#isPossible = false;
    // Providers keep a signature in the metadata of a reasoning part, each under a name of its own.
    this.#isSigned ||=
      String(part.type).startsWith("reasoning") &&
      /signature|encrypted|redacted/i.test(JSON.stringify(part.providerMetadata ?? {}));
    return { slots, role: part.type === "text-start" ? "opening" : undefined };
  }

  get isPossible(): boolean {
    return this.#isPossible;
  }

  /** The calls to add, with their markup cut out of the parts that were read. Undefined when the reply stays as it is. */
  recover(finishReason: unknown): { calls: JsonObject[]; addedText: string } | undefined {
    if (!this.#isPossible || (asObject(finishReason).unified ?? finishReason) !== "stop") return undefined;
    const recovered = this.reply.recover(saidIn(this.#slots));
    if (!recovered) return undefined;
    const { leak, calls } = recovered;
    if (leak.channel === "text" || !this.#isSigned) cutSlots(this.#slots, leak);
    return { calls, addedText: leak.channel === "text" ? leak.reasoningEnd : "" };
  }
}

export function asToolCallsReason(finishReason: unknown): unknown {
  return isObject(finishReason) ? { ...finishReason, unified: "tool-calls" } : "tool-calls";
}

/** A whole reply's content with the calls that it has leaked, or undefined if it has leaked none. */
export function withRecoveredCalls(
  reply: Reply,
  content: readonly JsonObject[],
  finishReason: unknown,
): JsonObject[] | undefined {
  const recovery = new LeakRecovery(reply);
  const parts = content.map((part) => ({ ...part }));
  for (const part of parts) recovery.read(part);
  const recovered = recovery.recover(finishReason);
  if (!recovered) return undefined;
  const text = recovered.addedText ? [{ type: "text", text: recovered.addedText }] : [];
  return [...parts.filter((part) => part.type !== "text" || part.text !== ""), ...text, ...recovered.calls];
}

/** Holds text from a possible marker on. It comes after the stream that repairs, which would mend its calls again. */
export function recoveringStream(reply: Reply, scan: ScanOptions): TransformStream<JsonObject, JsonObject> {
  const recovery = new LeakRecovery(reply);
  const queue = new HoldingQueue<JsonObject>(reply.pipeline.isObserving ? undefined : scan);
  return new TransformStream({
    transform(sent, controller) {
      const part = { ...sent };
      const pass = (released: JsonObject): void => void (released.delta === "" || controller.enqueue(released));
      if (part.type !== "finish") {
        const facts = recovery.read(part);
        if (!recovery.isPossible) queue.stopWatching();
        return queue.add(part, facts, (released) => controller.enqueue({ ...released }));
      }
      const recovered = recovery.recover(part.finishReason);
      for (const held of queue.takeAll()) pass(held);
      if (!recovered) return controller.enqueue(part);
      const id = `${recovered.calls[0]?.toolCallId}-text`;
      if (recovered.addedText)
        for (const added of [
          { type: "text-start" },
          { type: "text-delta", delta: recovered.addedText },
          { type: "text-end" },
        ])
          pass({ ...added, id });
      for (const call of recovered.calls) pass(call);
      pass({ ...part, finishReason: asToolCallsReason(part.finishReason) });
    },
    flush(controller) {
      for (const held of queue.takeAll()) controller.enqueue(held);
    },
  });
}
