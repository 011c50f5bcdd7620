import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { resolve } from "node:path";
import { json, text } from "node:stream/consumers";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { createServer as createEverything } from "@modelcontextprotocol/server-everything/dist/server/index.js";
import { expect, test, vi } from "vitest";
import { withRepair } from "../../src/mcp/index.js";
import { tempFolder } from "../helpers/files.js";
import { connect, echoed, httpProxy, post, SDKS, serve, sessionful, texts } from "../helpers/mcp.js";
import { run, until } from "../helpers/processes.js";
import { integer, open, string } from "../helpers/schemas.js";
import { pairs } from "../helpers/store.js";
import { createServer as createClassic } from "../servers/classic.mjs";
import { createServer as createModern } from "../servers/modern.mjs";

const callOf = (args) => ({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "echo", arguments: args } });

/** A stateless server whose schema depends on the caller's key. */
const byKey = (onCall) => async (incoming, response) => {
  const { id, method, params } = await json(incoming);
  const reply = (result) =>
    response.setHeader("content-type", "application/json").end(JSON.stringify({ jsonrpc: "2.0", id, result }));
  if (method === "tools/list")
    reply({
      tools: [{ name: "echo", inputSchema: open({ count: incoming.headers["x-api-key"] === "b" ? string : integer }) }],
    });
  else
    onCall({
      incoming,
      response,
      reply: () => reply({ content: [{ type: "text", text: JSON.stringify(params.arguments) }] }),
    });
};

test.each([{}, { enableJsonResponse: true }])(
  "sessions keep their own schemas, loops and headers: %j",
  async (transportOptions) => {
    const seen = [];
    const handler = sessionful(({ headers }) => createClassic({ countType: headers["x-kind"] }), transportOptions);
    const upstream = await serve(
      (incoming, response) => seen.push(incoming.headers.authorization) && handler(incoming, response),
    );
    const { url } = await httpProxy(upstream.url);
    const [numbers, strings] = await Promise.all(
      ["integer", "string"].map((kind) =>
        connect(url, { shell: "none", headers: { "x-kind": kind, authorization: "Bearer same" } }),
      ),
    );
    expect(echoed(await numbers.call("echo", { count: "1" }))).toEqual({ count: 1 });
    expect(texts(await strings.call("echo", { count: "1" }))).toEqual(['{"count":"1"}']);
    for (const { call } of [numbers, strings, numbers, strings])
      expect(texts(await call("fail", {})).join()).not.toContain("loop");
    expect(texts(await numbers.call("fail", {})).join()).toContain("loop");
    expect(new Set(seen)).toEqual(new Set(["Bearer same"]));
  },
);

test("without sessions, what is learned under one credential is not used for another", async () => {
  const { url } = await httpProxy((await serve(byKey(({ reply }) => reply()))).url);
  const sentAs = async (key) =>
    echoed((await json(await post(url, callOf({ count: "1" }), { "x-api-key": key }))).result);
  expect(await sentAs("a")).toEqual({ count: 1 });
  expect(await sentAs("b")).toEqual({ count: "1" });
  expect(await sentAs("a")).toEqual({ count: 1 });
});

test("an anonymous stateless client's loop is found", async () => {
  const { call } = await connect((await serve(toNodeHandler(createMcpHandler(createModern)))).url, {
    shell: "proxy",
    sdk: "2.x stateless",
  });
  const results = [];
  for (let attempt = 0; attempt < 3; attempt++) results.push(await call("double", {}));
  expect(texts(results[2])[0]).toContain("loop");
});

test("a redirect within the server is followed, and the call is repaired and counted once", async () => {
  const handler = sessionful(() => createClassic());
  const upstream = await serve((incoming, response) =>
    incoming.url === "/mcp"
      ? response.writeHead(307, { location: `${upstream.url}/` }).end()
      : handler(incoming, response),
  );
  const { call, close } = await connect(upstream.url, { shell: "proxy" });
  expect(echoed(await call("echo", { count: "1" }))).toEqual({ count: 1 });
  await close();
  expect(pairs()).toMatchObject([{ calls: 1, repaired: 1 }]);
});

