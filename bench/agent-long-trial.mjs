// Takes one agent through a long run with its history shortened, and prints how that went, as JSON.
// Usage, in a network namespace that has only loopback: node agent-long-trial.mjs AGENT FOLDER [RUN_FLAG...]
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { AGENTS, TASK } from "./agent-setups.mjs";
import { projectIn, runAgent } from "./run-agent.mjs";

const FILES = 40;
const LINES = 150;

const [name, folder, ...flags] = process.argv.slice(2);
const cwd = projectIn(folder);
const [tool, key, , required] = AGENTS[name].shell;
const parts = Array.from({ length: FILES }, (_, index) => `part-${index}.txt`);
for (const part of parts)
  writeFileSync(
    join(cwd, part),
    Array.from({ length: LINES }, (_, line) => `${part}, line ${line}: some plain words to fill it\n`).join(""),
  );
// The first one fails in its work. A slip, such as a wrong path, would be no open problem.
const commands = ["touch --never stamp", ...parts.map((part) => `cat ${part}`), "touch finished"];
const replies = commands.map((command, index) => ({
  text: index % 10 === 5 ? `I have read ${index - 1} of ${FILES} parts.` : undefined,
  calls: [{ id: `call_${index}`, name: tool, args: JSON.stringify({ [key]: command, ...required }) }],
}));

const requests = (await runAgent(name, folder, replies, flags)).map((body) => JSON.stringify(body));
const last = requests.at(-1) ?? "";
console.log(
  JSON.stringify({
    isFinished: existsSync(join(cwd, "finished")) && requests.length === commands.length + 1,
    // The task, the error that was never put right, and the newest file.
    keepsWhatMatters: [TASK, "unrecognized option", `${parts.at(-1)}, line ${LINES - 1}`].every((text) =>
      last.includes(text),
    ),
    peakTokens: Math.max(...requests.map((text) => text.length)) / 4,
  }),
);
