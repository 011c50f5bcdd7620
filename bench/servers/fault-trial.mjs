// Has one server's puppet make every fault, alone and behind the gateway, and prints the outcomes as JSON.
// Usage, in namespaces of its own: node fault-trial.mjs SERVER FOLDER
import { spawn } from "node:child_process";
import { once } from "node:events";
import { CLI } from "../processes.mjs";
import { median } from "../timing.mjs";
import { ask, isGoodCall } from "./clients.mjs";
import { SERVERS, startServer } from "./real-servers.mjs";
import { cueFor, FAULTS_SCRIPT } from "./scripts.mjs";

const [name, folder] = process.argv.slice(2);
const { dialects, faults } = SERVERS[name];
const server = await startServer(name, folder, FAULTS_SCRIPT);

/** A new gateway each time, so that none has learned from an earlier dialect. */
async function behindGateway(work) {
  const args = [CLI, "gateway", "--upstream", `${server.origin}/v1`, "--listen", "0"];
  const gateway = spawn(process.execPath, args, { env: { HOME: folder }, stdio: ["ignore", "ignore", "pipe"] });
  const said = String(await once(gateway.stderr, "data"));
  const [, origin] = /listening on (\S+)/.exec(said) ?? [];
  if (!origin) throw new Error(`the gateway did not start: ${said}`);
  return work({ origin }).finally(() => gateway.kill());
}

async function trial(dialect, route) {
  if (!isGoodCall(await ask(dialect, route, cueFor("valid"), { stream: false })))
    throw new Error(`${name} did not even give the valid call`);
  // Only these two dialects can show the text that the server swallowed.
  const asked = faults.filter((fault) => fault !== "stubborn" || ["chat", "ollama"].includes(dialect));
  const failed = [];
  for (const fault of asked)
    for (const stream of [false, true])
      if (!(await ask(dialect, route, cueFor(fault), { stream }).then(isGoodCall, () => false))) failed.push(fault);
  return { sent: 2 * asked.length, failed };
}

/** The time and the bytes of a streamed reply of 40 tokens, with `logprobs` and without, in turns. */
async function costOfLogprobs() {
  const rounds = [];
  for (let round = 0; round < 41; round++) {
    const pair = [];
    for (const logprobs of [false, true]) {
      const messages = [{ role: "user", content: cueFor("prose") }];
      const body = JSON.stringify({ model: "puppet", messages, stream: true, temperature: 0, logprobs });
      const start = performance.now();
      const { length } = await (await fetch(`${server.origin}/v1/chat/completions`, { method: "POST", body })).text();
      pair.push({ milliseconds: performance.now() - start, bytes: length });
    }
    rounds.push(pair);
  }
  const medianOf = (at, key) => median(rounds.map((pair) => pair[at][key]));
  return [0, 1].map((at) => ({ milliseconds: medianOf(at, "milliseconds"), bytes: medianOf(at, "bytes") }));
}

const rows = [];
for (const dialect of dialects)
  rows.push({
    dialect,
    alone: await trial(dialect, server),
    mended: await behindGateway((gateway) => trial(dialect, gateway)),
  });
console.log(JSON.stringify({ rows, logprobs: name === "ollama" ? await costOfLogprobs() : undefined }));
await server.stop();
