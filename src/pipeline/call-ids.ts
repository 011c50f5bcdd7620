import { randomInt } from "node:crypto";
import type { WireCall } from "../history/types.js";

const ID_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
/** Mistral takes back only ids of nine letters and digits, and every other provider takes those too. */
const ID_LENGTH = 9;

export function newCallId(): string {
  return Array.from({ length: ID_LENGTH }, () => ID_CHARACTERS[randomInt(ID_CHARACTERS.length)]).join("");
}

/** Gives an id to each call of a turn that has none, or has that of an earlier one. */
export function giveOwnIds(calls: readonly WireCall[]): void {
  const taken = new Set<string>();
  for (const call of calls) {
    if (call.id && !taken.has(call.id)) taken.add(call.id);
    else Object.assign(call, { id: newCallId(), isGarbledInTransit: true });
  }
}
