import { expect, test } from "vitest";
import { redirectFor, upstreamPath } from "../../src/adapters/gateway/routes.js";
import { routerFor } from "../../src/adapters/gateway/upstreams.js";
import { tempFile } from "../helpers/files.js";
import { argsOf, startModel } from "../helpers/model.js";
import { API_KEY, askClient } from "../helpers/model-clients.js";
import { HOPELESS, REPAIRABLE } from "../helpers/model-requests.js";
import { cli } from "../helpers/processes.js";
import { exchange, serve } from "./serve.js";

test("each upstream is served under its name, and a key reaches no other", async () => {
  const flagged = await startModel("chat", [{ calls: [HOPELESS] }, { calls: [REPAIRABLE] }]);
  const configured = await startModel("messages", [{ calls: [REPAIRABLE] }]);
  const other = await startModel("chat", [{ text: "Done." }]);
  const config = tempFile("config.json", { upstreams: { a: other.url, b: `${configured.url}/anthropic` } });
  const flags = ["--upstream", `a=${flagged.url}/v1?key=of-a`, "--upstream", `${other.url}/v1?x=y`];
  const { url, output } = await serve([...flags, "--config", config]);
  expect(output.stderr).toContain(`${new URL(flagged.url).host} under /a`);

  const answers = [
    await askClient("chat", { url: `${url}/a` }, {}),
    await askClient("messages", { url: `${url}/b` }, {}),
  ];
  expect(answers.map(argsOf)).toEqual(Array(2).fill([{ paths: ["a.md"] }]));
  const sent = { path: "/v1/chat/completions?key=of-a", headers: { authorization: `Bearer ${API_KEY}` } };
  expect(flagged.requests).toMatchObject([sent, sent]);
  expect(configured.requests).toMatchObject([{ path: "/anthropic/v1/messages" }]);

  for (const name of ["c", "A", "ab", "%61", "/a", "constructor", "."])
    expect((await exchange(url, { method: "POST", path: `/${name}/v1/chat/completions` })).status).toBe(404);
  expect([other.requests, other.list.requests]).toEqual([[], []]);
  await askClient("chat", { url }, {});
  expect(other.requests).toMatchObject([{ path: "/v1/chat/completions?x=y" }]);
});

test.each([
  ["/a", "a.test/"],
  ["/a?b=c", "a.test/?b=c"],
  ["/a/api/chat", "a.test/api/chat"],
  ["/", "root.test/openai/"],
  ["/chat/completions", "root.test/openai/v1/chat/completions"],
  ["/v1/files", "root.test/openai/v1/files"],
  ["/openai/v1/files", "root.test/openai/v1/files"],
])("beside an upstream with no name, %s leads to %s", (url, expected) => {
  const target = routerFor([
    { name: "a", url: new URL("http://a.test/v1") },
    { name: undefined, url: new URL("http://root.test/openai/v1") },
  ])(url);
  expect(target.upstream.host + upstreamPath(target)).toBe(expected);
});

test("a redirect within a named upstream stays under its name", async () => {
  const model = await startModel("ollama", [(response) => response.writeHead(307, { location: "/api/chat" }).end()]);
  const { url } = await serve(["--upstream", `a=${model.url}`]);
  expect((await exchange(`${url}/a/api/chat/`, { method: "POST" })).headers.location).toBe("/a/api/chat");
  const target = { upstream: new URL("http://a.test"), url: "/v1/x", prefix: "/a" };
  const locations = ["../../../v1/y?z", "//b.test/v1", "http://a.test/v1"];
  expect(locations.map((location) => redirectFor(target, location))).toEqual(["/a/v1/y?z", ...locations.slice(1)]);
});

const URL_A = "http://127.0.0.1/v1";

test.each([
  [[URL_A, URL_A], /two upstreams have no name/],
  [[`a=${URL_A}`, `a=${URL_A}`], /two upstreams are named a/],
  [[`toolmend=${URL_A}`], /cannot be named toolmend/],
  [[`v1=${URL_A}`], /cannot be named v1/],
  [[`openai=${URL_A}`, "http://127.0.0.1/openai/v1"], /cannot be named openai/],
  [[`a/b=${URL_A}`], /only letters/],
  [[`=${URL_A}`], /only letters/],
  [["a=localhost"], /http:\/\/ or https:\/\//],
  [["a=http://me:private@127.0.0.1"], /give the key to the client/],
  [[], /--upstream/],
])("the upstreams %j are refused", async (upstreams, reason) => {
  const { code, stderr } = await cli(["gateway", "--listen", "0", ...upstreams.flatMap((one) => ["--upstream", one])]);
  expect([code, stderr]).toEqual([1, expect.stringMatching(reason)]);
});

test("a config's faulty address is named, and run takes one upstream", async () => {
  const config = tempFile("config.json", { upstreams: { gpu: "localhost:11434" } });
  expect((await cli(["gateway", "--config", config])).stderr).toContain("upstreams.gpu: expected an http://");
  expect((await cli(["run", "--upstream", URL_A, "--upstream", URL_A, "--", "true"])).stderr).toContain("Give one");
});
