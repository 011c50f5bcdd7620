// Sends faulty calls to the usual Python clients, alone and through `toolmend run`.
// The first run installs them into AGENTS_DIR.
import { join } from "node:path";
import { programIn } from "../agent-setups.mjs";
import { install, isolated, missingRequirement } from "../install-agents.mjs";
import { table, target } from "../report.mjs";

const CLIENTS = {
  install: ["openai==3.76.1", "anthropic==2.25.0", "ollama==0.6.5", "litellm==1.114.2", "pydantic-ai-slim==2.82.0"],
  isPython: true,
  bin: "litellm",
};

const score = (results) => `${results.filter(({ isRight }) => isRight).length} of ${results.length}`;

export function measure(folder) {
  const missing = missingRequirement();
  if (missing) return console.log(`\nskipped the Python clients: they need ${missing}`);
  install("python", CLIENTS);
  const python = programIn("python", { ...CLIENTS, bin: "python" });
  const [direct, run] = ["direct", "run"].map((way) =>
    isolated("python/trial.mjs", python, join(folder, "python", way), way),
  );
  const row = (name, isIn) => [name, score(direct.filter(isIn)), score(run.filter(isIn))];
  const names = [...new Set(run.map(({ client }) => client))];
  table(
    "Faulty calls that reach a Python program right, whole and streamed",
    ["Client", "Alone", "With toolmend run"],
    [...names.map((name) => row(name, ({ client }) => client === name)), row("All", () => true)],
  );
  const failed = run.filter(({ isRight }) => !isRight);
  for (const { client, fault, seen } of failed) console.log(`${client} got ${fault} as ${seen}`);
  target("with toolmend, every Python client gets every call right", failed.length === 0);
}
