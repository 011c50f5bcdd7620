import type { CallPage, CallView } from "./api.js";
import { callView } from "./call.js";
import { byId } from "./dom.js";
import { count, plural } from "./format.js";
import { holdsSelection } from "./regions.js";

/** The stored calls on show. While someone reads them, they stay as they are and new ones wait behind a button. */
export class CallList {
  readonly #list = byId("calls");
  readonly #more = byId("more-calls");
  readonly #newer = byId("new-calls");
  #rows = new Map<number, { version: string; element: HTMLDetailsElement }>();
  #hasPaged = false;

  get lastId(): number | undefined {
    return [...this.#rows.keys()].at(-1);
  }

  get #isBeingRead(): boolean {
    const isInUse = this.#list.querySelector("details[open]") !== null || this.#list.matches(":focus-within");
    return this.#rows.size > 0 && (this.#hasPaged || isInUse || holdsSelection(this.#list));
  }

  /** Starts again from the newest calls. */
  replace(page: CallPage, opensFirst: boolean): void {
    this.#rows = new Map();
    this.#hasPaged = false;
    this.#list.replaceChildren();
    this.#newer.hidden = true;
    this.#add(page, opensFirst);
  }

  /** Takes the newest calls, as a live update brings them. */
  update(page: CallPage): void {
    const newer = page.calls.filter(({ id }) => !this.#rows.has(id)).length;
    const hasLostCalls = page.calls.length - newer < this.#rows.size;
    if (!this.#isBeingRead && (newer > 0 || hasLostCalls)) {
      this.replace(page, false);
      return;
    }
    for (const call of page.calls) this.#refresh(call);
    const isCut = newer === page.calls.length && page.hasMore;
    this.#newer.hidden = newer === 0;
    this.#newer.textContent = `Show ${isCut ? `${count(newer)}+ new calls` : plural(newer, "new call")}`;
  }

  /** Adds older calls, and moves the focus to the first of them. */
  append(page: CallPage): void {
    this.#hasPaged = true;
    const [first] = this.#add(page, false);
    (first ?? this.#list.lastElementChild)?.querySelector("summary")?.focus({ preventScroll: true });
  }

  #add({ calls, hasMore }: CallPage, opensFirst: boolean): HTMLElement[] {
    const elements = calls.map((call, index) => {
      const element = callView(call, opensFirst && index === 0);
      this.#rows.set(call.id, { version: JSON.stringify(call), element });
      return element;
    });
    this.#list.append(...elements);
    this.#more.hidden = !hasMore;
    byId("calls-shown").textContent =
      this.#rows.size === 0 ? "" : `${plural(this.#rows.size, "call")} shown, the newest first`;
    return elements;
  }

  /** A call gains its tool's answer, or a retry, after it is first stored. */
  #refresh(call: CallView): void {
    const row = this.#rows.get(call.id);
    const version = JSON.stringify(call);
    if (!row || row.version === version || holdsSelection(row.element)) return;
    const hadFocus = row.element.contains(document.activeElement);
    const element = callView(call, row.element.open);
    row.element.replaceWith(element);
    this.#rows.set(call.id, { version, element });
    if (hadFocus) element.querySelector("summary")?.focus({ preventScroll: true });
  }
}
