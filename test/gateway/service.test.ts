import { once } from "node:events";
import { Agent, request } from "node:http";
import { buffer } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { startGateway } from "../../src/adapters/gateway/server.js";
import { clientNamedIn } from "../../src/model-api/client-name.js";
import { argsOf, startModel } from "../helpers/model.js";
import { askClient } from "../helpers/model-clients.js";
import { render } from "../helpers/model-replies.js";
import { REPAIRABLE, VALID } from "../helpers/model-requests.js";
import { cli, cliJson, until } from "../helpers/processes.js";
import { exchange, serve } from "./serve.js";

/** A model whose first reply is whole. The second stops after its first event, until `finish` is called. */
async function slowModel() {
  const [first, ...rest] = render("chat", { text: "Reading.", calls: [REPAIRABLE] }, true, 2);
  const slow = { finish: undefined };
  const model = await startModel("chat", [
    { calls: [VALID] },
    (response) => {
      response.writeHead(200, { "content-type": "text/event-stream" }).write(first);
      slow.finish = () => response.end(rest.join(""));
    },
  ]);
  return Object.assign(slow, model);
}

/** A gateway that has had SIGTERM in the middle of a stream. `agent` has an idle connection to it. */
async function stopping() {
  const model = await slowModel();
  const gateway = await serve(["--upstream", model.url]);
  const agent = new Agent({ keepAlive: true });
  onTestFinished(() => agent.destroy());
  await buffer((await once(request(`${gateway.url}/toolmend/health`, { agent }).end(), "response"))[0]);
  await askClient("chat", gateway, {});
  const answer = askClient("chat", gateway, { stream: true }).catch((error) => error);
  await until(() => model.finish);
  gateway.child.kill("SIGTERM");
  await until(() => gateway.output.stderr.includes("waiting up to 30 s for 1 request"));
  return { ...gateway, model, answer, agent };
}

test("SIGTERM lets a stream finish, takes no new connection, and writes the counts", async () => {
  const { url, model, answer, agent, closed } = await stopping();
  await expect(exchange(`${url}/toolmend/health`)).rejects.toMatchObject({ code: "ECONNREFUSED" });
  expect(await exchange(`${url}/toolmend/health`, { agent })).toMatchObject({
    status: 503,
    headers: { connection: "close" },
  });
  model.finish();
  expect([argsOf(await answer), (await closed).code]).toEqual([[{ paths: ["a.md"] }], 0]);
  expect((await cliJson(["stats"])).pairs).toMatchObject([{ calls: 2, repaired: 1 }]);
});

test.each([
  ["SIGTERM", 143],
  ["SIGINT", 130],
])("a second signal, %s, ends it at once, with the counts written", async (signal, code) => {
  const { child, answer, closed } = await stopping();
  child.kill(signal);
  expect([(await closed).code, await answer]).toEqual([code, expect.any(Error)]);
  expect((await cliJson(["stats"])).pairs).toMatchObject([{ calls: 1 }]);
});

async function inProcess(script) {
  const model = await startModel("chat", script);
  const gateway = await startGateway((url) => ({ upstream: new URL(model.url), url }), { port: 0 }, { store: "off" });
  onTestFinished(gateway.close);
  return gateway;
}

test("a reply that never ends is waited for only so long", async () => {
  const gateway = await inProcess([(response) => response.write("a")]);
  const reply = await fetch(`${gateway.origin}/v1/files`);
  await gateway.drain(50);
  expect(gateway.repliesInFlight()).toBe(1);
  await gateway.close();
  await expect(reply.text()).rejects.toThrow();
});

test("a client that is slow to read gets all of a reply that has been written", async () => {
  const text = "word ".repeat(4e6);
  const gateway = await inProcess([{ text }]);
  const sent = request(`${gateway.origin}/v1/chat/completions`, { method: "POST", agent: false });
  const [response] = await once(sent.end('{"messages":[]}'), "response");
  await once(response, "readable");
  const stopped = gateway.drain(20_000).then(gateway.close);
  await delay(100);
  expect((await buffer(response)).length).toBeGreaterThan(text.length);
  await stopped;
});

test("health and metrics are the gateway's own, and are for its names alone", async () => {
  const model = await startModel("chat", [{ calls: [REPAIRABLE] }]);
  const { url } = await serve(["--upstream", model.url, "--store", "off"]);
  expect(await exchange(`${url}/toolmend/health?probe`)).toMatchObject({ status: 200, body: '{"status":"ok"}' });
  expect((await exchange(`${url}/toolmend/other`)).status).toBe(404);
  expect((await exchange(`${url}/toolmend/metrics`, { headers: { host: "other.test" } })).status).toBe(403);
  expect(model.requests).toEqual([]);

  for (const calls of [1, 2]) {
    await askClient("chat", { url }, {});
    const { body } = await exchange(`${url}/toolmend/metrics`);
    expect(body).toMatch(new RegExp(`^toolmend_calls_total\\{.*toolmend_outcome="repaired".*\\} ${calls}$`, "m"));
    expect(body).not.toContain("a.md");
  }
});

test.each([
  [[], 1, undefined],
  [["--allow-host", "a.test", "gpu.test"], 0, "Only counts are stored"],
  [["--allow-host", "gpu.test", "--allow-host", "a.test", "--store", "calls"], 1, "faulty calls are stored"],
])("with %j, %i faulty calls are stored", async (flags, stored, notice) => {
  const model = await startModel("chat", [{ calls: [REPAIRABLE] }]);
  const { url, child, closed } = await serve(["--upstream", model.url, ...flags]);
  await askClient("chat", { url }, {});
  expect((await exchange(`${url}/toolmend/health`, { headers: { host: "gpu.test" } })).status).toBe(notice ? 200 : 403);
  child.kill();
  const said = /whoever reaches this gateway can use its upstream.*/.exec((await closed).stderr)?.[0];
  expect(said).toEqual(notice && expect.stringContaining(notice));
  expect((await cliJson(["stats"])).pairs).toMatchObject([{ repaired: 1 }]);
  expect((await cli(["export"])).stdout.split("\n").filter(Boolean)).toHaveLength(stored);
});

test("--host is the address that it listens on", async () => {
  const { url } = await serve(["--upstream", "http://127.0.0.1", "--host", "localhost"]);
  expect([new URL(url).hostname, (await exchange(`${url}/toolmend/health`)).status]).toEqual(["localhost", 200]);
});

test.each(["", "*", "gpu.test:4141", "http://gpu.test", "a.test,b.test"])("'%s' is no host", async (host) => {
  const { code, stderr } = await cli(["gateway", "--host", host]);
  expect([code, stderr]).toEqual([1, expect.stringContaining("Give a name or an IP address")]);
});

test.each([
  ["OpenAI/JS 5.20.1", undefined],
  ["ls/JS 4.104.0", undefined],
  ["$e/JS 4.104.0", undefined],
  ["AsyncOpenAI/Python 2.1.0", undefined],
  ["python-httpx/0.28.1", undefined],
  ["node", undefined],
  [undefined, undefined],
  ["Continue-CLI/1.5.0", "Continue-CLI"],
  ["claude-cli/2.1.0 (external, cli)", "claude-cli"],
  ["opencode/1.2.0 ai-sdk/provider-utils/4.0.0", "opencode"],
])("the User-Agent %s names the client %s", (userAgent, name) => {
  expect(clientNamedIn(userAgent)).toBe(name);
});
