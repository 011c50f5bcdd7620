import type { CountedCause, Overview } from "./api.js";
import { button, type Child, type Choose, html, muted, prose, table, withShare } from "./dom.js";
import { checked, count, malformed, percent } from "./format.js";

type Counted = CountedCause & { detail?: string };

const COLOURS = { rule: "repaired", problem: "rejected", cause: "errors", reply: "errors" };

function causeViews(causes: Counted[], drill: Choose): Child[] {
  return causes.map(({ kind, name, description, calls, detail = "" }) =>
    button(
      name,
      { class: "row" },
      () => drill({ [kind]: name }),
      html("code", { class: "name" }, name),
      html("span", { class: "rate" }, html("small", {}, detail), html("b", {}, count(calls))),
      html("small", { class: "description" }, ...prose(description)),
      html(
        "span",
        { class: "bar" },
        withShare(html("span", { class: COLOURS[kind] }), calls / (causes[0]?.calls ?? 1)),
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

/** The model's slips, or the failures that are none. */
export function failuresView({ failures, totals }: Overview, areSlips: boolean, drill: Choose): Child[] {
  const causes = failures
    .filter(({ isSlip }) => isSlip === areSlips)
    .map((cause) => ({ ...cause, detail: `mostly in ${cause.usualTool} · ${percent(cause.share)} · ` }));
  if (causes.length > 0) return causeViews(causes, drill);
  return [muted(totals.noResult === totals.calls ? "How these calls ended is not known." : "No call failed so.")];
}

export function failedRepliesView({ failedReplies }: Overview): Child[] {
  const cell = (...content: Child[]): HTMLElement => html("td", {}, ...content);
  return [
    table(
      "Failed replies",
      ["Model", "Server", "Replies", "Rescued", "Cause"],
      failedReplies.map(({ model, server, cause, description, count: replies, rescued }) => [
        model,
        cell(server),
        cell(count(replies)),
        cell(count(rescued)),
        cell(html("code", {}, cause), " ", html("small", {}, ...prose(description))),
      ]),
    ),
  ];
}
