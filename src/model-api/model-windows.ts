import { LRUCache } from "lru-cache";
import { readModelList } from "../dialects/model-list.js";
import { tryParseJson } from "../json/values.js";
import { MAX_HELD_BYTES } from "./limits.js";
import type { ModelList } from "./transport.js";

const MAX_UPSTREAMS = 100;
const WAIT_FOR_LIST = 5000;

export type WindowOf = (model: string) => number | undefined;

const NONE_KNOWN: WindowOf = () => undefined;

/** The models' windows, from each upstream's list. A list is asked for once, whatever comes of it. */
export class ModelWindows {
  readonly #lists = new LRUCache<string, WindowOf | Promise<WindowOf>>({ max: MAX_UPSTREAMS });
  readonly #closing = new AbortController();

  /** A promise only while the list is on its way. It never rejects. */
  of(list: ModelList): WindowOf | Promise<WindowOf> {
    const known = this.#lists.get(list.upstream) ?? this.#ask(list);
    this.#lists.set(list.upstream, known);
    return known;
  }

  /** Gives up on the lists that are on their way. */
  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.all(this.#lists.values());
  }

  async #ask(list: ModelList): Promise<WindowOf> {
    const signal = AbortSignal.any([this.#closing.signal, AbortSignal.timeout(WAIT_FOR_LIST)]);
    const givenUp = new Promise<WindowOf>((resolve) => signal.addEventListener("abort", () => resolve(NONE_KNOWN)));
    const windowOf = await Promise.race([read(list, signal).catch(() => NONE_KNOWN), givenUp]);
    this.#lists.set(list.upstream, windowOf);
    return windowOf;
  }
}

async function read(list: ModelList, signal: AbortSignal): Promise<WindowOf> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of (await list.ask(signal))?.body ?? []) {
    length += chunk.length;
    if (length > MAX_HELD_BYTES) return NONE_KNOWN;
    chunks.push(chunk);
  }
  return readModelList(tryParseJson(Buffer.concat(chunks).toString()));
}
