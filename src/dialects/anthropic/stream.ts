import type { JsonObject } from "../../json/values.js";
import { asObject, asString, setOwn } from "../../json/values.js";
import { argumentText, asCount, withMoreTokens } from "../fields.js";
import type { StreamEvent } from "../framing.js";
import type { ItemEvents, ItemWriter } from "../items.js";
import { editedItems, itemEvents, releasedItemCount } from "../items.js";
import { SlotCounter } from "../slots.js";
import type { EventFacts, ModelReply, OutgoingEvent, ReplyEdit, ReplyStream } from "../types.js";
import { anthropicBlocks } from "./calls.js";
import { anthropicReply, anthropicSlots, anthropicStopReason } from "./reply.js";

const EVENTS: ItemEvents = {
  indexKey: "index",
  positionOf: ({ index }) => index,
  isOpening: ({ type }) => type === "content_block_start",
  isClosing: ({ type }) => type === "message_delta" || type === "message_stop",
  eventsFor(block, index) {
    const [blank, delta] =
      block.type === "text"
        ? [{ text: "" }, { type: "text_delta", text: block.text }]
        : [{ input: {} }, { type: "input_json_delta", partial_json: block.input }];
    return [
      { type: "content_block_start", index, content_block: { ...block, ...blank } },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ];
  },
};

/** In a stream the input stays text, which keeps the digits of long numbers. */
const streamedBlocks: ItemWriter = {
  ...anthropicBlocks,
  call: (call) => ({ ...anthropicBlocks.call(call), input: argumentText(call) }),
};

export class AnthropicStream implements ReplyStream {
  readonly #blocks: JsonObject[] = [];
  readonly #counter = new SlotCounter();
  readonly #usage: JsonObject = {};
  #stopReason: unknown;

  read({ json: event }: StreamEvent): EventFacts {
    switch (event?.type) {
      case "message_start":
        this.#takeUsage(asObject(event.message).usage);
        return {};
      case "content_block_start":
        return this.#open(asObject(event.content_block), event.index);
      case "content_block_delta":
        return this.#extend(this.#blocks[Number(event.index)] ?? {}, asObject(event.delta));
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
