import { byId, type Child } from "./dom.js";

// The page updates while it is being read, so an update must disturb neither focus, scrolling nor selection.

const shown = new Map<string, string>();

export function holdsSelection(element: Element): boolean {
  const selection = getSelection();
  return selection !== null && !selection.isCollapsed && selection.containsNode(element, true);
}

/** Draws a region again if its `data` has changed. While some of its text is selected, it waits. */
export function show(id: string, data: unknown, draw: () => Child[]): void {
  const region = byId(id);
  const version = JSON.stringify(data);
  if (shown.get(id) === version || holdsSelection(region)) return;
  shown.set(id, version);
  const focusedKey = region.contains(document.activeElement) ? document.activeElement?.getAttribute("data-key") : null;
  const { scrollLeft = 0, scrollTop = 0 } = region.querySelector(".scroll") ?? {};
  region.replaceChildren(...draw().filter((child) => child !== false));
  region.querySelector(".scroll")?.scrollTo(scrollLeft, scrollTop);
  if (!focusedKey) return;
  const successor = region.querySelector<HTMLElement>(`[data-key="${CSS.escape(focusedKey)}"]`);
  (successor ?? region.closest("section")?.querySelector("h2"))?.focus({ preventScroll: true });
}

/** Makes a change, and scrolls so that the open call in view, else the first thing in view, has not moved. */
export function keepingPlace(change: () => void): void {
  const inView = (selector: string): Element | undefined =>
    [...document.querySelectorAll(selector)].find((element) => {
      const { top, bottom } = element.getBoundingClientRect();
      return bottom > 0 && top < innerHeight;
    });
  const anchor = inView("#calls details[open]") ?? inView("header, section:not(#calls-section), #calls details");
  const top = anchor?.getBoundingClientRect().top ?? 0;
  change();
  if (anchor?.isConnected) scrollBy(0, anchor.getBoundingClientRect().top - top);
}
