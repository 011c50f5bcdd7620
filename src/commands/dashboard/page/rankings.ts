import type { ModelView, NextStep, PairView } from "./api.js";
import { button, type Child, type Choose, copyButton, html, prose, withShare } from "./dom.js";
import {
  count,
  failedText,
  isAllObserved,
  malformed,
  OUTCOMES,
  outcomeLabel,
  percent,
  plural,
  slipsText,
} from "./format.js";

const MAX_CAUSES = 2;
const STEP_LABELS: Record<NextStep["kind"], string> = {
  config: "Your config",
  author: "Tool's author",
  user: "Next",
};

function rateView(stats: ModelView): HTMLElement {
  return html(
    "span",
    { class: "rate" },
    stats.rising && html("small", { class: "rising" }, "▲ rising "),
    html("b", {}, slipsText(stats)),
    html("small", {}, ` slips${stats.calls > 0 ? `, ${failedText(stats)},` : ""} of ${count(stats.tries)}`),
  );
}

function serversView({ byServer = [] }: ModelView): Child[] {
  return byServer.map(({ server, calls, slips, failed }) =>
    html(
      "small",
      { class: "description own-line" },
      `On ${server}: ${percent(slips, calls)} slips, ${percent(failed, calls)} failed, of ${count(calls)}`,
    ),
  );
}

function outcomesText(stats: ModelView): string {
  return [
    ...OUTCOMES.filter((name) => stats[name] > 0).map(
      (name) => `${count(stats[name])} ${outcomeLabel(name, isAllObserved(stats))}`,
    ),
    ...(stats.failed > 0 ? [`${count(stats.failed)} failed`] : []),
    ...(stats.lost > 0 ? [`${count(stats.lost)} lost in failed replies`] : []),
    ...(stats.noResult > 0 ? [`${count(stats.noResult)} with no known result`] : []),
    ...(stats.loops > 0 ? [plural(stats.loops, "loop")] : []),
  ].join(", ");
}

export function modelsView(models: ModelView[], choose: Choose): Child[] {
  return models.map((stats) => {
    const slips = { ...stats, errors: stats.slips - malformed(stats) + stats.lost };
    const parts = [...OUTCOMES, "errors" as const]
      .filter((name) => slips[name] > 0)
      .map((name) => withShare(html("span", { class: name }), slips[name] / stats.tries));
    return button(
      stats.model,
      { class: "row", title: outcomesText(stats) },
      () => choose({ model: stats.model }),
      html(
        "span",
        { class: "name" },
        stats.model,
        " ",
        stats.reasons[0] !== undefined && html("code", { class: "cause" }, stats.reasons[0].name),
      ),
      rateView(stats),
      parts.length > 0 && html("span", { class: "bar", role: "img", "aria-label": outcomesText(stats) }, ...parts),
      ...serversView(stats),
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
  const { model, tool, reasons, failures, steps } = pair;
  const name = [html("b", {}, tool), html("span", { class: "muted" }, " by "), html("span", { class: "whole" }, model)];
  const causes = failures.map(({ name: cause, calls }) => `${cause} ${count(calls)}`).join(", ");
  const why = reasons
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
      html(
        "dd",
        {},
        outcomesText(pair),
        causes !== "" && html("small", { class: "own-line" }, ` Failed by ${causes}`),
        ...serversView(pair),
      ),
      html("dt", {}, "Why"),
      html("dd", {}, ...why),
      ...steps.flatMap(stepView),
    ),
  );
}
