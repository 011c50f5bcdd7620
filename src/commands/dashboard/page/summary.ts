import type { Overview, Totals } from "./api.js";
import { type Child, html, muted, prose } from "./dom.js";
import {
  CLOCK,
  capitalised,
  checked,
  count,
  isAllObserved,
  malformed,
  moment,
  outcomeLabel,
  percent,
  plural,
} from "./format.js";

const EMPTY =
  "No calls yet. Start an agent with `toolmend run`, or put the proxy in front of a server with `toolmend wrap`, and they appear here.";

function headline({ totals, models, names, fromLogs }: Overview): Child[] {
  const [worst] = models;
  if (names.model.length === 0) return fromLogs ? ["The logs hold no tool calls."] : prose(EMPTY);
  if (!worst) return ["No calls match these filters."];
  if (checked(totals) === 0) return ["None of these calls could be checked against a schema."];
  if (malformed(totals) === 0) return ["Every checked call was valid as sent."];
  return [
    html("strong", {}, worst.model),
    models.length > 1 ? ` fails most of ${plural(models.length, "model")}: ` : ": ",
    html("strong", {}, percent(worst.malformedRate)),
    ` of its ${plural(worst.checked, "call")} ${malformed(worst) === 1 ? "was" : "were"} malformed.`,
  ];
}

export function headlineView(overview: Overview): Child[] {
  const { since, totals, fromLogs, models } = overview;
  const cause = models[0]?.causes[0];
  const remarks = [
    cause !== undefined &&
      `Its usual ${cause.kind === "rule" ? "repair" : "problem"} is \`${cause.name}\`: ${cause.description.replace(/^./, (first) => first.toLowerCase())}`,
    since !== null && `Counted since ${moment(since, CLOCK)}.`,
    fromLogs && "These calls come from logs. The counts show what toolmend would have done.",
    !fromLogs &&
      totals.observed > 0 &&
      `Observe mode sent ${plural(totals.observed, "call")} on unchanged. The counts show what toolmend would have done.`,
  ].filter((remark) => remark !== false);
  return [
    html("p", { class: "lead" }, ...headline(overview)),
    remarks.length > 0 && muted(...prose(remarks.join(" "))),
  ];
}

export function totalsView(totals: Totals): Child[] {
  const figure = (style: string, name: string, value: number, detail: string): HTMLElement =>
    html(
      "div",
      { class: "total" },
      html("dt", { class: style }, name),
      html("dd", {}, count(value), html("small", {}, ` ${detail}`)),
    );
  const outcome = (name: "repaired" | "tolerated" | "rejected", more = ""): HTMLElement =>
    figure(
      `key ${name}`,
      capitalised(outcomeLabel(name, isAllObserved(totals))),
      totals[name],
      percent(totals[name], checked(totals)) + more,
    );
  const answered = totals.repairedSucceeded + totals.repairedFailed;
  const unchecked = totals.unchecked > 0 ? `, ${count(totals.unchecked)} unchecked` : "";
  return [
    figure("", "Calls", totals.calls, `${percent(malformed(totals), checked(totals))} malformed${unchecked}`),
    outcome("repaired", answered > 0 ? `; ${percent(totals.repairedSucceeded, answered)} worked` : ""),
    outcome("tolerated"),
    outcome("rejected"),
    figure("key errors", "Tool errors", totals.toolErrors, percent(totals.toolErrors, totals.calls)),
    figure("", "Loops", totals.loops, ""),
    totals.retries > 0 && figure("", "Retries", totals.retries, plural(totals.retryTokens, "token")),
  ];
}
