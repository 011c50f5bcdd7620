import type { JsonObject } from "../../json/values.js";
import { asArray, asObject, asString, isObject, objectsIn } from "../../json/values.js";
import type { StandIn } from "../failure-form.js";
import { asCount } from "../fields.js";
import type { StreamEvent } from "../framing.js";
import type { ItemEvents } from "../items.js";
import { editedItems, itemEvents, releasedItemCount } from "../items.js";
import { SlotCounter } from "../slots.js";
import type { Channel, EventFacts, ModelReply, OutgoingEvent, ReplyEdit, ReplyStream, Slot } from "../types.js";
import { responsesCall, responsesItems } from "./calls.js";
import { completedResponse } from "./failures.js";
import { channelOfPart, responsesReply, withOutput } from "./reply.js";
import { type StreamedItem, StreamedItems } from "./streamed-items.js";

const ENDINGS = new Set(["response.completed", "response.incomplete", "response.failed", "error"]);
const TEXT_EVENT = /^response\.(output_text|reasoning_text)\.(delta|done)$/;

const EVENTS: Omit<ItemEvents, "positionOf" | "isOpening"> = {
  indexKey: "output_index",
  isClosing: ({ type }) => ENDINGS.has(String(type)),
  eventsFor(item, output_index) {
    const inItem = { item_id: item.id, output_index };
    const [blank, middle] = contentEvents(item);
    return [
      { type: "response.output_item.added", output_index, item: { ...item, ...blank } },
      ...middle.map(([type, fields]) => ({ type: `response.${type}`, ...inItem, ...fields })),
      { type: "response.output_item.done", output_index, item },
    ];
  },
};

/** An item's fields before its content has come, and the events that bring that content. */
function contentEvents(item: JsonObject): [blank: JsonObject, events: [type: string, fields: JsonObject][]] {
  const { type, name, arguments: args, input } = item;
  if (type === "function_call")
    return [
      { arguments: "", status: "in_progress" },
      [
        ["function_call_arguments.delta", { delta: args }],
        ["function_call_arguments.done", { name, arguments: args }],
      ],
    ];
  if (type === "custom_tool_call")
    return [
      { input: "" },
      [
        ["custom_tool_call_input.delta", { delta: input }],
        ["custom_tool_call_input.done", { input }],
      ],
    ];
  if (type !== "message") return [{}, []];
  const events = objectsIn(item.content).flatMap((part, content_index): [string, JsonObject][] => [
    ["content_part.added", { content_index, part: { ...part, text: "" } }],
    ["output_text.delta", { content_index, delta: part.text, logprobs: [] }],
    ["output_text.done", { content_index, text: part.text, logprobs: [] }],
    ["content_part.done", { content_index, part }],
  ]);
  return [{ content: [], status: "in_progress" }, events];
}

export class ResponsesStream implements ReplyStream {
  readonly #items = new StreamedItems();
  readonly #positions = new WeakMap<JsonObject, number>();
  readonly #counter = new SlotCounter();
  /** Where each part's text starts in its channel. The dialect repeats that text in three more events. */
  readonly #partStarts = new Map<string, number>();
  /** The first event of each item. Some servers send only the closing one. */
  readonly #openings = new WeakSet<JsonObject>();
  #response: JsonObject | undefined;
  /** As the first event gives it. The last need not say again whether it is stored. */
  #created: JsonObject | undefined;
  #nextNumber = 0;

  read({ json: event }: StreamEvent): EventFacts {
    if (!event) return {};
    const { type } = event;
    if (type === "response.created") this.#created = asObject(event.response);
    this.#nextNumber = (asCount(event.sequence_number) ?? this.#nextNumber) + 1;
    if (ENDINGS.has(String(type))) {
      this.#response = {
        status: type === "response.completed" ? "completed" : type === "response.incomplete" ? "incomplete" : "failed",
        ...asObject(event.response),
      };
      return { role: "end", hasCall: objectsIn(this.#response.output).some(responsesCall) };
    }
    if (isObject(event.item)) return this.#readItem(event, event.item);
    const streamed = this.#items.find(event);
    if (!streamed) return {};
    const { item, position: index } = streamed;
    this.#positions.set(event, index);
    if (responsesCall(item)) {
      const key = item.type === "function_call" ? "arguments" : "input";
      item[key] = event[key] ?? (asString(item[key]) ?? "") + (asString(event.delta) ?? "");
      return { hasCall: true };
    }
    const [, partType, phase] = TEXT_EVENT.exec(String(type)) ?? [];
    if (phase === "delta") return { slots: this.#readDelta(event, streamed, partType as string) };
    const part = asObject(event.part);
    if (type === "response.content_part.added") return { role: part.type === "output_text" ? "opening" : undefined };
    return {
      slots: this.#copyOf(
        phase ? event : part,
        channelOfPart(phase ? { type: partType } : part),
        index,
        event.content_index,
      ),
    };
  }

  #readItem(event: JsonObject, item: JsonObject): EventFacts {
    const isDone = event.type === "response.output_item.done";
    const { streamed, isNew } = this.#items.take(item, event.output_index, isDone);
    const index = streamed.position;
    this.#positions.set(event, index);
    if (isNew) this.#openings.add(event);
    if (responsesCall(item)) return { hasCall: true };
    if (!isDone) return { role: item.type === "message" ? "opening" : undefined };
    return {
      slots: objectsIn(item.content).flatMap((part, position) =>
        this.#copyOf(part, channelOfPart(part), index, position),
      ),
    };
  }

