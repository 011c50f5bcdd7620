import type { CallPage, Overview, PairPage } from "./api.js";
import { CallList } from "./call-list.js";
import { byId, type Choose, muted, prose } from "./dom.js";
import { CALL_FILTERS, cleared, controls, fillControls, filter, given, PAGE_FILTERS, whyNoCalls } from "./filters.js";
import { keepingPlace, show } from "./regions.js";
import { type Actions, firstLimits, type Limits, showSections } from "./sections.js";

const POLL_INTERVAL = 2000;
const PATIENCE = 5000;
const TYPING_PAUSE = 250;
const [FIRST_CALLS, MORE_CALLS] = [25, 100];

/** How far the lists were opened is kept with each entry of the history, so that Back finds them as they were. */
const limitsOfEntry = (): Limits => ({ ...firstLimits(), ...history.state });

const list = new CallList();
let limits = limitsOfEntry();
let latestRequest = 0;
let redraw = (): void => {};
/** What the next answer has to do beyond a live update. It waits here, since a later request may overtake this one. */
let awaited: "open-call" | "go-to-calls" | "new-list" | undefined = filter("search") ? "go-to-calls" : "new-list";

async function load<Answer>(route: string, names: string[], more: Record<string, unknown>): Promise<Answer> {
  const query = new URLSearchParams(given(names));
  for (const [name, value] of Object.entries(more)) query.set(name, String(value));
  const response = await fetch(`api/${route}?${query}`).catch(() => {
    throw new Error("toolmend dashboard has stopped. Start it again, and this page goes on by itself.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

const loadCalls = (more: Record<string, unknown>): Promise<CallPage> =>
  load("calls", [...PAGE_FILTERS, ...CALL_FILTERS], more);

function notify(error?: unknown): void {
  const text = error instanceof Error ? `Not updating: ${error.message}` : "";
  if (byId("status").textContent !== text) byId("status").textContent = text;
}

async function refresh(): Promise<void> {
  const request = ++latestRequest;
  const waiting = setTimeout(
    () => request === latestRequest && notify(new Error("toolmend dashboard is not answering.")),
    PATIENCE,
  );
  try {
    const [overview, pairs, calls] = await Promise.all([
      load<Overview>("overview", PAGE_FILTERS, { zone: Intl.DateTimeFormat().resolvedOptions().timeZone }),
      load<PairPage>("pairs", [...PAGE_FILTERS, "order"], { limit: limits.pair }),
      loadCalls({ limit: FIRST_CALLS }),
    ]);
    if (request !== latestRequest) return;
    redraw = () => showSections(overview, pairs, limits, actions);
    keepingPlace(() => {
      fillControls(overview);
      redraw();
      if (awaited) list.replace(calls, awaited !== "new-list");
      else list.update(calls);
      const reason = list.lastId === undefined && whyNoCalls(overview, calls);
      show("no-calls", reason, () => (reason ? [muted(...prose(reason))] : []));
    });
    if (awaited === "go-to-calls") {
      byId("calls-title").focus();
      byId("calls-section").scrollIntoView();
    }
    awaited = undefined;
    notify();
  } catch (error) {
    if (request === latestRequest) notify(error);
  } finally {
    clearTimeout(waiting);
  }
}

/** Shows what the address says. A selection would hold up the regions that it touches. */
function restart(then: typeof awaited): void {
  if (!(document.activeElement instanceof HTMLInputElement)) getSelection()?.removeAllRanges();
  awaited = then;
  void refresh();
}

function setFilters(changes: Parameters<Choose>[0], then: typeof awaited): void {
  const next = new URLSearchParams(location.search);
  // Each key that is typed must not cost one press of Back.
  const isTyping = Object.keys(changes).join() === "search" && next.has("search");
  for (const [name, values] of Object.entries(changes)) {
    next.delete(name);
    for (const value of [values].flat()) if (value) next.append(name, value);
  }
  if (PAGE_FILTERS.some((name) => name in changes)) limits = firstLimits();
  history[isTyping ? "replaceState" : "pushState"](limits, "", `?${next}`);
  restart(then);
}

const choose: Choose = (changes) => setFilters(changes, "new-list");

const actions: Actions = {
  choose,
  drill: (changes) => setFilters({ ...cleared(CALL_FILTERS), ...changes }, "go-to-calls"),
  showMore(name) {
    limits[name] *= 3;
    history.replaceState(limits, "");
    void refresh();
  },
};

async function showOlderCalls(): Promise<void> {
  const [before, address] = [list.lastId, location.search];
  const page = await loadCalls({ limit: MORE_CALLS, before });
  if (before === list.lastId && address === location.search) list.append(page);
}

async function poll(): Promise<void> {
  if (!document.hidden || awaited) await refresh();
  setTimeout(poll, POLL_INTERVAL);
}

let typing: number | undefined;
for (const control of controls) {
  const { name } = control;
  const apply = (): void =>
    setFilters({ [name]: control.value }, CALL_FILTERS.includes(name) ? "open-call" : "new-list");
  if (control instanceof HTMLSelectElement) control.addEventListener("change", apply);
  else
    control.addEventListener("input", () => {
      clearTimeout(typing);
      typing = setTimeout(apply, TYPING_PAUSE);
    });
}
byId("clear").addEventListener("click", () => choose(cleared([...PAGE_FILTERS, ...CALL_FILTERS])));
byId("more-calls").addEventListener("click", () => void showOlderCalls().catch(notify));
byId("new-calls").addEventListener("click", () => {
  byId("calls-title").focus();
  restart("new-list");
});
// A link within the page would add to the history, and Back would then start the list again.
for (const link of document.querySelectorAll<HTMLAnchorElement>('a[href^="#"]'))
  link.addEventListener("click", (event) => {
    event.preventDefault();
    const heading = byId(link.hash.slice(1));
    heading.focus();
    heading.closest("section")?.scrollIntoView();
  });
addEventListener("popstate", () => {
  (document.activeElement as HTMLElement | null)?.blur();
  limits = limitsOfEntry();
  restart("new-list");
});
addEventListener("resize", () => redraw());
void poll();
