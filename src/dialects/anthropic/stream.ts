import type { JsonObject } from "../../json/values.js";
import { asObject, asString, setOwn } from "../../json/values.js";
import type { StandIn } from "../failure-form.js";
import { argumentText, asCount, withMoreTokens } from "../fields.js";
import type { StreamEvent } from "../framing.js";
import type { ItemEvents, ItemWriter } from "../items.js";
import { editedItems, itemEvents, releasedItemCount } from "../items.js";
import { SlotCounter } from "../slots.js";
import type { EventFacts, ModelReply, OutgoingEvent, ReplyEdit, ReplyStream } from "../types.js";
import { anthropicBlocks } from "./calls.js";
import { finishedMessage } from "./failures.js";
import { anthropicReply, anthropicSlots, anthropicStopReason } from "./reply.js";

const EVENTS: ItemEvents = {
  indexKey: "index",
  positionOf: ({ index }) => index,
  isOpening: ({ type }) => type === "content_block_start",
  isClosing: ({ type }) => type === "message_delta" || type === "message_stop",
  eventsFor(block, index) {
    const [blank, ...deltas] = contentDeltas(block);
    return [
      { type: "content_block_start", index, content_block: { ...block, ...blank } },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ];
  },
};

/** A block's fields before its content has come, and then the deltas that bring that content. */
function contentDeltas({ type, text, input, thinking, signature }: JsonObject): JsonObject[] {
  if (type === "text") return [{ text: "" }, { type: "text_delta", text }];
  if (type === "tool_use") return [{ input: {} }, { type: "input_json_delta", partial_json: input }];
  if (type !== "thinking") return [{}];
  return [
    { thinking: "", signature: "" },
    { type: "thinking_delta", thinking },
    { type: "signature_delta", signature },
  ];
}

/** In a stream the input stays text, which keeps the digits of long numbers. */
const streamedBlocks: ItemWriter = {
  ...anthropicBlocks,
  call: (call) => ({ ...anthropicBlocks.call(call), input: argumentText(call) }),
};

export class AnthropicStream implements ReplyStream {
  readonly #blocks: JsonObject[] = [];
  readonly #counter = new SlotCounter();
  readonly #usage: JsonObject = {};
  readonly #openBlocks = new Set<unknown>();
  #hasStarted = false;
  #stopReason: unknown;

  read({ json: event }: StreamEvent): EventFacts {
    switch (event?.type) {
      case "message_start":
        this.#hasStarted = true;
        this.#takeUsage(asObject(event.message).usage);
        return {};
      case "content_block_start":
        return this.#open(asObject(event.content_block), event.index);
      case "content_block_delta":
        return this.#extend(this.#blocks[Number(event.index)] ?? {}, asObject(event.delta));
      case "content_block_stop":
        this.#openBlocks.delete(event.index);
        return {};
      case "message_delta":
        this.#takeUsage(event.usage);
        this.#stopReason ??= asObject(event.delta).stop_reason;
        return { role: this.#stopReason ? "stop" : undefined };
      case "error":
        this.#stopReason = "error";
        return { role: "end" };
      default:
        return { role: event?.type === "message_stop" ? "end" : undefined };
    }
  }

  #takeUsage(usage: unknown): void {
    for (const [key, count] of Object.entries(asObject(usage))) if (asCount(count)) setOwn(this.#usage, key, count);
  }

  #open(block: JsonObject, index: unknown): EventFacts {
    if (index !== this.#blocks.length) throw new Error("the stream's blocks are not numbered in order");
    this.#blocks.push({ ...block });
    this.#openBlocks.add(index);
    return {
      role: block.type === "text" ? "opening" : undefined,
      hasCall: block.type === "tool_use",
      slots: anthropicSlots(block, this.#counter),
    };
  }

  #extend(block: JsonObject, delta: JsonObject): EventFacts {
    for (const key of ["text", "thinking", "signature"])
      if (typeof delta[key] === "string") block[key] = (asString(block[key]) ?? "") + delta[key];
    // Until some text has come, the input is the object that the block began with.
    if (delta.partial_json) block.input = (asString(block.input) ?? "") + delta.partial_json;
    return { slots: anthropicSlots(delta, this.#counter) };
  }

  reply(): ModelReply {
    return anthropicReply(this.#blocks, this.#stopReason, this.#usage);
  }

  keepAlive(): JsonObject {
    return { type: "ping" };
  }

  endAnew(standIn: StandIn): JsonObject[] {
    const message = finishedMessage("", standIn);
    this.#stopReason = undefined;
    return [
      ...(this.#hasStarted ? [] : [{ type: "message_start", message: { ...message, stop_reason: null } }]),
      ...Array.from(this.#openBlocks, (index) => ({ type: "content_block_stop", index })),
      { type: "message_delta", delta: { stop_reason: "end_turn", stop_sequence: null }, usage: { output_tokens: 0 } },
      { type: "message_stop" },
    ];
  }

  rewrite(
    held: readonly StreamEvent[],
    { turns: [turn] }: ModelReply,
    { turns: [edit], extraOutputTokens }: ReplyEdit,
  ): OutgoingEvent[] {
    const ending = (event: StreamEvent): OutgoingEvent => {
      const { json } = event;
      if (json?.type !== "message_delta") return event;
      const delta = asObject(json.delta);
      const usage = withMoreTokens(json.usage, ["output_tokens"], extraOutputTokens);
      return {
        fresh: {
          ...json,
          delta: { ...delta, stop_reason: delta.stop_reason && anthropicStopReason(delta.stop_reason, edit) },
          usage,
        },
      };
    };
    if (!turn || !edit) return held.map(ending);
    const released = releasedItemCount(held, this.#blocks.length, EVENTS);
    const edited = editedItems(turn, edit, streamedBlocks, released);
    return [
      ...itemEvents(held, { sent: turn.items, edited, released }, EVENTS),
      ...held.filter(({ json }) => json && EVENTS.isClosing(json)).map(ending),
    ];
  }
}
