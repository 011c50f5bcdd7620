import type { JsonObject } from "../../json/values.js";
import { asString } from "../../json/values.js";

/** An item of a stream, as far as it has come. */
export interface StreamedItem {
  item: JsonObject;
  /** Its place among the items, in the order in which they began. */
  position: number;
  /** The server's own number for it. */
  index: unknown;
  isDone: boolean;
}

const idsOf = ({ id, call_id }: JsonObject): string[] => [id, call_id].flatMap((one) => asString(one) || []);

/**
 * Finds the item that an event is about. Neither numbers nor ids will do alone: llama.cpp gives no numbers, Ollama gives
 * one to two items, and some proxies give every event a new id, or all items the same.
 */
export class StreamedItems {
  readonly all: StreamedItem[] = [];
  readonly #byIndex = new Map<unknown, StreamedItem[]>();
  readonly #byId = new Map<unknown, StreamedItem[]>();

  /** For an event that brings a piece of an item. */
  find({ output_index: index, item_id: id }: JsonObject): StreamedItem | undefined {
    const named = this.#byId.get(id)?.findLast((known) => this.#fitsIndex(known, index));
    return named ?? (typeof index === "number" ? this.#byIndex.get(index)?.at(-1) : undefined);
  }

  /** Takes an event's whole item. Throws where it might be taken for another, since a call could then be lost or run twice. */
  take(item: JsonObject, index: unknown, isDone: boolean): { streamed: StreamedItem; isNew: boolean } {
    const known = this.#known(item, index, isDone);
    if (known && !isDone && item.call_id) throw new Error("a call of the stream begins twice");
    const isNew = !known || !isDone;
    const streamed = isNew ? this.#add(item, index) : known;
    // Deltas are added to a copy, since the event may have to be written out again.
    Object.assign(streamed, { item: isDone ? item : structuredClone(item), isDone });
    return { streamed, isNew };
  }

  #fitsIndex(known: StreamedItem, index: unknown): boolean {
    return typeof index !== "number" || typeof known.index !== "number" || known.index === index;
  }

  #known(item: JsonObject, index: unknown, isDone: boolean): StreamedItem | undefined {
    const isAlike = (known: StreamedItem): boolean => known.item.type === item.type;
    const isSameCall = ({ item: { call_id } }: StreamedItem): boolean =>
      item.type === "tool_search_call" || !call_id || !item.call_id || call_id === item.call_id;
    const named = idsOf(item)
      .flatMap((id) => this.#byId.get(id) ?? [])
      .filter((known) => isAlike(known) && isSameCall(known));
    const found = named.findLast((known) => this.#fitsIndex(known, index));
    if (found || !isDone) return found;
    const placed = this.#byIndex.get(typeof index === "number" ? index : undefined) ?? [];
    const open = [...named, ...placed].filter((known) => isAlike(known) && !known.isDone);
    const closed = open.find(isSameCall);
    if (!closed && open.length > 0) throw new Error("a call of the stream ends under another id");
    return closed;
  }

  #add(item: JsonObject, index: unknown): StreamedItem {
    const streamed = { item, position: this.all.length, index, isDone: false };
    const list = (lists: Map<unknown, StreamedItem[]>, key: unknown): unknown =>
      lists.get(key)?.push(streamed) ?? lists.set(key, [streamed]);
    this.all.push(streamed);
    list(this.#byIndex, typeof index === "number" ? index : undefined);
    for (const id of idsOf(item)) list(this.#byId, id);
    return streamed;
  }

  /** The items, with those that the last event alone lists. That event may order them otherwise, or list none. */
  completedBy(listed: JsonObject[]): JsonObject[] {
    const items = this.all.map(({ item }) => item);
    const unmatched = new Map<unknown, StreamedItem[]>();
    for (const streamed of this.all.toReversed())
      if (!unmatched.get(streamed.item.type)?.push(streamed)) unmatched.set(streamed.item.type, [streamed]);
    for (const item of listed) {
      const streamed = unmatched.get(item.type)?.pop();
      if (!streamed) items.push(item);
      else if (!streamed.isDone && item.type === "message" && item.id === streamed.item.id)
        items[streamed.position] = item;
    }
    return items;
  }
}
