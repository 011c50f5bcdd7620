import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { Agent, createServer, request as send } from "node:http";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { CLI, local } from "../processes.mjs";

const agent = new Agent({ keepAlive: true });

/** Sends a request, and resolves at its reply's end, with its chunks. `onChunk` is told of each as it comes. */
export function post(url, body, headers = {}, onChunk = undefined) {
  return new Promise((resolve, reject) => {
    const options = {
      method: "POST",
      agent,
      headers: { "content-type": "application/json", "content-length": body.length, ...headers },
    };
    const request = send(url, options, (reply) => {
      const chunks = [];
      if (onChunk) reply.on("data", onChunk);
      reply.on("data", (chunk) => chunks.push(chunk)).on("error", reject);
      reply.on("end", () =>
        reply.statusCode === 200 ? resolve(chunks) : reject(new Error(`${reply.statusCode} from ${url}`)),
      );
    });
    request.on("error", reject).end(body);
  });
}

function running(child, origin) {
  return {
    origin,
    residentBytes: () => 1024 * Number(execFileSync("ps", ["-o", "rss=", "-p", String(child.pid)])),
    close() {
      child.kill();
      return once(child, "close");
    },
  };
}

async function start(...nodeArgs) {
  const child = spawn(process.execPath, nodeArgs, { stdio: ["ignore", "ignore", "pipe"] });
  const [line] = await once(child.stderr, "data");
  child.stderr.pipe(process.stderr);
  return running(child, /http:\S+/.exec(line)[0]);
}

export const startUpstream = () => start(local("gateway/upstream.mjs"));
export const startBareRelay = ({ origin }) => start(local("gateway/bare-relay.mjs"), origin);
export const startGateway = ({ origin }, ...flags) =>
  start(CLI, "gateway", "--upstream", origin, "--listen", "0", ...flags);

/** Gives each part a gateway of its own, so that one's memory is not the next one's. */
export async function withFreshGateways(parts) {
  const upstream = await startUpstream();
  try {
    for (const part of parts) {
      const gateway = await startGateway(upstream);
      await part(gateway, upstream).finally(gateway.close);
    }
  } finally {
    await upstream.close();
  }
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** claude-code-router with its repair of JSON switched on, in a home of its own. */
export async function startRouter(upstream, folder) {
  const [home, PORT] = [join(folder, "router"), await freePort()];
  mkdirSync(join(home, ".claude-code-router"), { recursive: true });
  const provider = {
    name: "mock",
    api_base_url: `${upstream.origin}/v1/chat/completions`,
    api_key: "x",
    models: ["m"],
    transformer: { use: ["enhancetool"] },
  };
  const config = {
    LOG: false,
    HOST: "127.0.0.1",
    PORT,
    NON_INTERACTIVE_MODE: true,
    Providers: [provider],
    Router: { default: "mock,m" },
  };
  writeFileSync(join(home, ".claude-code-router", "config.json"), JSON.stringify(config));
  const script = local("node_modules/@musistudio/claude-code-router/dist/cli.js");
  const child = spawn(process.execPath, [script, "start"], { env: { HOME: home, TMPDIR: home }, stdio: "ignore" });
  const router = running(child, `http://127.0.0.1:${PORT}`);
  for (let tries = 0; tries < 150; tries++) {
    if (await fetch(router.origin).then(Boolean, () => false)) return router;
    await delay(200);
  }
  await router.close();
  throw new Error("claude-code-router did not start");
}
