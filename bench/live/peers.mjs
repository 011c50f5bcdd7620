// The proxies that toolmend is compared with, each with its default settings.
import { spawn } from "node:child_process";
import { repairFetch } from "../../dist/fetch/index.js";
import { waitFor } from "../servers/real-servers.mjs";
import { pythonProgram } from "./install.mjs";

const FORGE_BACKENDS = { ollama: "openai", "llama.cpp": "llamaserver" };

const PEERS = {
  "forge-guardrails": (origin, server) => ["forge.proxy", "--backend-url", origin, "--backend", FORGE_BACKENDS[server]],
  toolrails: (origin) => ["toolrails", "--ollama", origin],
};

/** For each way of reaching the server at `origin`, the address and the `fetch` to use. */
export async function startContestants(origin, server, env, firstPort = 4200) {
  const contestants = {
    alone: { origin, send: fetch },
    toolmend: { origin, send: repairFetch({ store: "off", onWarning() {} }) },
  };
  const children = [];
  for (const [name, argsFor] of Object.entries(PEERS)) {
    const port = firstPort + children.length;
    const args = ["-m", ...argsFor(origin, server), "--port", String(port)];
    children.push(spawn(pythonProgram("python"), args, { env, stdio: "ignore" }));
    contestants[name] = { origin: `http://127.0.0.1:${port}`, send: fetch };
    await waitFor(contestants[name].origin);
  }
  return { contestants, stop: () => children.map((child) => child.kill()) };
}
