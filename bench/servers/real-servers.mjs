// Installs and starts Ollama and llama.cpp. They run with an empty environment, and are for a namespace of their own.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ISOLATED } from "../install-agents.mjs";
import { local } from "../processes.mjs";
import { puppetFor } from "./puppet.mjs";

const SERVERS_DIR = process.env.SERVERS_DIR ?? join(tmpdir(), "toolmend-servers");
const textOf = (name) => readFileSync(local(`servers/${name}`), "utf8");

export const SERVERS = {
  ollama: {
    install: "ollama=0.24.0=cpu*",
    bin: "ollama",
    origin: "http://127.0.0.1:11434",
    start: (window) => ({ args: ["serve"], env: { OLLAMA_CONTEXT_LENGTH: window } }),
    load: ["create", "puppet", "-f", "Modelfile"],
    dialects: ["chat", "responses", "messages", "ollama"],
    faults: "number key link missing name comma quotes newline xml leak empty stubborn".split(" "),
  },
  "llama.cpp": {
    install: "llama.cpp=9222=cpu*",
    bin: "llama-server",
    origin: "http://127.0.0.1:8080",
    start: (window) => ({ args: ["-m", "puppet.gguf", "--jinja", "-c", window, "-np", 1, "-t", 1, "--temp", 0] }),
    dialects: ["chat", "responses", "messages"],
    // Its grammar rules out wrong names, keys, types and JSON.
    hasGrammar: true,
    faults: ["link", "leak", "empty"],
  },
};

const programOf = (name) => join(SERVERS_DIR, name, "bin", SERVERS[name].bin);

export function installServer(name) {
  if (existsSync(programOf(name))) return;
  const args = ["create", "-y", "-q", "-p", join(SERVERS_DIR, name), "-c", "conda-forge", SERVERS[name].install];
  execFileSync("micromamba", args);
}

/** Runs a script of this folder with no network but loopback, and gives the JSON that it prints. What it starts ends with it. */
export function runIsolated(script, ...args) {
  const command = ["-pf", "--mount-proc", ...ISOLATED, process.execPath, local(`servers/${script}`), ...args];
  return JSON.parse(execFileSync("unshare", command, { stdio: "pipe", encoding: "utf8" }));
}

async function waitFor(origin) {
  for (let tries = 0; tries < 600; tries++) {
    if ((await fetch(`${origin}/v1/models`).catch(() => undefined))?.ok) return;
    await sleep(100);
  }
  throw new Error(`nothing answers at ${origin}`);
}

/** Serves the model `puppet` with this script. `parser` names one of Ollama's own, in place of the template's. */
export async function startServer(name, folder, script, { window = 4096, parser } = {}) {
  const { origin, start, load } = SERVERS[name];
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "puppet.gguf"), puppetFor(script, textOf("template.jinja")));
  const ownParser = parser ? `RENDERER ${parser}\nPARSER ${parser}\n` : "";
  writeFileSync(join(folder, "Modelfile"), textOf("Modelfile") + ownParser);
  const { args, env } = start(window);
  const options = { cwd: folder, env: { HOME: folder, ...env }, stdio: "ignore" };
  const server = spawn(programOf(name), args, options);
  const exited = once(server, "exit");
  await waitFor(origin);
  if (load) execFileSync(programOf(name), load, options);
  return { origin, stop: () => server.kill() && exited };
}
