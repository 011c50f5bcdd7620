import { asArray, deepEqual, type JsonObject } from "../../json/values.js";
import type { Tool } from "../../mender/tool.js";
import { toToolSpec } from "../../mender/tool-definition.js";
import type { Warn } from "../../mender/warnings.js";
import type { ToolCache } from "../../pipeline/tool-cache.js";

/** How long a call waits for our own `tools/list`. */
const LIST_TIMEOUT = 3000;
const PAUSE_AFTER_TIMEOUT = 30_000;
/** For lists of the handshake revisions, which carry no `ttlMs`. */
const DEFAULT_TTL = 30_000;
const MAX_PAGES = 256;
const MAX_TOOLS = 10_000;

type FetchPage = (cursor: string | undefined) => Promise<JsonObject | undefined>;

/** A server's tools, as far as they are known. */
export class Catalog {
  /** How many of our own fetches have ended. A call that has waited through one does not start another. */
  fetches = 0;
  readonly #tools = new Map<string, { tool: Tool; freshUntil: number }>();
  #fetching: Promise<void> | undefined;
  #pausedUntil = 0;

  constructor(
    private readonly toolCache: ToolCache,
    private readonly warn: Warn,
  ) {}

  get(name: string): Tool | undefined {
    return this.#tools.get(name)?.tool;
  }

  isFresh(name: string): boolean {
    return Date.now() < (this.#tools.get(name)?.freshUntil ?? 0);
  }

  get mayFetch(): boolean {
    return Date.now() >= this.#pausedUntil;
  }

  forget(): void {
    this.#tools.clear();
  }

  /** Takes in pages of a list. A whole list also removes the tools that it lacks. */
  learn(pages: JsonObject[], isWhole: boolean): void {
    const before = isWhole ? new Map(this.#tools) : this.#tools;
    if (isWhole) this.#tools.clear();
    for (const page of pages) {
      const freshUntil = Date.now() + (typeof page.ttlMs === "number" ? page.ttlMs : DEFAULT_TTL);
      for (const definition of asArray(page.tools).flatMap((listed) => toToolSpec(listed) ?? [])) {
        const known = before.get(definition.name)?.tool;
        if (!known && this.#tools.size >= MAX_TOOLS) continue;
        const tool = known && deepEqual(known.definition, definition) ? known : this.toolCache.toolFor(definition);
        this.#tools.set(definition.name, { tool, freshUntil });
      }
    }
  }

  /** Never rejects, and ends in time whether or not the server answers. A late answer is still taken in. */
  refresh(fetchPage: FetchPage): Promise<void> {
    this.#fetching ??= new Promise<void>((resolve) => {
      const timer = setTimeout(() => {
        this.#pausedUntil = Date.now() + PAUSE_AFTER_TIMEOUT;
        this.warn(
          `the server did not answer tools/list within ${LIST_TIMEOUT / 1000} s; calls to tools that are not yet known go on unchecked`,
        );
        resolve();
      }, LIST_TIMEOUT);
      void this.#fetchAll(fetchPage).finally(() => {
        clearTimeout(timer);
        this.#pausedUntil = 0;
        resolve();
      });
    }).then(() => {
      this.fetches++;
      this.#fetching = undefined;
    });
    return this.#fetching;
  }

  async #fetchAll(fetchPage: FetchPage): Promise<void> {
    const pages: JsonObject[] = [];
    try {
      let cursor: unknown;
      do {
        const page = await fetchPage(cursor as string | undefined);
        if (!page) break;
        pages.push(page);
        cursor = page.nextCursor;
        // An empty cursor is a valid one, but some servers end their list with it.
      } while (typeof cursor === "string" && pages.length < MAX_PAGES && cursor !== pages.at(-2)?.nextCursor);
      this.learn(pages, pages.length > 0 && typeof cursor !== "string");
    } catch {
      // The client's own next request will meet the same fault and report it.
    }
  }
}
