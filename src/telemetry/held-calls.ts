import { LRUCache } from "lru-cache";
import { sizeOf } from "../mender/limits.js";
import type { ToolSpec } from "../mender/types.js";
import type { CallEvent } from "./types.js";

const MAX_BYTES = 16 * 1024 * 1024;
const FIXED_BYTES = 1000;

const toolSizes = new WeakMap<ToolSpec, number>();

function toolSize(tool: ToolSpec): number {
  if (!toolSizes.has(tool)) toolSizes.set(tool, sizeOf(tool));
  return toolSizes.get(tool) as number;
}

interface Holder {
  dropCall(): void;
}

/** Bounds the calls that are kept in case their answer has to be stored. The oldest give way, and their counts stay. */
export class HeldCalls {
  readonly #holders = new LRUCache<Holder, true>({ maxSize: MAX_BYTES, dispose: (_, holder) => holder.dropCall() });

  add(holder: Holder, { call, tool }: CallEvent): void {
    // The arguments are there twice: as they were sent, and parsed or repaired.
    const size = FIXED_BYTES + 2 * sizeOf(call?.arguments) + (tool ? toolSize(tool) : 0);
    this.#holders.set(holder, true, { size: Math.min(size, MAX_BYTES / 2) });
  }

  drop(holder: Holder): void {
    this.#holders.delete(holder);
  }
}
