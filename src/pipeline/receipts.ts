import { LRUCache } from "lru-cache";
import type { Call } from "../history/types.js";
import { sizeOf } from "../mender/limits.js";
import { MAX_PAYLOAD } from "../mender/snapshot.js";
import { parsedArguments } from "./argument-text.js";
import type { Receipt } from "./recording.js";
import { digest } from "./small-memory.js";

const MAX_BYTES = 8 * 1024 * 1024;
/** About what a receipt and its place in the cache take. */
const ENTRY_BYTES = 2000;
const MAX_NAMESAKES = 50;
const UNIQUE_ID = 16;

/** Where a reply stands in its conversation. */
export interface Place {
  /** Stands for the model, its server, the client and the client's name for the conversation. */
  parties: string;
  userMessage: string;
  stepsSince: number;
  /** The reply or the conversation on the server that the request goes on from. */
  continues?: string | undefined;
}

/** A call that a client has got. */
export interface ReleasedCall {
  receipt: Receipt;
  /** To be called if the tool succeeds. It may hold on to the call's arguments. */
  onSuccess?: (() => void) | undefined;
}

interface Entry extends ReleasedCall {
  idKey: string | undefined;
  parties: string;
  bytes: number;
}

/** Ids such as `call_0` and `functions.read_file:0` come again in every step and conversation. */
function isRandom(id: string | undefined): id is string {
  return id !== undefined && id.length >= UNIQUE_ID && /[a-z\d]{12}/i.test(id) && !/^\D+\d{1,4}$|:\d+$/.test(id);
}

const idKey = (id: string | undefined): string | undefined => (id !== undefined && id.length > 64 ? digest(id) : id);
export const contentKey = ({ name, arguments: args }: Call): string =>
  digest([name, parsedArguments(args) ?? args ?? {}]);
const placeKey = ({ id, name }: Call, { parties, continues, userMessage, stepsSince }: Place): string =>
  digest(["place", parties, continues, userMessage, stepsSince, id, name]);
const replyKey = (id: string | undefined, replyId: string): string => digest(["reply", replyId, id]);
const threadKey = (id: string | undefined, { parties, continues, userMessage }: Place): string =>
  digest(["thread", parties, continues ?? userMessage, id]);

/** The receipts of recent calls, kept until a later request shows how their tools answered. */
export class Receipts {
  readonly #byKey = new LRUCache<string, Entry[]>({
    maxSize: MAX_BYTES,
    sizeCalculation: (entries) => entries.reduce((sum, { bytes }) => sum + bytes, 0),
  });

  /** `kept` is given where the server keeps the reply, so that the answer may come without its call. */
  add(call: Call, place: Place, released: ReleasedCall, kept?: { replyId: string | undefined }): void {
    const { id } = call;
    const bytes = ENTRY_BYTES + (released.onSuccess ? Math.min(sizeOf(call.arguments), MAX_PAYLOAD) : 0);
    const entry = { ...released, idKey: idKey(id), parties: place.parties, bytes };
    const keys = isRandom(id)
      ? [entry.idKey]
      : [
          contentKey(call),
          placeKey(call, place),
          kept && threadKey(id, place),
          kept?.replyId && replyKey(id, kept.replyId),
        ];
    for (const key of keys) if (key) this.#byKey.set(key, [...this.#under(key).slice(-MAX_NAMESAKES), entry]);
  }

  /** The released calls that this one may be. Several are alike in every way that we can see. */
  find(call: Call, place: Place): ReleasedCall[] {
    const id = idKey(call.id);
    const byId = isRandom(call.id) ? this.#under(id) : [];
    if (byId.length > 0) return byId;
    // A client may give an id of its own to a call that had none.
    const byContent = this.#under(contentKey(call)).filter((entry) => (entry.idKey ?? id) === id);
    const byPlace = this.#under(placeKey(call, place));
    const byBoth = byPlace.filter((entry) => byContent.includes(entry));
    if (byBoth.length > 0) return byBoth;
    // A client may add defaults to the arguments, rewrite the user's message, or go on with another model.
    if (byPlace.length === 1) return byPlace;
    const byParties = byContent.filter(({ parties }) => parties === place.parties);
    return byParties.length > 0 || byContent.length > 1 ? byParties : byContent;
  }

  /** For an answer whose call only the server has. */
  findKept(id: string | undefined, place: Place): ReleasedCall | undefined {
    const exact = this.#under(isRandom(id) ? idKey(id) : place.continues && replyKey(id, place.continues));
    const candidates = exact.length > 0 ? exact : this.#under(threadKey(id, place));
    return candidates.findLast(({ receipt }) => !receipt.isSettled);
  }

  #under(key: string | undefined): Entry[] {
    return (key && this.#byKey.get(key)) || [];
  }
}
