import type { CallPage, Overview } from "./api.js";
import { button, type Child, type Choose, html } from "./dom.js";
import { capitalised, malformed } from "./format.js";

/** The filters of the whole page, and those of the stored calls alone. */
export const PAGE_FILTERS = ["hours", "model", "server", "tool"];
export const CALL_FILTERS = ["search", "outcome", "rule", "problem"];

export const controls = [
  ...document.querySelectorAll<HTMLSelectElement | HTMLInputElement>("select[name], input[name]"),
];

/** The filters live in the address, so that Back and bookmarks work. */
export function filter(name: string): string {
  return new URLSearchParams(location.search).get(name) ?? "";
}

export function given(names: string[]): Record<string, string> {
  return Object.fromEntries(names.filter(filter).map((name) => [name, filter(name)]));
}

export function cleared(names: string[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, ""]));
}

/** Each list holds the names that the other filters leave. */
export function fillControls({ choices, rules, problems }: Overview): void {
  const lists: Record<string, string[]> = {
    ...choices,
    rule: rules.map(({ rule }) => rule).sort(),
    problem: problems.map(({ name }) => name).sort(),
  };
  for (const control of controls) {
    const chosen = filter(control.name);
    const values = lists[control.name] && [...new Set(["", ...(lists[control.name] ?? []), chosen])];
    // Replacing the options would close a list that the user has open.
    const isInUse = control === document.activeElement;
    const offered = Array.from(control.querySelectorAll("option"), ({ value }) => value);
    if (values && String(values) !== String(offered) && !(isInUse && control.value === chosen && offered.length > 1))
      control.replaceChildren(...values.map((value) => new Option(value || "All", value)));
    if (control instanceof HTMLSelectElement || !isInUse) control.value = chosen || (offered[0] ?? "");
  }
}

/** The chosen names in full, which a closed list may cut. */
export function chipsView(choose: Choose): Child[] {
  return Object.entries(given(["model", "server", "tool"])).map(([name, value]) =>
    button(
      name,
      { class: "chip", "aria-label": `Remove the filter on the ${name} ${value}` },
      () => choose({ [name]: "" }),
      html("span", { class: "muted" }, `${capitalised(name)} `),
      value,
      " ✕",
    ),
  );
}

export function whyNoCalls({ totals, names }: Overview, { hasStored }: CallPage): string {
  const search = filter("search").trim();
  if (names.model.length === 0) return "Calls that fail will be listed here.";
  if (/^#\d+$/.test(search)) return `There is no stored call ${search}.`;
  if (totals.calls === 0) return "No calls match these filters.";
  if (hasStored) return `No stored call matches the chosen ${Object.keys(given(CALL_FILTERS)).join(" and ")}.`;
  if (malformed(totals) + totals.toolErrors === 0)
    return "None of these calls failed, and only failed calls are stored.";
  return 'These failures were counted, but none is stored. Stored calls expire, and a program keeps them only with `store: "calls"`.';
}
