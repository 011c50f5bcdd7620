import type { ModelView, Overview } from "./api.js";
import { type Child, html, muted, prose } from "./dom.js";
import { CLOCK, checked, count, moment, percent, plural } from "./format.js";

const EMPTY =
  "No calls yet. Start an agent with `toolmend run`, or put the proxy in front of a server with `toolmend wrap`, and they appear here. `toolmend dashboard --logs` shows the calls that your agents have made so far.";

const strong = (text: string): HTMLElement => html("strong", {}, text);

/** The model whose calls most surely fail, for whatever cause. */
function failingMost(models: ModelView[]): ModelView | undefined {
  return models.filter(({ failed }) => failed > 0).sort((a, b) => b.lowestFailureRate - a.lowestFailureRate)[0];
}

function failuresOf({ model, failureRate, calls, noResult }: ModelView): Child[] {
  return [
    strong(model),
    ": ",
    strong(percent(failureRate ?? 0)),
    ` of its ${plural(calls - noResult, "call")} failed.`,
  ];
}

function slipsOf(worst: ModelView, { models, standing }: Overview): Child[] {
  const { model, slipRate, tries, lost } = worst;
  if (standing === "too-few") return ["There are too few calls to say which model fails most."];
  const rate = [strong(percent(slipRate)), ` of its ${plural(tries, lost > 0 ? "attempt" : "call")}`];
  if (standing === "worst")
    return [strong(model), ` slips most of ${plural(models.length, "model")}, in `, ...rate, "."];
  const caveat = {
    only: "",
    close: " No model is clearly the worst.",
    "others-too-few": ` The other ${models.length === 2 ? "model has" : "models have"} too few calls to compare.`,
  };
  return [strong(model), " slips in ", ...rate, `.${caveat[standing]}`];
}

function withoutFailures({ totals, failedReplies }: Overview): string {
  if (failedReplies.length > 0) return "No call failed, but some requests brought no usable reply.";
  if (checked(totals) === 0) return "None of these calls could be checked against a schema.";
  return "Every checked call was valid as sent.";
}

function lead(overview: Overview): { subject?: ModelView; text: Child[] } {
  const { models, names, fromLogs, standing } = overview;
  const [worst] = models;
  if (names.model.length === 0) return { text: fromLogs ? ["The logs hold no tool calls."] : prose(EMPTY) };
  if (!worst) return { text: ["No calls match these filters."] };
  if (worst.slipRate > 0)
    return { subject: standing === "too-few" ? undefined : worst, text: slipsOf(worst, overview) };
  const failing = failingMost(models);
  return failing ? { subject: failing, text: failuresOf(failing) } : { text: [withoutFailures(overview)] };
}

export function headlineView(overview: Overview): Child[] {
  const { since, totals, fromLogs, models, notes } = overview;
  const { subject, text } = lead(overview);
  const reason = subject?.reasons[0];
  const kind = reason?.kind === "rule" ? "repair" : reason?.kind === "problem" ? "problem" : "cause";
  const failing = failingMost(models);
  // The lead is about slips, which a model's other failures may dwarf.
  const failsMore =
    failing !== undefined && subject?.slipRate !== 0 && failing.lowestFailureRate > 2 * (models[0]?.slipRate ?? 0);
  const remarks = [
    reason &&
      `Its usual ${kind} is \`${reason.name}\`: ${reason.description.replace(/^./, (first) => first.toLowerCase())}`,
    totals.noResult > 0 && `How ${count(totals.noResult)} of the calls ended is not known.`,
    since !== null && `Counted since ${moment(since, CLOCK)}.`,
    fromLogs && "These calls come from logs, so the counts show what toolmend would have done.",
    !fromLogs &&
      totals.observed > 0 &&
      `Observe mode sent ${plural(totals.observed, "call")} on unchanged. The counts show what toolmend would have done.`,
    ...notes,
  ].filter(Boolean);
  return [
    html("p", { class: "lead" }, ...text),
    remarks.length > 0 && muted(...prose(remarks.join(" "))),
    failsMore && html("p", {}, ...failuresOf(failing)),
  ];
}
