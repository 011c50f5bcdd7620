import type { Overview, PairPage } from "./api.js";
import { failedRepliesView, failuresView, problemsView, rulesView } from "./causes.js";
import { contextView } from "./context.js";
import { button, byId, type Child, type Choose, html, muted } from "./dom.js";
import { chipsView, chosenModels, filter, given, PAGE_FILTERS } from "./filters.js";
import { count, isAllObserved, plural } from "./format.js";
import { headlineView } from "./headline.js";
import { heatMapView, pairsByTool } from "./heat-map.js";
import { modelsView, pairView } from "./rankings.js";
import { show } from "./regions.js";
import { timelineTable, timelineView } from "./timeline.js";
import { totalsView } from "./totals.js";

const NARROWEST_CHART = 200;

/** How many items each list starts with. A narrow page has them one below the other, so it starts with fewer. */
export function firstLimits(): Record<"model" | "pair" | "tool" | "problem" | "rule", number> {
  const isNarrow = matchMedia("(max-width: 860px)").matches;
  return { model: isNarrow ? 6 : 20, pair: isNarrow ? 3 : 4, tool: 10, problem: 5, rule: 5 };
}

export type Limits = ReturnType<typeof firstLimits>;

export interface Actions {
  choose: Choose;
  /** Sets filters, and goes to the calls that they leave. */
  drill: Choose;
  showMore(list: keyof Limits): void;
}

/** Draws all above the stored calls. */
export function showSections(overview: Overview, { pairs, total }: PairPage, limits: Limits, actions: Actions): void {
  const { choose, drill } = actions;
  const { totals, models, timeline, context, problems, rules } = overview;
  const more = (list: keyof Limits, length: number): Child =>
    length > limits[list] &&
    html(
      "p",
      { class: "more" },
      button("more", { class: "small" }, () => actions.showMore(list), `More ${list}s`),
      html("small", {}, `${count(limits[list])} of ${plural(length, list)}`),
    );
  const isOnePair = chosenModels().length === 1 && filter("tool") !== "";
  const hasCalls = totals.calls > 0;
  const isMet: Record<string, boolean> = { models: models.length > 0, calls: hasCalls, choice: !isOnePair };
  for (const element of document.querySelectorAll<HTMLElement>("[data-needs]"))
    element.hidden = element.dataset.needs?.split(" ").some((need) => !isMet[need]) ?? false;
  byId("replies-section").hidden = overview.failedReplies.length === 0;
  byId("context-section").hidden = !hasCalls && context.length === 0;

  show("chips", [given(PAGE_FILTERS), overview.choices.model], () => chipsView(overview.choices.model, choose));
  show("headline", [overview.since, totals, models, overview.names, overview.notes, overview.failedReplies], () =>
    headlineView(overview),
  );
  show("totals", [totals, overview.worth, overview.failedReplies], () => totalsView(overview));
  show("replies", overview.failedReplies, () => failedRepliesView(overview));
  show("slips", [overview.failures, totals], () => failuresView(overview, true, drill));
  show("failures", [overview.failures, totals], () => failuresView(overview, false, drill));
  show("models", [models, limits.model], () => [
    ...modelsView(models.slice(0, limits.model), choose),
    more("model", models.length),
  ]);
  show("pairs", [pairs, total, isOnePair, totals.noResult > 0], () => {
    if (isOnePair) return [];
    return total === 0
      ? [muted(totals.noResult > 0 ? "No call is known to have failed." : "No call failed.")]
      : [...pairs.map((pair) => pairView(pair, drill)), more("pair", total)];
  });
  show("chosen-pair", isOnePair && pairs, () => (isOnePair ? pairs.map((pair) => pairView(pair)) : []));
  const tools = pairsByTool(overview.pairs);
  const [rows, columns] = [tools.slice(0, limits.tool), models.map(({ model }) => model)];
  show("heat-map", [rows, columns, tools.length], () => [
    ...heatMapView(rows, columns, drill),
    more("tool", tools.length),
  ]);
  show("problems", [problems, totals, limits.problem], () => [
    ...problemsView(overview, limits.problem, drill),
    more("problem", problems.length),
  ]);
  show("rules", [rules, totals, limits.rule], () => [
    ...rulesView(overview, limits.rule, drill),
    more("rule", rules.length),
  ]);
  show("context", context, () => contextView(context));
  const [width, isObserved] = [Math.max(NARROWEST_CHART, byId("timeline").clientWidth), isAllObserved(totals)];
  show("timeline", [timeline, width], () =>
    timeline.points.length > 0 && hasCalls ? timelineView(timeline, isObserved, width) : [],
  );
  show("timeline-table", timeline, () => timelineTable(timeline, isObserved));
}
