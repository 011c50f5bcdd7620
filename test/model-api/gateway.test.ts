import { describe, expect, test } from "vitest";
import { upstreamPath } from "../../src/adapters/gateway/routes.js";
import { MAX_MESSAGE_BYTES } from "../../src/net/lines.js";
import { exchange } from "../gateway/serve.js";
import { argsOf, openGateway, setUp, startModel, textOf } from "../helpers/model.js";
import { API_KEY, askClient } from "../helpers/model-clients.js";
import { DIALECTS } from "../helpers/model-replies.js";
import { REPAIRABLE, requestFor } from "../helpers/model-requests.js";

describe.each(DIALECTS)("errors of our own, in the shape of %s", (dialect) => {
  const { path } = requestFor(dialect);
  function expectError({ status, body }, expected, words) {
    const message = expect.stringMatching(words);
    const shapes = {
      messages: {
        type: "error",
        error: { message, type: { 403: "permission_error", 413: "request_too_large", 502: "api_error" }[expected] },
      },
      ollama: { error: message },
      gemini: { error: { message, code: expected, status: expect.stringMatching(/^[A-Z_]+$/) } },
    };
    expect([status, JSON.parse(body)]).toMatchObject([
      expected,
      shapes[dialect] ?? { error: { message, type: expect.any(String), param: null } },
    ]);
  }

  test("403 for a foreign Host or Origin", async () => {
    const { url, requests } = await setUp({ dialect }, [{}]);
    for (const headers of [{ host: "rebound.example" }, { origin: "https://page.example" }, { origin: "null" }])
      expectError(await exchange(url + path, { method: "POST", headers }), 403, /this machine only/);
    expect(requests).toEqual([]);
    expect((await exchange(url + path, { method: "POST", headers: { origin: "http://localhost:3000" } })).status).toBe(
      200,
    );
  });

  test("413 before a body that is too large has been sent", async () => {
    const { url, requests } = await setUp({ dialect }, [{}]);
    const headers = { "content-length": MAX_MESSAGE_BYTES + 1 };
    expectError(
      await exchange(url + path, { method: "POST", headers }, (outgoing) => outgoing.write("{")),
      413,
      /64 MiB/,
    );
    expect(requests).toEqual([]);
  });

  test("502 that names the cause, which the official client shows", async () => {
    const { url, model, ask } = await setUp({ dialect }, [(response) => response.destroy()]);
    expectError(
      await exchange(url + path, { method: "POST" }),
      502,
      new RegExp(`cannot reach ${model.url}: other side closed`),
    );
    model.stop();
    await expect(ask()).rejects.toMatchObject({
      [dialect === "ollama" ? "status_code" : "status"]: 502,
      message: expect.stringContaining("ECONNREFUSED"),
    });
  });
});

test("413 for a body that grows too large with no length given", async () => {
  const { url, requests } = await setUp({}, [{}]);
  const { status } = await exchange(`${url}/v1/files`, { method: "POST" }, (outgoing) =>
    outgoing.write(Buffer.alloc(MAX_MESSAGE_BYTES + 1)),
  );
  expect([status, requests]).toEqual([413, []]);
});

test("on a side endpoint, the headers tell which shape an error takes", async () => {
  const { url } = await setUp({}, [{}]);
  const errorFor = async (name) =>
    JSON.parse((await exchange(`${url}/v1/models`, { headers: { host: "rebound.example", [name]: "1" } })).body);
  expect([await errorFor("anthropic-version"), await errorFor("x-goog-api-key")]).toMatchObject([
    { type: "error" },
    { error: { code: 403 } },
  ]);
});

test("a WebSocket gets 426, and an offer of HTTP/2 is ignored", async () => {
  const { url, requests } = await setUp({}, [{ calls: [REPAIRABLE] }]);
  const { path, body } = requestFor("chat");
  const upgrade = (to) => ({ connection: "Upgrade", upgrade: to });
  expect([(await exchange(`${url}/v1/responses`, { headers: upgrade("websocket") })).status, requests]).toEqual([
    426,
    [],
  ]);
  const answer = await exchange(url + path, { method: "POST", headers: upgrade("h2c") }, (outgoing) =>
    outgoing.end(JSON.stringify(body)),
  );
  expect([answer.body.includes('[\\"a.md\\"]'), requests[0].headers.upgrade]).toEqual([true, undefined]);
});

