import type { Finding } from "../commands/check/findings.js";
import type { Score } from "../commands/check/scores.js";
import { isBeyondChance, isDone, modelsDiffer } from "../commands/check/scores.js";
import { TASKS } from "../commands/check/tasks.js";
import type { Trial } from "../commands/check/trial.js";
import { formatNamedRows, wrapped } from "../report/columns.js";
import { plural } from "../text/display.js";

export interface CheckedModel extends Score {
  model: string;
  trials: Trial[];
  findings: Finding[];
}

/** Such as `parse-number 3, empty 1`. */
function tally(names: string[]): string {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts]
    .sort(([, a], [, b]) => b - a)
    .map(([name, count]) => `${name} ${count}`)
    .join(", ");
}

function ranking(ranked: CheckedModel[]): string[] {
  const table = formatNamedRows(
    { names: ["model"], figures: ["tasks", "alone", "with toolmend", "made worse"] },
    ranked.map(({ model, tasks, alone, withToolmend, worse }) => ({
      names: [model],
      figures: [tasks, alone, withToolmend, worse.length],
    })),
  ).split("\n");
  const [first, second] = ranked;
  const isClose = first && second && !modelsDiffer(first.trials, second.trials);
  return isClose ? [...table, "The gap between the first two is too small to mean anything."] : table;
}

function details({ model, trials, gained, worse, findings }: CheckedModel): string[] {
  const failing = trials.filter(({ helped }) => !isDone(helped));
  const wrong = (run: "alone" | "helped"): number =>
    trials.filter((trial) => trial[run].ending === "wrong action").length;
  const isSlight = gained.length + worse.length > 0 && !isBeyondChance(gained.length, worse.length);
  const lines = [
    trials.length < TASKS.length && `Stopped after ${trials.length} of ${TASKS.length} tasks.`,
    gained.length > 0 &&
      `Gained ${plural(gained.length, "task")}. Causes: ${tally(gained.flatMap(({ causes }) => [...causes])) || "chance"}.`,
    worse.length > 0 && `Made worse: ${worse.map(({ task, helped }) => `${task.name} (${helped.ending})`).join(", ")}.`,
    isSlight && "The difference is too small to mean anything.",
    failing.length > 0
      ? `Not done with toolmend: ${tally(failing.map(({ helped }) => helped.ending))}.`
      : "All tasks were done with toolmend.",
    wrong("alone") + wrong("helped") > 0 &&
      `Wrong actions that ran: ${wrong("alone")} alone, ${wrong("helped")} with toolmend.`,
    ...findings.map(({ code, message }) => `${code}: ${message}`),
  ];
  return ["", model, ...lines.flatMap((line) => (line ? `  ${line}` : []))].flatMap(wrapped);
}

function advice(ranked: CheckedModel[], base: URL): string[] {
  const helped = ranked.filter(({ gained, worse }) => gained.length > worse.length);
  if (helped.length === 0) {
    const areToolsUnseen = ranked.every(({ findings }) => findings.some(({ code }) => code === "tools-not-seen"));
    return [`toolmend would add little ${areToolsUnseen ? "until the model sees its tools" : "here"}.`];
  }
  const isSure = helped.some(({ gained, worse }) => isBeyondChance(gained.length, worse.length));
  const address = /^[\w:/.%-]+$/.test(base.href) ? base.href : `'${base.href.replaceAll("'", "%27")}'`;
  const needsAll = helped.some(({ trials }) => trials.at(-1)?.textCalls === "all");
  const flags = `--upstream ${address}${needsAll ? " --text-calls all" : ""}`;
  return [
    isSure ? "toolmend helps here. To use it:" : "toolmend may add little here. To try it on your own work:",
    `  toolmend gateway ${flags}`,
    `  toolmend run ${flags} -- AGENT`,
  ];
}

/** The lines for a person. The best model comes first. */
export function checkReport(ranked: CheckedModel[], base: URL): string[] {
  if (ranked.length === 0) return ["No task was finished."];
  return [...ranking(ranked), ...ranked.flatMap(details), "", ...advice(ranked, base)];
}
