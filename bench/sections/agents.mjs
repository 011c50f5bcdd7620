// Sends real coding agents faulty calls, and takes them through a long run.
// The first run installs about 2.4 GB into AGENTS_DIR.
// AGENTS=codex,pi chooses some of them.
import { join } from "node:path";
import { AGENTS } from "../agent-setups.mjs";
import { install, isolated, missingRequirement } from "../install-agents.mjs";
import { table, target } from "../report.mjs";

const trial = (name, folder, way) => isolated("agent-trial.mjs", name, join(folder, "agents", name, way), way);

function longRuns(names, folder) {
  const ways = [[], ["--mask-above", "40k"], ["--reset-above", "40k"]];
  const runs = names.map((name) =>
    ways.map((flags, index) =>
      isolated("agent-long-trial.mjs", name, join(folder, "long", name, String(index)), ...flags),
    ),
  );
  const wentWell = ({ isFinished, keepsWhatMatters }) => isFinished && keepsWhatMatters;
  const cell = (run) => `${Math.round(run.peakTokens / 1000)}k${wentWell(run) ? "" : ", failed"}`;
  table(
    "The largest request of a run of 42 steps, in tokens",
    ["Agent", "Unshortened", ...ways.slice(1).map((flags) => flags.join(" "))],
    names.map((name, index) => [name, ...runs[index].map(cell)]),
  );
  target(
    "every agent finishes the run with each option, and its task, open error and newest result are still there",
    runs.flat().every(wentWell),
  );
}

function mcpRuns(names, folder) {
  const [proxy, both] = ["direct", "run"].map((way) =>
    names.map((name) => isolated("agent-mcp-trial.mjs", name, join(folder, "mcp", name, way), way)),
  );
  table(
    "Faulty MCP calls, with the proxy in front of the server",
    ["Agent", "Repaired by the proxy", "Rejected by the agent", "The same, with toolmend run", "Shows notes"],
    names.map((name, index) => {
      const { repaired, failed, showsNote } = proxy[index];
      return [
        name,
        ...[repaired, failed, both[index].failed].map(({ length }) => String(length)),
        showsNote ? "yes" : "no",
      ];
    }),
  );
  target(
    "behind the proxy no call does harm, and every agent shows the model a rejection and a structured result",
    proxy.every((run) => run.showsRejection && run.showsStructuredResult) &&
      ![...proxy, ...both].some((run) => run.didHarm),
  );
}

function score(trials) {
  const [sent, failed] = ["sent", "failed"].map((list) => trials.flatMap((result) => result[list]).length);
  return `${sent - failed} of ${sent}`;
}

export function measure(folder) {
  const missing = missingRequirement();
  if (missing) return console.log(`\nskipped the real agents: they need ${missing}`);
  const names = process.env.AGENTS?.split(",") ?? Object.keys(AGENTS);
  const unknown = names.find((name) => !Object.hasOwn(AGENTS, name));
  if (unknown !== undefined)
    throw new Error(`there is no agent ${unknown}; choose from ${Object.keys(AGENTS).join(", ")}`);
  for (const name of names) install(name, AGENTS[name]);
  const [direct, run] = ["direct", "run"].map((way) => names.map((name) => trial(name, folder, way)));
  table(
    "Faulty calls overcome with no failed turn",
    ["Agent", "Alone", "With toolmend run", "Still failing"],
    [
      ...names.map((name, index) => [
        AGENTS[name].install,
        score([direct[index]]),
        score([run[index]]),
        run[index].failed.join(", "),
      ]),
      ["All", score(direct), score(run), ""],
    ],
  );
  target(
    "with toolmend, every agent overcomes every fault",
    run.every(({ failed }) => failed.length === 0),
  );
  mcpRuns(names, folder);
  longRuns(names, folder);
}
