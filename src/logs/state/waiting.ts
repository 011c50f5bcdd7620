import type { Entry, LoggedCall } from "./types.js";

/** A call waits this long for its answer, its model or its schema to turn up later in the log. */
const MAX_WAITING_ENTRIES = 500;
const MAX_WAITING_BYTES = 16 * 1024 * 1024;

/** The entries of one log that may yet hear more, the oldest first. */
export class WaitingEntries {
  readonly #entries: { entry: Entry; size: number }[] = [];
  readonly #byKey = new Map<number | undefined, LoggedCall[]>();
  #bytes = 0;

  add(entry: Entry, size: number): void {
    this.#entries.push({ entry, size });
    this.#bytes += size;
    if ("call" in entry && entry.call.key !== undefined && !this.#byKey.get(entry.call.key)?.push(entry.call))
      this.#byKey.set(entry.call.key, [entry.call]);
  }

  /** The latest call with this id. */
  find(id: unknown): LoggedCall | undefined {
    if (id === undefined) return undefined;
    const found = this.#entries.findLast(({ entry }) => "call" in entry && entry.call.id === id)?.entry;
    return found && "call" in found ? found.call : undefined;
  }

  /** The latest call of which this is a copy, and that has no answer yet. */
  unanswered({ key }: LoggedCall): LoggedCall | undefined {
    return this.#byKey.get(key)?.findLast(({ status }) => !status);
  }

  /** Gives the model to the newest calls, back to one that has its own. */
  nameModel(model: string | undefined): void {
    for (let index = this.#entries.length - 1; index >= 0; index--) {
      const entry = this.#entries[index]?.entry;
      if (!entry || !("call" in entry) || entry.call.model !== undefined) return;
      entry.call.model = model;
    }
  }

  /** Removes those that have waited long enough, or at the end of the log all of them. */
  take(isAtEnd: boolean): Entry[] {
    let count = 0;
    for (const { entry, size } of this.#entries) {
      if (!isAtEnd && this.#entries.length - count <= MAX_WAITING_ENTRIES && this.#bytes <= MAX_WAITING_BYTES) break;
      count++;
      this.#bytes -= size;
      if (!("call" in entry)) continue;
      const copies = this.#byKey.get(entry.call.key);
      copies?.shift();
      if (copies?.length === 0) this.#byKey.delete(entry.call.key);
    }
    return this.#entries.splice(0, count).map(({ entry }) => entry);
  }
}
