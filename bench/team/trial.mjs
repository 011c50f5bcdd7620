// Runs examples/team/ as it stands, restarts one gateway under load, and prints what happened as JSON.
// It is the first process of a namespace, so all that it starts ends with it.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { CLI, local } from "../processes.mjs";
import { linkTo } from "./network.mjs";

const folder = process.argv[2];
const example = (name) => local(`../examples/team/${name}`);
const env = { PATH: process.env.PATH, HOME: folder, TOOLMEND_HOME: join(folder, "data") };
const PROMETHEUS = "127.0.0.1:9090";
const RESTART_AFTER = 11_000;

const start = (command, ...args) => spawn(command, args, { env, stdio: "ignore" });

async function until(what, check) {
  for (const end = Date.now() + 40_000; Date.now() < end; await delay(100))
    if (await check().catch(() => false)) return;
  throw new Error(`waited in vain for ${what}`);
}

const answers = (port) =>
  until(`port ${port}`, async () => (await fetch(`http://127.0.0.1:${port}/toolmend/health`)).ok);

/** With the unit's own command line. */
async function startGateway(port) {
  const [, line] = /^ExecStart=.*? toolmend (.*)/m.exec(readFileSync(example("toolmend@.service"), "utf8"));
  const gateway = start(process.execPath, CLI, ...line.replaceAll("%i", port).split(" "));
  await answers(port);
  return gateway;
}

async function startOnEveryAddress(port) {
  const args = [CLI, "gateway", "--host", "0.0.0.0", "--listen", port, "--upstream", "http://127.0.0.1:11434/v1"];
  start(process.execPath, ...args, "--store", "off");
  await answers(port);
}

function startNginx() {
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`);
  const http = `${temporary.join(" ")} access_log off; add_header x-gateway $upstream_addr; include "${example("nginx.conf")}";`;
  writeFileSync(join(folder, "nginx.conf"), `daemon off; user root; pid nginx.pid; events {} http { ${http} }`);
  start("nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr");
  return answers(4140);
}

async function query(expression) {
  const reply = await fetch(`http://${PROMETHEUS}/api/v1/query?query=${encodeURIComponent(expression)}`);
  return (await reply.json()).data.result;
}

function bothScraped() {
  const expression = `up == 1 and timestamp(up) > ${Date.now() / 1000}`;
  return until("a scrape of both gateways", async () => (await query(expression)).length === 2);
}

async function stop(gateway) {
  gateway.kill("SIGTERM");
  return (await once(gateway, "exit"))[0];
}

mkdirSync(folder, { recursive: true });
start(process.execPath, local("gateway/upstream.mjs"), "11434");
start(
  "prometheus",
  `--config.file=${example("prometheus.yml")}`,
  `--storage.tsdb.path=${join(folder, "prometheus")}`,
  `--web.listen-address=${PROMETHEUS}`,
);
const [first, second] = await Promise.all([startGateway(4141), startGateway(4142), startOnEveryAddress(4143)]);
await startNginx();
await bothScraped();

const clients = spawn("unshare", ["-n", process.execPath, local("team/clients.mjs")], {
  env,
  stdio: ["ignore", "ignore", "inherit", "ipc"],
});
await once(clients, "message");
linkTo(clients.pid);
clients.send("linked");
const finished = once(clients, "message");

await delay(RESTART_AFTER);
const signalledAt = Date.now();
const exitCode = await stop(first);
const stoppedAt = Date.now();
const restarted = await startGateway(4141);
const [{ access, replies }] = await finished;

await bothScraped();
const series = await query("toolmend_calls_total[10m]");
await Promise.all([restarted, second].map(stop));
const { pairs } = JSON.parse(execFileSync(process.execPath, [CLI, "stats", "--json"], { env }));
const result = { access, replies, signalledAt, stoppedAt, exitCode, series, stored: pairs[0].calls };
process.stdout.write(JSON.stringify(result), () => process.exit());
