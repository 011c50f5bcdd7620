import type { WireCall } from "../history/types.js";
import type { JsonObject } from "../json/values.js";
import { asObject } from "../json/values.js";
import type { StreamEvent } from "./framing.js";
import type { OutgoingEvent, Turn, TurnEdit } from "./types.js";

// For the dialects whose turn is a list: blocks, items or parts.

export interface ItemWriter {
  call(call: WireCall): JsonObject;
  text(text: string): JsonObject;
  /** An item whose text has all been cut out. Providers refuse to take such a one back. */
  isEmptied(item: JsonObject): boolean;
  /** What of a hidden turn has to go along with its calls. */
  carried?(retry: Turn): JsonObject[];
}

/** A turn's items after an edit. The first `released` have reached the client, and stay whatever they hold. */
export function editedItems(turn: Turn, edit: TurnEdit, write: ItemWriter, released = 0): JsonObject[] {
  const sent = new Map(turn.calls.map((call) => [call.wire, call]));
  const edited = new Map(edit.calls.map((call) => [call.wire, call]));
  const kept = turn.items.flatMap((item, index) => {
    if (!sent.has(item)) return index >= released && write.isEmptied(item) ? [] : [item];
    const call = edited.get(item);
    return call === undefined ? [] : call === sent.get(item) ? [item] : [write.call(call)];
  });
  const added = edit.calls.filter(({ wire }) => !sent.has(wire));
  return [
    ...kept,
    ...(edit.retry && added.length > 0 ? (write.carried?.(edit.retry) ?? []) : []),
    ...(edit.addedText ? [write.text(edit.addedText)] : []),
    ...added.map(write.call),
  ];
}

export interface ItemEvents {
  /** The key under which an event names its item's position. */
  indexKey: string;
  /** The position among the turn's items of the one that an event is about. */
  positionOf(event: JsonObject): unknown;
  isOpening(event: JsonObject): boolean;
  isClosing(event: JsonObject): boolean;
  eventsFor(item: JsonObject, index: number): JsonObject[];
}

/** How many items had begun before the first held event. */
export function releasedItemCount(
  held: readonly StreamEvent[],
  streamed: number,
  { positionOf, isOpening }: ItemEvents,
): number {
  const opening = held.find(({ json }) => json && isOpening(json))?.json;
  return opening ? Number(positionOf(opening)) : streamed;
}

function isEmptiedDelta({ json, isChanged }: StreamEvent): boolean {
  const { text, thinking } = asObject(json?.delta);
  return isChanged === true && (text ?? thinking ?? json?.delta) === "";
}

/** The events that bring the edited items to the client, numbered without a gap. Events of the reply's end are left out. */
export function itemEvents(
  held: readonly StreamEvent[],
  { sent, edited, released }: { sent: JsonObject[]; edited: JsonObject[]; released: number },
  format: ItemEvents,
): OutgoingEvent[] {
  const { indexKey } = format;
  const early: OutgoingEvent[] = [];
  const byItem = new Map<JsonObject | undefined, StreamEvent[]>();
  for (const event of held.filter((kept) => !isEmptiedDelta(kept))) {
    const index = event.json && format.positionOf(event.json);
    if (typeof index === "number" && index >= released) {
      if (!byItem.get(sent[index])?.push(event)) byItem.set(sent[index], [event]);
    } else if (!event.json || !format.isClosing(event.json)) {
      if (!event.isLastMark) early.push(event);
    }
  }
  const late = edited.slice(released).flatMap((item, offset): OutgoingEvent[] => {
    const index = released + offset;
    const own = byItem
      .get(item)
      ?.map((event) => (event.json?.[indexKey] === index ? event : { fresh: { ...event.json, [indexKey]: index } }));
    return own ?? format.eventsFor(item, index).map((fresh) => ({ fresh }));
  });
  return [...early, ...late];
}
