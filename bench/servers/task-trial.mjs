// Has a real agent do a task on a real server whose puppet errs, and prints how many of its steps were done.
// Usage, in namespaces of its own: node task-trial.mjs SERVER AGENT FOLDER direct|run
import { existsSync } from "node:fs";
import { join } from "node:path";
import { AGENTS, programIn, TASK } from "../agent-setups.mjs";
import { CLI } from "../processes.mjs";
import { projectIn, runProgram, writeHome } from "../run-agent.mjs";
import { SERVERS, startServer } from "./real-servers.mjs";
import { cueFor, STEPS, taskScript } from "./scripts.mjs";

const [name, agent, folder, way] = process.argv.slice(2);
const { shell, start } = AGENTS[agent];
const script = taskScript(shell, cueFor("task"), SERVERS[name].hasGrammar);
const server = await startServer(name, join(folder, "server"), script, { window: 65536 });

const { files, env, args } = start(server.origin, "puppet");
writeHome(folder, files);
const command = [
  programIn(agent, AGENTS[agent]),
  ...args.map((word) => (word === TASK ? `${TASK} ${cueFor("task")}` : word)),
];
await runProgram(way === "run" ? [process.execPath, CLI, "run", "--", ...command] : command, folder, env);
console.log(STEPS.filter((step) => existsSync(join(projectIn(folder), step))).length);
await server.stop();
