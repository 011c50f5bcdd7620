import { expect, onTestFinished, test, vi } from "vitest";
import { namesLoopback } from "../../src/net/loopback.js";
import { connectionFault, UpstreamClient } from "../../src/net/upstream-client.js";
import { serve } from "../helpers/mcp.js";

test("a loopback upstream is reached directly, whatever proxy is set", async () => {
  const [proxy, upstream] = [
    await serve((_, response) => response.end("proxy")),
    await serve((_, response) => response.end("upstream")),
  ];
  for (const name of ["http_proxy", "HTTP_PROXY"]) vi.stubEnv(name, new URL(proxy.url).origin);
  for (const name of ["no_proxy", "NO_PROXY"]) vi.stubEnv(name, "");
  const client = new UpstreamClient();
  onTestFinished(() => vi.unstubAllEnvs() && client.close());
  const { body } = await client.send({ origin: new URL(upstream.url).origin, path: "/", method: "GET", headers: {} });
  expect(await body.text()).toBe("upstream");
});

test.each([
  ["llama.cpp", 4],
  ["another", 1],
])("four requests to the server %s take %i connections", async (server, count) => {
  const sockets = new Set();
  const upstream = await serve((request, response) => {
    sockets.add(request.socket);
    response.writeHead(200, { server }).end();
  });
  const client = new UpstreamClient();
  onTestFinished(() => client.close());
  for (let sent = 0; sent < 4; sent++) {
    const { body } = await client.send({ origin: new URL(upstream.url).origin, path: "/", method: "GET", headers: {} });
    await body.dump();
    await new Promise(setImmediate);
  }
  expect(sockets.size).toBe(count);
});

test("a failure at each of a host's addresses is named by the first", () => {
  expect(connectionFault(new AggregateError([new Error("connect ECONNREFUSED"), new Error("other")]))).toBe(
    "connect ECONNREFUSED",
  );
});

test("only this machine's own names count as loopback", () => {
  const own = ["localhost:1", "127.0.0.2", "[::1]:80", "http://LOCALHOST"];
  const foreign = [undefined, "", "null", "localhost.page.example", "127.0.0.1.page.example", "localhost@page.example"];
  expect([...own, ...foreign].filter(namesLoopback)).toEqual(own);
});
