import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { ToolList } from "./types.js";

const MAX_BATCH_TOOLS = 20_000;
const GENERATION = 200_000;

export function digest(...parts: unknown[]): number {
  return createHash("sha1").update(JSON.stringify(parts)).digest().readUIntBE(0, 6);
}

/** How often each call has been read. It forgets what has not come up for long, so that memory stays flat. */
export class Seen {
  readonly toolsByBatchId = new LRUCache<string, ToolList>({
    maxSize: MAX_BATCH_TOOLS,
    sizeCalculation: ({ tools }) => tools.length + 1,
  });
  #recent = new Map<number, number>();
  #older = new Map<number, number>();

  has(key: number): boolean {
    return this.#recent.has(key) || this.#older.has(key);
  }

  /** Counts a call unless its `occurrence`-th copy has been read already. Without one, it is always new. */
  isNew(key: number, occurrence = Infinity): boolean {
    const count = this.#recent.get(key) ?? this.#older.get(key) ?? 0;
    if (this.#recent.size >= GENERATION) [this.#older, this.#recent] = [this.#recent, new Map()];
    this.#recent.set(key, occurrence > count ? count + 1 : count);
    return occurrence > count;
  }
}
