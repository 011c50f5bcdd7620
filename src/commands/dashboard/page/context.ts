import type { ContextView } from "./api.js";
import { type Child, html, muted, prose, shaded, table, withShare } from "./dom.js";
import { count, percent, plural, tokens } from "./format.js";

function fullnessView({
  meanTokens,
  peakTokens,
  meanShare,
  peakShare,
  window,
  saturated,
  requests,
}: ContextView): HTMLElement {
  const sizes = `${tokens(meanTokens)} tokens on average, ${tokens(peakTokens)} at most`;
  if (window === null || meanShare === null || peakShare === null) {
    const detail = `${plural(requests, "request")}; window not known`;
    return html("td", { class: "fullness" }, sizes, html("small", { class: "own-line" }, detail));
  }
  const [mean, peak] = [Math.min(1, meanShare), Math.min(1, peakShare)];
  return html(
    "td",
    { class: "fullness" },
    `${percent(meanShare)} of ${tokens(window)} on average, ${percent(peakShare)} at most`,
    html(
      "span",
      { class: "bar", title: sizes },
      withShare(html("span", { class: "mean" }), mean),
      withShare(html("span", { class: "peak" }), Math.max(0, peak - mean)),
    ),
    html("small", {}, `${count(saturated)} of ${plural(requests, "request")} over 80% full`),
  );
}

function bandView(band: ContextView["bands"][number] | undefined): HTMLElement {
  if (!band) return html("td", { class: "blank" });
  const { malformed, loops, calls, followed, failed, slips, lowestRate } = band;
  const all = Math.max(calls, followed);
  if (all === 0) return html("td", {}, html("small", {}, "no calls"));
  // An older store counted only the malformed calls.
  const rest = [
    followed > 0 ? `${percent(slips, followed)} slips` : `${percent(malformed, calls)} malformed`,
    ...(loops > 0 ? [`${percent(loops, all)} loops`] : []),
  ];
  const cell = html(
    "div",
    { class: "cell" },
    followed > 0 ? percent(failed, followed) : "?",
    html("small", {}, ` of ${count(followed || calls)}`),
    html("small", { class: "own-line" }, ` ${rest.join(", ")}`),
  );
  return html("td", {}, shaded(cell, lowestRate));
}

export function contextView(models: ContextView[]): Child[] {
  if (models.length === 0)
    return [
      muted(
        ...prose(
          "No prompt was measured here. `toolmend run`, the gateway and `repairFetch` see prompts; the MCP proxy does not.",
        ),
      ),
    ];
  const sizes = [...new Set(models.flatMap(({ bands }) => bands.map(({ upTo }) => upTo)))].sort((a, b) => a - b);
  return [
    table(
      "Failed calls by prompt size",
      ["Model", "How full its prompts are", ...sizes.map((size) => `Up to ${tokens(size)}`)],
      models.map((stats) => [
        html(
          "span",
          {},
          stats.model,
          stats.server !== undefined && html("span", { class: "muted" }, ` on ${stats.server}`),
          html("small", { class: stats.verdict.isWorse ? "rising own-line" : "own-line" }, ` ${stats.verdict.text}`),
        ),
        fullnessView(stats),
        ...sizes.map((size) => bandView(stats.bands.find(({ upTo }) => upTo === size))),
      ]),
    ),
  ];
}
