import { describe, expect, onTestFinished, test } from "vitest";
import { Access, isBeyondLoopback } from "../../src/adapters/gateway/access.js";
import { startGateway } from "../../src/adapters/gateway/server.js";
import { argsOf, openGateway, startModel } from "../helpers/model.js";
import { askClient } from "../helpers/model-clients.js";
import { DIALECTS } from "../helpers/model-replies.js";
import { REPAIRABLE } from "../helpers/model-requests.js";
import { exchange } from "./serve.js";

/** A name puts a gateway beyond loopback, so these tests need listen on nothing else. */
async function openShared(upstream) {
  const service = { port: 0, allowedHosts: ["GPU.test"] };
  const gateway = await startGateway((url) => ({ upstream: new URL(upstream), url }), service, { store: "off" });
  onTestFinished(gateway.close);
  return gateway.origin;
}

function send(url, line, headers = {}) {
  const [method, path] = line.split(" ");
  return exchange(url, { method, path, headers });
}

const RELAYED = [
  ...["chat/completions", "chat/completions/", "completions", "embeddings", "responses", "responses/input_tokens"]
    .concat("responses/compact", "messages?beta=true", "messages/count_tokens")
    .map((path) => `POST /v1/${path}`),
  ...["generateContent", "streamGenerateContent?alt=sse", "countTokens", "embedContent", "batchEmbedContents"].map(
    (action) => `POST /v1beta/models/gemini-2.5-pro:${action}`,
  ),
  ...["chat", "generate", "embed", "embeddings", "show"].map((name) => `POST /api/${name}`),
  ...["/", "/api/tags", "/api/ps", "/api/version", "/v1/models", "/v1/models/org/qwen3.5:8b"]
    .concat("/v1/models/org%2Fqwen3%3A8b")
    .map((path) => `GET ${path}`),
  "POST /chat/completions",
  "HEAD /",
  "OPTIONS /v1/chat/completions",
];

const BARRED = [
  ...["pull", "push", "create", "copy", "delete", "blobs/sha256:1", "signout"].map((name) => `POST /api/${name}`),
  "DELETE /api/delete",
  "OPTIONS /api/delete",
  "DELETE /v1/models/m",
  "POST /models/load",
  "POST /v1/load_lora_adapter",
  "POST /v1/files",
  "POST /v1/messages/batches",
  "GET /slots",
  // What others have asked.
  "GET /v1/chat/completions",
  "GET /v1/responses/resp_1",
  // Paths that only start or end like a relayed one.
  "POST /api/pull/chat/completions",
  "POST /api/blobs/x:generateContent",
  "POST /v1/threads/t/messages",
  "POST /api/pull?/api/chat",
  "POST /api/pull#/api/chat",
  "POST /api/pull;/api/chat",
  "POST /api/chat/../pull",
  "POST //api/pull",
  "POST /api//chat",
  "POST /api/%70ull",
  "POST /api%2Fchat",
  "POST /API/PULL",
  "POST /v1beta/models/a%2Fb:generateContent",
  "POST /v1beta/models/a%3Adelete%3F:generateContent",
  ...["..", "%2e%2e", ".%2E", "%252e%252e", "..;", "x%2F..%2F..", "x\\..\\..", "x%5C..%5C..", "/x", "x%00", "%"].map(
    (step) => `GET /v1/models/${step}/files`,
  ),
];

describe.each(["", "/v1"])("beyond loopback, with an upstream at '%s'", (base) => {
  test("inference, token counts, embeddings and model information are relayed, and nothing else", async () => {
    const model = await startModel("chat", [(response) => response.end("{}")]);
    model.list.answer = (response) => response.end("{}");
    const url = await openShared(model.url + base);
    const statusesOf = async (lines) => {
      const answers = await Promise.all(lines.map((line) => send(url, line)));
      return answers.map(({ status }, index) => `${status} ${lines[index]}`);
    };
    expect(await statusesOf(BARRED)).toEqual(BARRED.map((line) => `403 ${line}`));
    expect((await send(url, "GET /v1/models/m", { "x-http-method-override": "DELETE" })).status).toBe(403);
    expect(model.requests).toEqual([]);
    expect(await statusesOf(RELAYED)).toEqual(RELAYED.map((line) => `200 ${line}`));
  });
});

test.each(DIALECTS)("beyond loopback, the official client of %s gets its repair", async (dialect) => {
  const model = await startModel(dialect, [{ calls: [REPAIRABLE] }]);
  const answer = await askClient(dialect, { url: await openShared(model.url) }, { stream: true });
  expect(argsOf(answer)).toEqual([{ paths: ["a.md"] }]);
});

test("on loopback, every endpoint is still relayed", async () => {
  const model = await startModel("ollama", [{}]);
  await send(await openGateway(model.url, { store: "off" }), "DELETE /api/delete");
  expect(model.requests).toMatchObject([{ method: "DELETE", path: "/api/delete" }]);
});

test("only the allowed names pass, as a Host and as an Origin", async () => {
  const url = await openShared((await startModel("chat", [{}])).url);
  const statusWith = async (headers) => (await send(url, "GET /api/tags", headers)).status;
  for (const host of ["gpu.test", "Gpu.Test:443", "localhost"]) expect(await statusWith({ host })).toBe(200);
  expect(await statusWith({ host: "gpu.test", origin: "https://gpu.test:3000" })).toBe(200);
  for (const host of ["other.test", "gpu.test.other.test", "a.gpu.test", "192.0.2.1"])
    expect([await statusWith({ host }), await statusWith({ origin: `http://${host}` })]).toEqual([403, 403]);
  expect(await statusWith({ origin: "null" })).toBe(403);
  expect((await send(url, "GET /", { host: "other.test" })).body).toContain("--allow-host");
});

test.each([
  ["192.0.2.1:4141", "192.0.2.1", true],
  ["192.0.2.1:4141", "::ffff:192.0.2.1", true],
  ["[2001:db8::1]:4141", "2001:db8::1", true],
  ["192.0.2.2:4141", "192.0.2.1", false],
  ["other.test", "192.0.2.1", false],
  [undefined, undefined, false],
])("listening on every address, the Host %s at the address %s passes: %s", (host, localAddress, passes) => {
  const refusal = new Access({ host: "::" }).refusalOfSender({ headers: { host }, socket: { localAddress } });
  expect(refusal === undefined).toBe(passes);
});

test("any address but loopback's is beyond it", () => {
  const beyond = ["0.0.0.0", "::", "192.0.2.1", "gpu.test", "127.0.0.1.test"];
  const hosts = [undefined, "127.0.0.1", "127.0.0.2", "::1", "localhost", ...beyond];
  expect(hosts.filter((host) => isBeyondLoopback({ host }))).toEqual(beyond);
});
