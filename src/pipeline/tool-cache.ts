import { LRUCache } from "lru-cache";
import type { Settings } from "../mender/settings.js";
import { Tool } from "../mender/tool.js";
import { Toolbox } from "../mender/toolbox.js";
import type { ToolSpec } from "../mender/types.js";

const MAX_TOOLS = 2000;
const MAX_LISTS = 100;
/** In characters of their definitions. */
const MAX_SIZE = 32_000_000;

/** Compiled tools by their definition, for callers that get the same tools anew with every request. */
export class ToolCache {
  readonly #tools = new LRUCache<string, Tool>({
    max: MAX_TOOLS,
    maxSize: MAX_SIZE,
    sizeCalculation: (_tool, key) => key.length,
  });

  /** An agent sends the same list with every request, and many streams may share it. */
  readonly #toolboxes = new LRUCache<string, Toolbox>({
    max: MAX_LISTS,
    maxSize: MAX_SIZE / 2,
    sizeCalculation: (_toolbox, key) => key.length,
  });

  constructor(private readonly settings: Settings) {}

  toolFor(spec: ToolSpec): Tool {
    const key = JSON.stringify(spec);
    let tool = this.#tools.get(key);
    if (!tool) {
      // A copy, since in process the application has the same objects and may adapt them for its model.
      tool = new Tool(JSON.parse(key), this.settings);
      this.#tools.set(key, tool);
    }
    return tool;
  }

  toolboxFor(specs: readonly ToolSpec[]): Toolbox {
    const key = JSON.stringify(specs);
    let toolbox = this.#toolboxes.get(key);
    if (!toolbox) {
      toolbox = new Toolbox(
        specs.map((spec) => this.toolFor(spec)),
        this.settings,
      );
      this.#toolboxes.set(key, toolbox);
    }
    return toolbox;
  }
}
