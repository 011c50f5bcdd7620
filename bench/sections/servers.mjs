// Has real Ollama and llama.cpp servers run a puppet model that errs, for official clients and for real agents.
// The first run installs about 1 GB into SERVERS_DIR.
import { join } from "node:path";
import { AGENTS } from "../agent-setups.mjs";
import { install, missingRequirement } from "../install-agents.mjs";
import { table, target, times } from "../report.mjs";
import { installServer, runIsolated, SERVERS } from "../servers/real-servers.mjs";
import { STEPS } from "../servers/scripts.mjs";

const NAMES = Object.keys(SERVERS);
const TASK_AGENTS = ["pi", "codex"];

function score(trials) {
  const sent = trials.reduce((sum, trial) => sum + trial.sent, 0);
  return `${sent - trials.flatMap(({ failed }) => failed).length} of ${sent}`;
}

function faultRuns(folder) {
  const results = NAMES.map((name) => runIsolated("fault-trial.mjs", name, join(folder, name)));
  const rows = results.flatMap((result, at) => result.rows.map((row) => ({ server: NAMES[at], ...row })));
  const scores = (some) => ["alone", "mended"].map((way) => score(some.map((row) => row[way])));
  table(
    "Faulty replies that end in a good call",
    ["Server", "Dialect", "Alone", "With the gateway", "Still failing"],
    [
      ...rows.map((row) => [row.server, row.dialect, ...scores([row]), [...new Set(row.mended.failed)].join(", ")]),
      ["All", "", ...scores(rows), ""],
    ],
  );
  target(
    "with toolmend, every faulty reply ends in a good call",
    rows.every(({ mended }) => mended.failed.length === 0),
  );
  const [without, asked] = results.find(({ logprobs }) => logprobs).logprobs;
  table(
    "A streamed reply of 40 tokens from Ollama",
    ["", "Without logprobs", "With them", "Ratio"],
    ["milliseconds", "bytes"].map((key) => [
      key,
      Math.round(without[key]),
      Math.round(asked[key]),
      times(asked[key] / without[key]),
    ]),
  );
}

function taskRuns(folder) {
  const stepsDone = (name, agent, way) =>
    runIsolated("task-trial.mjs", name, agent, join(folder, "tasks", name, agent, way), way);
  const rows = NAMES.flatMap((name) =>
    TASK_AGENTS.map((agent) => [name, agent, stepsDone(name, agent, "direct"), stepsDone(name, agent, "run")]),
  );
  table(`Steps done, of a task of ${STEPS.length}`, ["Server", "Agent", "Alone", "With toolmend run"], rows);
  target(
    "with toolmend, each agent finishes its task on each server",
    rows.every((row) => row.at(-1) === STEPS.length),
  );
}

export function measure(folder) {
  const missing = missingRequirement();
  if (missing) return console.log(`\nskipped the real servers: they need ${missing}`);
  for (const name of NAMES) installServer(name);
  for (const agent of TASK_AGENTS) install(agent, AGENTS[agent]);
  faultRuns(join(folder, "servers"));
  taskRuns(join(folder, "servers"));
}
