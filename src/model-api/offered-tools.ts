import { LRUCache } from "lru-cache";
import type { Toolbox } from "../mender/toolbox.js";
import type { ToolSpec } from "../mender/types.js";
import type { ToolCache } from "../pipeline/tool-cache.js";

const MAX_LISTS = 100;
/** In characters of their definitions. */
const MAX_SIZE = 16_000_000;

/** Toolboxes by their whole list. An agent sends the same one with every request, and many streams may share it. */
export class Toolboxes {
  readonly #byList = new LRUCache<string, Toolbox>({
    max: MAX_LISTS,
    maxSize: MAX_SIZE,
    sizeCalculation: (_box, key) => key.length,
  });

  constructor(private readonly tools: ToolCache) {}

  for(specs: readonly ToolSpec[]): Toolbox {
    const key = JSON.stringify(specs);
    let toolbox = this.#byList.get(key);
    if (!toolbox) {
      toolbox = this.tools.toolboxFor(specs);
      this.#byList.set(key, toolbox);
    }
    return toolbox;
  }
}

/** The tools that a request offers its model. */
export interface OfferedTools {
  toolbox: Toolbox;
  hasHiddenTools: boolean;
}
