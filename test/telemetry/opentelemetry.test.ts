import { buffer } from "node:stream/consumers";
import { expect, test } from "vitest";
import { serve } from "../helpers/mcp.js";
import { startModel } from "../helpers/model.js";
import { API_KEY, askClient } from "../helpers/model-clients.js";
import { HOPELESS, VALID } from "../helpers/model-requests.js";
import { built, CLI, proxied, rawClient, run, script, start, testServer, until } from "../helpers/processes.js";

async function receiver() {
  const requests = [];
  const { url, stop } = await serve(async (request, response) => {
    requests.push({ url: request.url, headers: request.headers, body: await buffer(request) });
    response.end();
  });
  return { requests, stop, endpoint: new URL(url).origin };
}

function metricsIn(body) {
  const [{ resource, scopeMetrics }] = JSON.parse(body).resourceMetrics;
  const flat = (attributes) => Object.fromEntries(attributes.map(({ key, value }) => [key, value.stringValue]));
  const points = Object.fromEntries(
    scopeMetrics[0].metrics.map(({ name, sum, histogram }) => [
      name,
      (sum ?? histogram).dataPoints.map((point) => ({ ...flat(point.attributes), n: point.asDouble ?? point.sum })),
    ]),
  );
  return { resource: flat(resource.attributes), points };
}

async function callThroughProxy(env) {
  const { call, answer, child, closed } = rawClient(proxied(testServer("unruly"), "--model", "m1", "--server", "s1"), {
    env,
  });
  call(1, "line", { count: "73519" });
  call(2, "line", { count: "private-value" });
  await Promise.all([answer(1), answer(2)]);
  child.stdin.end();
  return closed;
}

test("the proxy exports its counts, and no argument values", async () => {
  const { requests, endpoint } = await receiver();
  await callThroughProxy({
    OTEL_EXPORTER_OTLP_ENDPOINT: endpoint,
    OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
    OTEL_EXPORTER_OTLP_HEADERS: "x-team=a",
    OTEL_SERVICE_NAME: "mine",
  });
  const { url, headers, body } = requests.at(-1);
  expect(url).toBe("/v1/metrics");
  expect(headers["x-team"]).toBe("a");
  expect(String(body)).not.toMatch(/"73519"|private-value/);
  const { resource, points } = metricsIn(body);
  const common = {
    "gen_ai.request.model": "m1",
    "gen_ai.tool.name": "line",
    "mcp.method.name": "tools/call",
    "toolmend.server": "s1",
    n: 1,
  };
  expect(resource["service.name"]).toBe("mine");
  expect(points).toMatchObject({
    "toolmend.calls": [
      { ...common, "toolmend.outcome": "repaired" },
      { ...common, "toolmend.outcome": "rejected" },
    ],
    "toolmend.repairs": [{ ...common, "toolmend.rule": "parse-number" }],
    "toolmend.problems": [{ "toolmend.problem": "wrong-type" }],
    "toolmend.failures": [{ ...common, "toolmend.cause": "invalid-call" }],
  });
});

test("the gateway exports its calls, its retries and their tokens", async () => {
  const { requests, endpoint } = await receiver();
  const model = await startModel("chat", [{ calls: [HOPELESS] }, { calls: [VALID], promptTokens: 40 }]);
  const { child, output, closed } = start(
    [process.execPath, CLI, "gateway", "--upstream", model.url, "--listen", "0"],
    {
      env: { OTEL_EXPORTER_OTLP_ENDPOINT: endpoint, OTEL_EXPORTER_OTLP_PROTOCOL: "http/json" },
    },
  );
  await askClient("chat", { url: await until(() => /http:\S+/.exec(output.stderr)?.[0]) }, {});
  child.kill();
  await closed;
  const { body } = requests.at(-1);
  const common = {
    "gen_ai.request.model": "m1",
    "gen_ai.tool.name": "read",
    "toolmend.server": new URL(model.url).host,
  };
  expect(metricsIn(body).points).toMatchObject({
    "toolmend.calls": [{ ...common, "toolmend.outcome": "rejected" }, { "toolmend.outcome": "valid" }],
    "toolmend.retries": [{ ...common, n: 1 }],
    "toolmend.retry.tokens": [{ ...common, n: 45 }],
    "toolmend.prompt.tokens": [{ "gen_ai.request.model": "m1", n: expect.any(Number) }],
  });
  expect(String(body)).not.toMatch(new RegExp(`${API_KEY}|a\\.md|mcp\\.method`));
});

test("the gateway exports its failed replies", async () => {
  const { requests, endpoint } = await receiver();
  const model = await startModel("chat", [{ text: "" }, { calls: [VALID] }]);
  const env = { OTEL_EXPORTER_OTLP_ENDPOINT: endpoint, OTEL_EXPORTER_OTLP_PROTOCOL: "http/json" };
  const { child, output, closed } = start(
    [process.execPath, CLI, "gateway", "--upstream", model.url, "--listen", "0"],
    { env },
  );
  await askClient("chat", { url: await until(() => /http:\S+/.exec(output.stderr)?.[0]) }, {});
  child.kill();
  await closed;
  expect(metricsIn(requests.at(-1).body).points).toMatchObject({
    "toolmend.failed_replies": [{ "toolmend.cause": "empty", "toolmend.rescued": "true", n: 1 }],
    "toolmend.retries": [{ "toolmend.cause": "empty", n: 1 }],
  });
});

test("a program exports protobuf as it ends, unless the SDK is disabled", async () => {
  const { requests, endpoint } = await receiver();
  const program = script(
    `import { openStore } from "${built("telemetry/index.js")}"; openStore().record({ call: { name: "t" }, result: { outcome: "valid", name: "t" } })`,
  );
  await run(program, { env: { OTEL_EXPORTER_OTLP_ENDPOINT: endpoint, OTEL_SDK_DISABLED: "true" } });
  expect(requests).toEqual([]);
  await run(program, { env: { OTEL_EXPORTER_OTLP_ENDPOINT: endpoint } });
  expect(requests).toMatchObject([{ headers: { "content-type": "application/x-protobuf" } }]);
  expect(requests[0].body.includes("toolmend.calls")).toBe(true);
});

test("the case of a variable's value is ignored", async () => {
  const { requests, endpoint } = await receiver();
  const { stderr } = await callThroughProxy({
    OTEL_EXPORTER_OTLP_ENDPOINT: endpoint,
    OTEL_METRICS_EXPORTER: "Console, OTLP",
    OTEL_EXPORTER_OTLP_PROTOCOL: "HTTP/JSON ",
  });
  expect(stderr).toBe("");
  expect(metricsIn(requests.at(-1).body).points).toHaveProperty(["toolmend.calls"]);
});

test("a collector that is down is one warning", async () => {
  const { endpoint, stop } = await receiver();
  stop();
  const ending = await callThroughProxy({ OTEL_EXPORTER_OTLP_ENDPOINT: endpoint, OTEL_EXPORTER_OTLP_TIMEOUT: "300" });
  expect(ending).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/^toolmend: cannot export OpenTelemetry metrics.*\n$/),
  });
});
