import type { ModelView, NextStep, PairView } from "./api.js";
import { button, type Child, type Choose, copyButton, html, prose, withShare } from "./dom.js";
import { count, isAllObserved, malformed, OUTCOMES, outcomeLabel, percent, plural } from "./format.js";

const MAX_CAUSES = 2;
const STEP_LABELS: Record<NextStep["kind"], string> = {
  config: "Your config",
  author: "Tool's author",
  user: "Next",
};

function rateView({ malformedRate, checked, rising }: ModelView): HTMLElement {
  if (checked === 0) return html("small", { class: "rate" }, "unchecked");
  return html(
    "span",
    { class: "rate" },
    rising && html("small", { class: "rising" }, "▲ rising "),
    html("b", {}, percent(malformedRate)),
    html("small", {}, ` of ${count(checked)}`),
  );
}

function outcomesText(stats: ModelView): string {
  return [
    ...OUTCOMES.filter((name) => stats[name] > 0).map(
      (name) => `${count(stats[name])} ${outcomeLabel(name, isAllObserved(stats))}`,
    ),
    ...(stats.toolErrors > 0 ? [plural(stats.toolErrors, "tool error")] : []),
    ...(stats.loops > 0 ? [plural(stats.loops, "loop")] : []),
  ].join(", ");
}

export function modelsView(models: ModelView[], choose: Choose): Child[] {
  return models.map((stats) => {
    const parts = OUTCOMES.filter((name) => stats[name] > 0).map((name) =>
      withShare(html("span", { class: name }), stats[name] / stats.checked),
    );
    return button(
      stats.model,
      { class: "row", title: outcomesText(stats) },
      () => choose({ model: stats.model }),
      html(
        "span",
        { class: "name" },
        stats.model,
        " ",
        stats.causes[0] !== undefined && html("code", { class: "cause" }, stats.causes[0].name),
      ),
      rateView(stats),
      parts.length > 0 && html("span", { class: "bar", role: "img", "aria-label": outcomesText(stats) }, ...parts),
    );
  });
}

function stepView({ kind, text, snippet }: NextStep, index: number, steps: NextStep[]): Child[] {
  return [
    kind !== steps[index - 1]?.kind && html("dt", { class: `step-${kind}` }, STEP_LABELS[kind]),
    html(
      "dd",
      {},
      ...prose(text),
      snippet !== undefined && html("span", { class: "snippet" }, html("code", {}, snippet), copyButton(snippet)),
    ),
  ];
}

/** Without `drill`, the pair's calls are already on show. */
export function pairView(pair: PairView, drill?: Choose): HTMLElement {
  const { model, tool, causes, steps } = pair;
  const name = [html("b", {}, tool), html("span", { class: "muted" }, " by "), html("span", { class: "whole" }, model)];
  const why = causes
    .slice(0, MAX_CAUSES)
    .map(({ name: cause, description, calls }) =>
      html(
        "div",
        {},
        ...prose(description),
        " ",
        html("small", { class: "whole" }, `${cause}, ${plural(calls, "call")}`),
      ),
    );
  return html(
    "article",
    { class: "pair" },
    html(
      "h3",
      {},
      drill
        ? button(JSON.stringify([model, tool]), { class: "link name" }, () => drill({ model, tool }), ...name)
        : html("span", { class: "name" }, ...name),
      rateView(pair),
    ),
    html(
      "dl",
      {},
      html("dt", {}, "Calls"),
      html("dd", {}, outcomesText(pair)),
      html("dt", {}, "Why"),
      html("dd", {}, ...(malformed(pair) > 0 ? why : ["No call was malformed, but the tool returned errors."])),
      ...steps.flatMap(stepView),
    ),
  );
}
