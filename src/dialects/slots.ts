import type { JsonObject } from "../json/values.js";
import type { Said } from "../leaks/find-leak.js";
import type { Channel, ModelReply, ReplyEdit, Slot, TextCut } from "./types.js";

export function textIn({ holder, key }: Slot): string {
  return holder[key] as string;
}

/** All the text and all the reasoning. */
export function saidIn(slots: readonly Slot[]): Said {
  const said = { text: "", reasoning: "" };
  for (const slot of slots) if (!slot.isCopy) said[slot.channel] += textIn(slot);
  return said;
}

/** Ends the channel where the cut says. Returns whether any of these slots had more. */
export function cutSlots(slots: readonly Slot[], { channel, start }: TextCut): boolean {
  const beyond = slots.filter((slot) => slot.channel === channel && slot.start + textIn(slot).length > start);
  for (const slot of beyond) slot.holder[slot.key] = textIn(slot).slice(0, Math.max(0, start - slot.start));
  return beyond.length > 0;
}

/** Gives each stretch of text its place, in the order in which they are met. */
export class SlotCounter {
  readonly length: Record<Channel, number> = { text: 0, reasoning: 0 };

  /** None unless the holder has text under that key. */
  next(holder: JsonObject, key: string, channel: Channel): Slot[] {
    const text = holder[key];
    if (typeof text !== "string" || text === "") return [];
    const start = this.length[channel];
    this.length[channel] += text.length;
    return [{ holder, key, channel, start }];
  }
}

export function cutLeakedMarkup({ turns: [turn] }: ModelReply, { turns: [edit] }: ReplyEdit): void {
  if (turn && edit?.cut) cutSlots(turn.slots, edit.cut);
}
