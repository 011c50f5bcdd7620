import type { Cause, Overview } from "./api.js";
import { button, type Child, type Choose, html, muted, prose, withShare } from "./dom.js";
import { checked, count, malformed, percent } from "./format.js";

type Counted = Cause & { calls: number; detail?: string };

function causeViews(causes: Counted[], drill: Choose): Child[] {
  return causes.map(({ kind, name, description, calls, detail = "" }) =>
    button(
      name,
      { class: "row" },
      () => drill({ rule: "", problem: "", outcome: "", search: "", [kind]: name }),
      html("code", { class: "name" }, name),
      html("span", { class: "rate" }, html("small", {}, detail), html("b", {}, count(calls))),
      html("small", { class: "description" }, ...prose(description)),
      html(
        "span",
        { class: "bar" },
        withShare(html("span", { class: kind === "rule" ? "repaired" : "rejected" }), calls / (causes[0]?.calls ?? 1)),
      ),
    ),
  );
}

function whyNone({ totals }: Overview, otherwise: string): Child[] {
  if (checked(totals) === 0) return [muted("No call was checked.")];
  return [muted(malformed(totals) === 0 ? "No call was malformed." : otherwise)];
}

export function problemsView(overview: Overview, limit: number, drill: Choose): Child[] {
  if (overview.problems.length === 0) return whyNone(overview, "Every malformed call had a repair.");
  return causeViews(overview.problems.slice(0, limit), drill);
}

export function rulesView(overview: Overview, limit: number, drill: Choose): Child[] {
  if (overview.rules.length === 0) return whyNone(overview, "None of the malformed calls could be repaired.");
  const causes = overview.rules.slice(0, limit).map(
    ({ rule, description, calls, succeeded, failed }): Counted => ({
      kind: "rule",
      name: rule,
      description,
      calls,
      detail: succeeded + failed > 0 ? `${percent(succeeded, succeeded + failed)} worked · ` : "",
    }),
  );
  return causeViews(causes, drill);
}
