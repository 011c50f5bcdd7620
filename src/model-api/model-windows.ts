import { LRUCache } from "lru-cache";
import { readModelList } from "../dialects/model-list.js";
import { abortsAfter } from "../net/deadline.js";
import type { Upstream } from "./upstream.js";

const MAX_UPSTREAMS = 100;
const WAIT_FOR_LIST = 5000;
/** Ollama may load a model anew with another window. */
const LOADED_FOR = 60_000;

type WindowOf = (model: string) => number | undefined;
type Later<Value> = Value | Promise<Value>;

const NONE_KNOWN: WindowOf = () => undefined;

const then = <From, To>(value: Later<From>, next: (value: From) => Later<To>): Later<To> =>
  value instanceof Promise ? value.then(next) : next(value);

/** The models' windows, from each upstream's lists and complaints. A promise is given only while a list is on its way. */
export class ModelWindows {
  readonly #lists = new LRUCache<string, Later<WindowOf>>({ max: MAX_UPSTREAMS });
  readonly #learned = new LRUCache<string, number>({ max: MAX_UPSTREAMS });
  readonly #closing = new AbortController();

  /** With `mayBeOllama`, the loaded models are asked for too, if the list does not tell. It never rejects. */
  of(upstream: Upstream, model: string, mayBeOllama: boolean): Later<number | undefined> {
    const key = `${upstream.listAddress} ${model}`;
    const fromLoaded = (): Later<number | undefined> =>
      then(
        this.#list(key, (signal) => upstream.listLoadedModels(signal), LOADED_FOR),
        (windowOf) => windowOf(model),
      );
    return (
      this.#learned.get(key) ??
      then(this.listedBy(upstream), (windowOf) => windowOf(model) ?? (mayBeOllama ? fromLoaded() : undefined))
    );
  }

  /** The list is asked for once, whatever comes of it. */
  listedBy(upstream: Upstream): Later<WindowOf> {
    return this.#list(upstream.listAddress, (signal) => upstream.listModels(signal), 0);
  }

  learn(upstream: Upstream, model: string, window: number | undefined): void {
    if (window) this.#learned.set(`${upstream.listAddress} ${model}`, window);
  }

  /** Gives up on the lists that are on their way. */
  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.all(this.#lists.values());
  }

  #list(key: string, ask: (signal: AbortSignal) => Promise<unknown>, ttl: number): Later<WindowOf> {
    const known = this.#lists.get(key);
    if (known || this.#closing.signal.aborted) return known ?? NONE_KNOWN;
    const signal = AbortSignal.any([this.#closing.signal, abortsAfter(WAIT_FOR_LIST)]);
    const givenUp = new Promise<WindowOf>((resolve) => signal.addEventListener("abort", () => resolve(NONE_KNOWN)));
    const coming = Promise.race([ask(signal).then(readModelList, () => NONE_KNOWN), givenUp]);
    this.#lists.set(key, coming);
    void coming.then((windowOf) => this.#lists.set(key, windowOf, { ttl }));
    return coming;
  }
}
