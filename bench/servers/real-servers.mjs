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
    start: (_model, window) => ({ args: ["serve"], env: { OLLAMA_CONTEXT_LENGTH: window } }),
    load: (model) => ["create", model, "-f", "Modelfile"],
    dialects: ["chat", "responses", "messages", "ollama"],
    faults: "number key link missing name comma quotes newline xml leak empty stubborn".split(" "),
  },
  "llama.cpp": {
    install: "llama.cpp=9222=cpu*",
    bin: "llama-server",
    origin: "http://127.0.0.1:8080",
    start: (model, window) => ({
      args: ["-m", `${model}.gguf`, "--jinja", "-c", window, "-np", 1, "-t", 1, "--temp", 0],
    }),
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

/** Runs a script, given from this folder, with no network but loopback, and gives the JSON that it prints. What it starts ends with it. */
export function runIsolated(script, ...args) {
  const command = ["-pf", "--mount-proc", ...ISOLATED, process.execPath, local(`servers/${script}`), ...args];
  return JSON.parse(execFileSync("unshare", command, { stdio: "pipe", encoding: "utf8" }));
}

export async function waitFor(origin) {
  for (let tries = 0; tries < 600; tries++) {
    if ((await fetch(`${origin}/v1/models`).catch(() => undefined))?.ok) return;
    await sleep(100);
  }
  throw new Error(`nothing answers at ${origin}`);
}

/** Serves the file `MODEL.gguf` of this folder, whose `Modelfile` is for Ollama. `run` gives the server's program a command. */
export async function serve(name, folder, model, { window = 4096, flags = [] } = {}) {
  const { origin, start, load } = SERVERS[name];
  const { args, env } = start(model, window);
  const options = { cwd: folder, env: { HOME: folder, ...env }, stdio: "ignore" };
  const server = spawn(programOf(name), [...args, ...flags], options);
  const exited = once(server, "exit");
  await waitFor(origin);
  const run = (...words) => execFileSync(programOf(name), words, { ...options, stdio: "pipe", encoding: "utf8" });
  if (load) run(...load(model));
  return { origin, run, stop: () => server.kill() && exited };
}

/** Serves the model `puppet` with this script. `parser` names one of Ollama's own, in place of the template's. */
export function startServer(name, folder, script, { window, parser } = {}) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "puppet.gguf"), puppetFor(script, textOf("template.jinja")));
  const ownParser = parser ? `RENDERER ${parser}\nPARSER ${parser}\n` : "";
  writeFileSync(join(folder, "Modelfile"), textOf("Modelfile") + ownParser);
  return serve(name, folder, "puppet", { window });
}
