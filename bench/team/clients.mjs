// The team's machines. They wait for the link, try what must be refused, and then ask for replies.
import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { SMALL_REQUEST } from "../gateway/requests.mjs";
import { CLIENTS, joinAsClients, SERVER } from "./network.mjs";

const REPLIES_EACH = 20;
const [NGINX, DIRECT] = [4140, 4143];
const CHAT = "POST /v1/chat/completions";

async function send(port, line, headers, localAddress) {
  const [method, path] = line.split(" ");
  const options = { host: SERVER, port, method, path, headers, localAddress, signal: AbortSignal.timeout(30_000) };
  const [response] = await once(request(options).end(method === "POST" ? SMALL_REQUEST : undefined), "response");
  const startedAt = Date.now();
  const body = await text(response);
  // nginx lists each gateway that it has tried.
  const gateway = response.headers["x-gateway"]?.split(", ").at(-1);
  return { status: response.statusCode, body, gateway, startedAt, endedAt: Date.now() };
}

async function tryAccess() {
  const named = { host: "gpu-box" };
  const trials = [
    [200, NGINX, "GET /toolmend/health", named],
    [404, NGINX, "GET /toolmend/metrics", named],
    [403, NGINX, CHAT, { host: "other.test" }],
    [403, NGINX, CHAT, { ...named, origin: "https://other.test" }],
    [403, NGINX, "DELETE /api/delete", named],
    [403, NGINX, "POST /api/chat/../pull", named],
    [426, NGINX, "GET /v1/responses", { ...named, connection: "upgrade", upgrade: "websocket" }],
    [200, DIRECT, CHAT, {}],
    [403, DIRECT, CHAT, { host: "other.test" }],
    [403, DIRECT, "POST /api/pull", {}],
  ];
  const answers = await Promise.all(trials.map(([, ...sent]) => send(...sent)));
  return trials.map(([expected, port, line], at) => ({ expected, port, line, status: answers[at].status }));
}

async function work(address) {
  const replies = [];
  for (let count = 0; count < REPLIES_EACH; count++) {
    const headers = { host: "gpu-box", "x-reply": count % 4 === 0 ? "slow-faulty" : "slow" };
    const { body = "", ...reply } = await send(NGINX, CHAT, headers, address).catch(() => ({}));
    // A repaired call comes in one piece.
    const isRight = count % 4 !== 0 || body.includes('limit\\":20}');
    replies.push({ ...reply, isWhole: isRight && body.endsWith("data: [DONE]\n\n") });
  }
  return replies;
}

process.send("started");
await once(process, "message");
joinAsClients();
const access = await tryAccess();
process.send({ access, replies: (await Promise.all(CLIENTS.map(work))).flat() });