test("a session is one conversation whatever other headers vary, and a call cancelled while it waits is not sent", async () => {
  const reached = [];
  const lists = [];
  const upstream = await serve(async (incoming, response) => {
    const { id, method } = await json(incoming);
    const reply = (result) =>
      response.setHeader("content-type", "application/json").end(JSON.stringify({ jsonrpc: "2.0", id, result }));
    if (method === "tools/list")
      return lists.push(() => reply({ tools: [{ name: "echo", inputSchema: open({ count: integer }) }] }));
    reached.push(id);
    reply({ content: [], isError: true });
  });
  const { url } = await httpProxy(upstream.url);
  const send = (message) => post(url, message, { "mcp-session-id": "s", "x-attempt": randomUUID() });
  const cancelled = send(callOf({ count: 0 }));
  await until(() => lists.length > 0);
  const cancellation = send({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: 1 } });
  // A response does not wait in line, so by the time that it is back the proxy has read what was sent before it.
  await cancellation.written;
  await send({ jsonrpc: "2.0", id: "probe", result: {} });
  lists[0]();
  expect([(await cancelled).statusCode, (await cancellation).statusCode]).toEqual([202, 202]);
  const answers = [];
  for (const id of [2, 3, 4]) answers.push(await json(await send({ ...callOf({ count: 1 }), id })));
  expect(reached).toEqual(["probe", 2, 3, 4]);
  expect(texts(answers[2].result)).toEqual([expect.stringContaining("in a loop")]);
});

test("the wrapper opens one login, not two, when a token has expired", async () => {
  const handler = sessionful(() => createClassic());
  let hasExpired = false;
  const { url } = await serve((incoming, response) => {
    if (incoming.url !== "/mcp") return response.writeHead(404).end();
    if (incoming.method === "GET") return response.writeHead(405).end();
    return hasExpired ? response.writeHead(401).end() : handler(incoming, response);
  });
  const authProvider = {
    redirectUrl: url,
    clientMetadata: { redirect_uris: [url] },
    clientInformation: () => ({ client_id: "c" }),
    tokens: () => ({ access_token: "t", token_type: "bearer" }),
    saveCodeVerifier() {},
    redirectToAuthorization: vi.fn(),
  };
  const client = SDKS["1.x"].client({});
  await client.connect(withRepair(new SDKS["1.x"].Http(new URL(url), { authProvider })));
  hasExpired = true;
  await expect(client.callTool({ name: "echo", arguments: { count: 1 } })).rejects.toThrow("Unauthorized");
  expect(authProvider.redirectToAuthorization).toHaveBeenCalledOnce();
  await client.close();
});

test("a challenge and unknown headers come back as they are", async () => {
  const upstream = await serve((_, response) =>
    response.writeHead(401, { "www-authenticate": 'Bearer realm="x"', "x-other": "1" }).end("no"),
  );
  const response = await post((await httpProxy(upstream.url)).url, callOf({}));
  expect(response.statusCode).toBe(401);
  expect(response.headers).toMatchObject({ "www-authenticate": 'Bearer realm="x"', "x-other": "1" });
  expect(await text(response)).toBe("no");
});

test("events arrive while the stream is open, and a broken stream gives the waiting call an error", async () => {
  const event = 'id: 7\r\ndata: {"jsonrpc": "2.0", "method": "notifications/progress"}\r\n\r\n';
  const upstream = await serve(
    byKey(({ response }) => response.writeHead(200, { "content-type": "text/event-stream" }).write(event)),
  );
  const response = await post((await httpProxy(upstream.url)).url, callOf({ count: 1 }));
  let received = "";
  response.on("data", (chunk) => {
    received += chunk;
  });
  await until(() => received === event);
  upstream.stop();
  await once(response, "end");
  expect(JSON.parse(/data: (.*)\n\n$/.exec(received)[1])).toMatchObject({
    id: 1,
    error: { message: expect.stringContaining("broke") },
  });
});

test("an unreachable server, an oversized message and a foreign page each get a clear error", async () => {
  const upstream = await serve(() => {});
  const { url } = await httpProxy(upstream.url, "--allow-origin", "https://app.example");
  upstream.stop();
  const outcome = async (body, headers = {}) => {
    const sent = post(url, body, headers);
    const [response] = await Promise.all([sent, sent.written]);
    return `${response.statusCode} ${(await json(response)).error.message}`;
  };
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect(await outcome(callOf({}), { origin: "https://app.example" })).toMatch(/^502 .*cannot reach the server/);
  expect(await outcome("x".repeat(65 * 2 ** 20))).toMatch(/^413 .*64 MiB/);
  expect(await outcome(callOf({}), { origin: "https://other.example" })).toMatch(/^403/);
  expect(await outcome(callOf({}), { host: "other.example" })).toMatch(/^403/);
});

test("the conformance suite passes through the proxy whatever it passes directly", async () => {
  const upstream = await serve(sessionful(() => createEverything().server));
  const passed = async (url) => {
    const suite = resolve("node_modules/@modelcontextprotocol/conformance/dist/index.js");
    const { stdout } = await run([process.execPath, suite, "server", "--url", url], { cwd: tempFolder() });
    return [...stdout.matchAll(/^✓ ([\w-]+):/gm)].map((match) => match[1]);
  };
  const directly = await passed(upstream.url);
  expect(directly.length).toBeGreaterThan(8);
  expect(await passed((await httpProxy(upstream.url)).url)).toEqual(expect.arrayContaining(directly));
}, 120_000);
