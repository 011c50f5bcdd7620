import type { Overview } from "./api.js";
import { type Child, html } from "./dom.js";
import { capitalised, checked, count, isAllObserved, malformed, outcomeLabel, percent, tokens } from "./format.js";

export function totalsView({ totals, worth, failedReplies }: Overview): Child[] {
  const figure = (style: string, name: string, value: number | string, detail: string): HTMLElement =>
    html(
      "div",
      { class: "total" },
      html("dt", { class: style }, name),
      html("dd", {}, typeof value === "number" ? count(value) : value, html("small", {}, ` ${detail}`)),
    );
  const outcome = (name: "repaired" | "tolerated" | "rejected", more = ""): HTMLElement =>
    figure(
      `key ${name}`,
      capitalised(outcomeLabel(name, isAllObserved(totals))),
      totals[name],
      percent(totals[name], checked(totals)) + more,
    );
  const sum = (name: "count" | "rescued"): number => failedReplies.reduce((total, reply) => total + reply[name], 0);
  const followed = totals.calls - totals.noResult;
  const judged = worth.retriesWorked + worth.retriesFailed;
  const worked = judged > 0 ? `; ${percent(worth.retriesWorked, judged)} worked` : "";
  const answered = totals.repairedSucceeded + totals.repairedFailed;
  const unchecked = totals.unchecked > 0 ? `, ${count(totals.unchecked)} unchecked` : "";
  return [
    figure("", "Calls", totals.calls, `${percent(malformed(totals), checked(totals))} malformed${unchecked}`),
    outcome("repaired", answered > 0 ? `; ${percent(totals.repairedSucceeded, answered)} worked` : ""),
    totals.tolerated > 0 && outcome("tolerated"),
    outcome("rejected"),
    figure(
      "key errors",
      "Failed",
      followed > 0 ? totals.failed : "?",
      followed > 0 ? percent(totals.failed, followed) : "not known",
    ),
    totals.loops > 0 && figure("", "Loops", totals.loops, ""),
    failedReplies.length > 0 && figure("", "Failed replies", sum("count"), `${count(sum("rescued"))} rescued`),
    worth.savedTurns > 0 &&
      figure(
        "",
        "Turns saved",
        worth.savedTurns,
        worth.savedTokens > 0 ? `about ${tokens(Number(worth.savedTokens.toPrecision(2)))} tokens` : "",
      ),
    worth.retries > 0 && figure("", "Hidden requests", worth.retries, `${tokens(worth.retryTokens)} tokens${worked}`),
  ];
}
