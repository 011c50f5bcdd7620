import type { CallPage, Overview } from "./api.js";
import { button, type Child, type Choose, html } from "./dom.js";
import { capitalised } from "./format.js";

/** The filters of the whole page, and those of the stored calls alone. */
export const PAGE_FILTERS = ["hours", "model", "server", "tool"];
export const CALL_FILTERS = ["search", "outcome", "cause", "rule", "problem"];

export const controls = [
  ...document.querySelectorAll<HTMLSelectElement | HTMLInputElement>("select[name], input[name]"),
];

/** The filters live in the address, so that Back and bookmarks work. */
export function filter(name: string): string {
  return new URLSearchParams(location.search).get(name) ?? "";
}

/** The filters of these names that are set. There may be several models. */
export function given(names: string[]): [name: string, value: string][] {
  return [...new URLSearchParams(location.search)].filter(([name, value]) => names.includes(name) && value !== "");
}

export function chosenModels(): string[] {
  return given(["model"]).map(([, model]) => model);
}

export function cleared(names: string[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, ""]));
}

/** Each list holds the names that the other filters leave. */
export function fillControls({ choices, rules, problems, failures }: Overview): void {
  const lists: Record<string, string[]> = {
    ...choices,
    cause: failures.map(({ name }) => name).sort(),
    rule: rules.map(({ rule }) => rule).sort(),
    problem: problems.map(({ name }) => name).sort(),
  };
  for (const control of controls) {
    const chosen = filter(control.name);
    const values = lists[control.name] && [...new Set(["", ...(lists[control.name] ?? []), chosen])];
    // Replacing the options would close a list that the user has open.
    const isInUse = control === document.activeElement;
    const offered = Array.from(control.querySelectorAll("option"), ({ value }) => value);
    if (
      values &&
      JSON.stringify(values) !== JSON.stringify(offered) &&
      !(isInUse && control.value === chosen && offered.length > 1)
    )
      control.replaceChildren(...values.map((value) => new Option(value || "All", value)));
    if (control instanceof HTMLSelectElement || !isInUse) control.value = chosen || (offered[0] ?? "");
  }
}

/** Adds a model to those that are chosen. */
function compareView(others: string[], choose: Choose): HTMLElement {
  const list = html(
    "select",
    { class: "compare", "data-key": "compare" },
    new Option("Choose a model", ""),
    ...others.map((name) => new Option(name)),
  );
  list.addEventListener("change", () => choose({ model: [...chosenModels(), others[list.selectedIndex - 1] ?? ""] }));
  return html("label", {}, "Compare with", list);
}

/** The chosen names in full, which a closed list may cut. `models` are all that could be chosen. */
export function chipsView(models: string[], choose: Choose): Child[] {
  const chosen = chosenModels();
  const chips = given(["model", "server", "tool"]).map(([name, value]) =>
    button(
      `${name} ${value}`,
      { class: "chip", "aria-label": `Remove the filter on the ${name} ${value}` },
      () => choose({ [name]: name === "model" ? chosen.filter((model) => model !== value) : "" }),
      html("span", { class: "muted" }, `${capitalised(name)} `),
      value,
      " ✕",
    ),
  );
  const others = models.filter((model) => !chosen.includes(model));
  return [...chips, chosen.length > 0 && others.length > 0 && compareView(others, choose)];
}

export function whyNoCalls({ totals, names }: Overview, { hasStored }: CallPage): string {
  const search = filter("search").trim();
  if (names.model.length === 0) return "Calls that fail will be listed here.";
  if (/^#\d+$/.test(search)) return `There is no stored call ${search}.`;
  if (totals.calls === 0) return "No calls match these filters.";
  if (hasStored)
    return `No stored call matches the chosen ${given(CALL_FILTERS)
      .map(([name]) => name)
      .join(" and ")}.`;
  if (totals.slips + totals.failed === 0) return "None of these calls failed, and only failed calls are stored.";
  return 'These failures were counted, but none is stored. Stored calls expire, and a program keeps them only with `store: "calls"`.';
}
