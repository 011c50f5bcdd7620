import { LRUCache } from "lru-cache";
import type { Dialect, ModelRequest } from "../dialects/types.js";
import type { JsonObject } from "../json/values.js";
import type { TurnReview } from "../pipeline/turn-review.js";
import { parseExactly } from "../syntax/exact-json.js";
import type { Terms } from "./remedies/types.js";

const MAX_SERVED_MODELS = 1000;

/** What earlier exchanges have shown of one model on one upstream. */
export interface ServerFacts {
  isOllama: boolean;
  /** The fixes that it has needed, by their place in the dialect's list. */
  fixes: ReadonlySet<number>;
}

export class KnownServers {
  readonly #facts = new LRUCache<string, ServerFacts>({ max: MAX_SERVED_MODELS });

  of(origin: string, dialect: Dialect, model: string | undefined): ServerFacts {
    const key = `${origin} ${dialect.name} ${model?.slice(0, 200)}`;
    const facts = this.#facts.get(key) ?? { isOllama: false, fixes: new Set<number>() };
    this.#facts.set(key, facts);
    return facts;
  }
}

/** A request whose reply is on the way. */
export interface PendingRequest extends Pick<ModelRequest, "model" | "isStreamed"> {
  dialect: Dialect;
  /** With its query. */
  path: string;
  /** As it went upstream. */
  body: Uint8Array;
  turns: TurnReview;
  terms: Terms;
  server: ServerFacts;
  /** Whether we may change it after a refusal. */
  mayFix: boolean;
  /** When it went upstream, by `performance.now`. */
  sentAt: number;
  /** How many hidden requests may still be made for it. */
  retriesLeft: number;
}

/** A fresh copy of what went upstream, to be changed and sent again. */
export function sentBody({ body }: PendingRequest): JsonObject {
  return parseExactly(new TextDecoder().decode(body)) ?? {};
}