test("it listens on loopback, and passes on all headers but those of the hop", async () => {
  const { url, model, requests } = await setUp({}, [
    (response) => response.writeHead(200, { "x-request-id": "r1" }).end('{"choices":[]}'),
  ]);
  const kept = { "x-api-key": API_KEY, "anthropic-beta": "a,b" };
  const headers = {
    ...kept,
    connection: "close, x-hop",
    "x-hop": "1",
    "proxy-authorization": "p",
    "accept-encoding": "gzip",
  };
  const answer = await exchange(`${url}/v1/messages?beta=true`, { method: "POST", headers }, (outgoing) =>
    outgoing.end('{"messages":[]}'),
  );
  expect([new URL(url).hostname, answer.headers["x-request-id"]]).toEqual(["127.0.0.1", "r1"]);
  expect(requests).toMatchObject([
    {
      path: "/v1/messages?beta=true",
      headers: { ...kept, host: new URL(model.url).host, "accept-encoding": "identity" },
    },
  ]);
  expect(Object.keys(requests[0].headers).join()).not.toMatch(/x-hop|proxy-/);
});

test("a redirect goes to the client and is not followed", async () => {
  const elsewhere = await startModel("chat", [{}]);
  const { post } = await setUp({}, [(response) => response.writeHead(307, { location: elsewhere.url }).end()]);
  const { status, headers } = await post({}, { redirect: "manual" });
  expect([status, headers.get("location"), elsewhere.requests]).toEqual([307, elsewhere.url, []]);
});

test("a request cannot choose another upstream", async () => {
  const elsewhere = await startModel("chat", [{}]);
  const { url, requests } = await setUp({}, [{}]);
  const { host } = new URL(elsewhere.url);
  expect((await exchange(url, { path: `${elsewhere.url}/v1/models` })).status).toBe(404);
  await exchange(url, { path: `//${host}/v1/models`, headers: { host } });
  expect([requests.length, elsewhere.requests]).toEqual([1, []]);
});

test("a compressed reply goes on unchecked, with one warning", async () => {
  const { post, warnings } = await setUp({}, [
    (response) => response.writeHead(200, { "content-encoding": "unheard-of" }).end("packed"),
  ]);
  expect([await textOf(post()), await textOf(post()), ...warnings]).toEqual([
    "packed",
    "packed",
    expect.stringContaining("compressed"),
  ]);
});

test.each([
  ["", "/v1/messages", "/v1/messages"],
  ["/v1", "/v1/chat/completions", "/v1/chat/completions"],
  ["/v1/", "/chat/completions", "/v1/chat/completions"],
  ["/api/v1", "/v1/models", "/api/v1/models"],
  ["/api/v1", "/api/v1/models", "/api/v1/models"],
  ["/paas/v4", "/v1/models", "/paas/v4/models"],
  ["/anthropic", "/v1/messages", "/anthropic/v1/messages"],
  ["/v1beta", "/v1beta/models", "/v1beta/models"],
  ["/v1", "/v1x/models", "/v1/v1x/models"],
  ["/v1?api-version=2", "/v1/models?a=b?c", "/v1/models?api-version=2&a=b?c"],
  ["", "/", "/"],
  ["/v1beta/openai/", "/v1/chat/completions", "/v1beta/openai/chat/completions"],
  ["/v1/openai", "/v1/chat/completions", "/v1/openai/chat/completions"],
  ["/v1/openai", "/v1/openai/models", "/v1/openai/models"],
  ["/openai/deployments/gpt?api-version=2", "/v1/embeddings", "/openai/deployments/gpt/embeddings?api-version=2"],
  ["/backend-api/codex", "/v1/responses", "/backend-api/codex/responses"],
  ["/api", "/v1/models", "/api/v1/models"],
  ["/v1/account/gateway/anthropic", "/v1/messages", "/v1/account/gateway/anthropic/v1/messages"],
  ["/v1/account/google", "/v1/models/m:generateContent", "/v1/account/google/v1/models/m:generateContent"],
])("an upstream at '%s' and a request for %s make %s", (base, url, expected) => {
  expect(upstreamPath({ upstream: new URL(`http://127.0.0.1${base}`), url })).toBe(expected);
});

test("a client and an upstream that both have /v1 meet", async () => {
  const model = await startModel("chat", [{ calls: [REPAIRABLE] }]);
  const answer = await askClient("chat", { url: await openGateway(`${model.url}/api/v1`, { store: "off" }) }, {});
  expect([argsOf(answer), model.requests[0].path]).toEqual([[{ paths: ["a.md"] }], "/api/v1/chat/completions"]);
});
