import { LRUCache } from "lru-cache";
import type { WireCall } from "../history/types.js";
import { tryParseJson } from "../json/values.js";
import { digest } from "../pipeline/digest.js";
import type { Receipt } from "../pipeline/recording.js";

const MAX_KEYS = 5000;
const MAX_NAMESAKES = 50;
/** An id of this length is random. Shorter ones, such as `call_0`, come again in every step and conversation. */
const UNIQUE_ID = 16;

export interface ReleasedCall {
  receipt: Receipt;
  /** To be called if the tool succeeds. */
  onSuccess: (() => void) | undefined;
}

function contentKey({ name, arguments: args }: WireCall): string {
  return digest([name, (typeof args === "string" ? tryParseJson(args) : args) ?? args ?? {}]);
}

const isUnique = (id: string | undefined): id is string => id !== undefined && id.length >= UNIQUE_ID;

/** The calls that clients have got, kept until a later request shows how their tools answered. */
export class ReleasedCalls {
  readonly #byKey = new LRUCache<string, (ReleasedCall & { id: string | undefined })[]>({ max: MAX_KEYS });

  add(call: WireCall, released: ReleasedCall): void {
    const key = isUnique(call.id) ? call.id : contentKey(call);
    this.#byKey.set(key, [...(this.#byKey.get(key) ?? []).slice(-MAX_NAMESAKES), { ...released, id: call.id }]);
  }

  /** A client may give an id of its own to a call that had none. */
  find(call: WireCall): ReleasedCall[] {
    const byId = isUnique(call.id) ? this.#byKey.get(call.id) : undefined;
    return byId ?? this.#byKey.get(contentKey(call))?.filter(({ id }) => id === undefined || id === call.id) ?? [];
  }

  /** For an answer whose call only the server has. */
  findById(id: string | undefined): ReleasedCall | undefined {
    const all = isUnique(id) ? this.#byKey.get(id) : [...this.#byKey.values()].flat();
    return all?.find((released) => released.id === id && !released.receipt.isSettled);
  }
}
