import { LRUCache } from "lru-cache";
import { readModelList } from "../dialects/model-list.js";
import { abortsAfter } from "../net/deadline.js";
import type { Upstream } from "./upstream.js";

const MAX_UPSTREAMS = 100;
const WAIT_FOR_LIST = 5000;

export type WindowOf = (model: string) => number | undefined;

const NONE_KNOWN: WindowOf = () => undefined;

/** The models' windows, from each upstream's list. A list is asked for once, whatever comes of it. */
export class ModelWindows {
  readonly #lists = new LRUCache<string, WindowOf | Promise<WindowOf>>({ max: MAX_UPSTREAMS });
  readonly #closing = new AbortController();

  /** A promise only while the list is on its way. It never rejects. */
  of(upstream: Upstream): WindowOf | Promise<WindowOf> {
    const known = this.#lists.get(upstream.listAddress) ?? this.#ask(upstream);
    this.#lists.set(upstream.listAddress, known);
    return known;
  }

  /** Gives up on the lists that are on their way. */
  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.all(this.#lists.values());
  }

  async #ask(upstream: Upstream): Promise<WindowOf> {
    const signal = AbortSignal.any([this.#closing.signal, abortsAfter(WAIT_FOR_LIST)]);
    const givenUp = new Promise<WindowOf>((resolve) => signal.addEventListener("abort", () => resolve(NONE_KNOWN)));
    const listed = upstream.listModels(signal).then(readModelList, () => NONE_KNOWN);
    const windowOf = await Promise.race([listed, givenUp]);
    this.#lists.set(upstream.listAddress, windowOf);
    return windowOf;
  }
}