  #readDelta(event: JsonObject, { item, position: index }: StreamedItem, type: string): Slot[] {
    const position = Math.min(asCount(event.content_index) ?? 0, asArray(item.content).length);
    const content = asArray(item.content);
    item.content = content;
    content[position] = {
      type,
      text: (asString(asObject(content[position]).text) ?? "") + (asString(event.delta) ?? ""),
    };
    const slots = this.#counter.next(event, "delta", channelOfPart({ type }) as Channel);
    const key = `${index} ${position}`;
    if (slots[0] && !this.#partStarts.has(key)) this.#partStarts.set(key, slots[0].start);
    return slots;
  }

  #copyOf(holder: JsonObject, channel: Channel | undefined, index: number, position: unknown): Slot[] {
    if (!channel || !asString(holder.text)) return [];
    const key = `${index} ${position ?? 0}`;
    const start = this.#partStarts.get(key);
    if (start !== undefined) return [{ holder, key: "text", channel, start, isCopy: true }];
    this.#partStarts.set(key, this.#counter.length[channel]);
    return this.#counter.next(holder, "text", channel);
  }

  reply(): ModelReply {
    const reply = responsesReply(this.#items.completedBy(objectsIn(this.#response?.output)), this.#response);
    for (const turn of reply.turns) turn.isUnstored ||= this.#created?.store === false;
    return reply;
  }

  endAnew(standIn: StandIn): JsonObject[] {
    const response = completedResponse([], standIn, this.#created);
    const open = this.#items.all.filter(({ isDone }) => !isDone);
    const events = [
      ...(this.#created ? [] : [{ type: "response.created", response: { ...response, status: "in_progress" } }]),
      ...open.map(({ item, index }) => ({ type: "response.output_item.done", output_index: index, item })),
      { type: "response.completed", response },
    ];
    return events.map((event, offset) => ({ ...event, sequence_number: this.#nextNumber + offset }));
  }

  keepAlive(): JsonObject {
    return { type: "keepalive" };
  }

  rewrite(held: readonly StreamEvent[], { turns: [turn] }: ModelReply, edit: ReplyEdit): OutgoingEvent[] {
    const [turnEdit] = edit.turns;
    const ending = held.findLast(({ json }) => json && EVENTS.isClosing(json));
    if (!turn || !ending?.json) return [...held];
    const response = asObject(ending.json.response);
    if (!turnEdit)
      return held.map((event) =>
        event === ending ? { fresh: { ...event.json, response: withOutput(response, response.output, edit) } } : event,
      );

    const format: ItemEvents = {
      ...EVENTS,
      positionOf: (event) => this.#positions.get(event),
      isOpening: (event) => this.#openings.has(event),
    };
    const released = releasedItemCount(held, this.#items.all.length, format);
    const edited = editedItems(turn, turnEdit, responsesItems, released);
    const events = [
      ...itemEvents(held, { sent: turn.items, edited, released }, format),
      { fresh: { ...ending.json, response: withOutput(response, edited, edit) } },
      ...held.filter(({ isLastMark }) => isLastMark),
    ];
    return renumbered(
      events,
      held.map(({ json }) => json?.sequence_number).find((number) => typeof number === "number"),
    );
  }
}

function renumbered(events: OutgoingEvent[], first: number | undefined): OutgoingEvent[] {
  if (first === undefined) return events;
  let next = first;
  return events.map((event) => {
    const json = "fresh" in event ? event.fresh : event.json;
    if (!json) return event;
    const sequence_number = next++;
    return json.sequence_number === sequence_number ? event : { fresh: { ...json, sequence_number } };
  });
}
