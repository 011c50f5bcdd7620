import { LRUCache } from "lru-cache";
import type { Call } from "../history/types.js";
import { parsedArguments } from "./argument-text.js";
import type { Receipt } from "./recording.js";
import { digest } from "./small-memory.js";

const MAX_KEYS = 10_000;
const MAX_NAMESAKES = 50;
/** An id of this length is random. Shorter ones, such as `call_0`, come again in every step and conversation. */
const UNIQUE_ID = 16;

/** Where a reply stands in its conversation. */
export type Place = readonly [model: string | undefined, userMessage: string, stepsSince: number];

/** A call that a client has got. */
export interface ReleasedCall {
  receipt: Receipt;
  /** To be called if the tool succeeds. */
  onSuccess?: (() => void) | undefined;
}

const isUnique = (id: string | undefined): id is string => id !== undefined && id.length >= UNIQUE_ID;
const contentKey = ({ name, arguments: args }: Call): string => digest([name, parsedArguments(args) ?? args ?? {}]);
const placeKey = ({ id, name }: Call, place: Place): string => digest([...place, id, name]);

/** The receipts of recent calls, kept until a later request shows how their tools answered. */
export class Receipts {
  readonly #byKey = new LRUCache<string, (ReleasedCall & { id: string | undefined })[]>({ max: MAX_KEYS });

  add(call: Call, place: Place, released: ReleasedCall): void {
    const entry = { ...released, id: call.id };
    for (const key of isUnique(call.id) ? [call.id] : [contentKey(call), placeKey(call, place)])
      this.#byKey.set(key, [...(this.#byKey.get(key) ?? []).slice(-MAX_NAMESAKES), entry]);
  }

  /** The released calls that this one may be. Several are alike in every way that we can see. */
  find(call: Call, place: Place): ReleasedCall[] {
    const byId = isUnique(call.id) && this.#byKey.get(call.id);
    if (byId) return byId;
    // A client may give an id of its own to a call that had none.
    const byContent = this.#byKey.get(contentKey(call))?.filter(({ id }) => id === undefined || id === call.id) ?? [];
    const byPlace = this.#byKey.get(placeKey(call, place)) ?? [];
    const byBoth = byPlace.filter((entry) => byContent.includes(entry));
    if (byBoth.length > 0) return byBoth;
    // A client may add defaults to the arguments, or rewrite the user's message.
    return byPlace.length === 1 ? byPlace : byContent;
  }

  /** For an answer whose call only the server has. */
  findById(id: string | undefined): ReleasedCall | undefined {
    const all = isUnique(id) ? this.#byKey.get(id) : [...this.#byKey.values()].flat();
    return all?.find((released) => released.id === id && !released.receipt.isSettled);
  }
}
