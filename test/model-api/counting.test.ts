import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { argsOf, SHELLS, setUp, startModel, textOf } from "../helpers/model.js";
import { API_KEY, askClient } from "../helpers/model-clients.js";
import { DIALECTS } from "../helpers/model-replies.js";
import { call, HOPELESS, REPAIRABLE, VALID } from "../helpers/model-requests.js";
import { CLI, cli, start, until } from "../helpers/processes.js";
import { pairs, storedCalls } from "../helpers/store.js";

const counted = (expected) => expect.poll(pairs, { timeout: 10_000 }).toMatchObject(expected);
const LAST = { calls: [call("write", { path: "a", content: "b" })] };

describe.each(DIALECTS.map((dialect, index) => ({ dialect, shell: SHELLS[index % 2], stream: index < 2 })))(
  "$dialect",
  (way) => {
    test("each attempt is counted, under the request's model and the upstream's host", async () => {
      const { ask, model } = await setUp(way, [{ calls: [HOPELESS] }, { calls: [REPAIRABLE], promptTokens: 40 }], {
        store: "counts",
      });
      await ask({ model: "m2" });
      await counted([
        {
          model: "m2",
          servers: [new URL(model.url).host],
          calls: 2,
          rejected: 1,
          repaired: 1,
          retries: 1,
          retryTokens: 45,
        },
      ]);
    });

    test.each([
      ["a long id", "call_0123456789abcdef", "text", { repairedSucceeded: 1, toolErrors: 0 }],
      ["an id that servers reuse", "call_0", "Error: no such file", { repairedFailed: 1, toolErrors: 1 }],
    ])("an answer to %s is counted once, however often it is sent", async (_, id, result, counts) => {
      const { ask } = await setUp(way, [{ calls: [{ ...REPAIRABLE, id }] }, {}, {}, LAST], { store: "counts" });
      await ask();
      const history = [{ ...VALID, id, result, isError: result !== "text" }];
      for (const later of [[], [], ["thanks"]]) await ask({ history: [...history, ...later] });
      await counted([{ tool: "read", calls: 1, ...counts }, { tool: "write" }]);
    });
  },
);

test("an answer is counted where only the server has the call", async () => {
  const { ask } = await setUp({ dialect: "responses" }, [{ calls: [REPAIRABLE] }, {}, LAST], { store: "counts" });
  const [{ id }] = (await ask({ extra: { store: true } })).calls;
  const extra = {
    previous_response_id: "resp_1",
    input: [{ type: "function_call_output", call_id: id, output: "Exit code: 2" }],
  };
  await ask({ extra });
  await ask({ extra });
  await counted([{ tool: "read", repairedFailed: 1, toolErrors: 1 }, { tool: "write" }]);
});

test("a retry whose tool then fails teaches nothing", async () => {
  const { ask } = await setUp({}, [{ calls: [call("read", { where: ["a.md"] })] }, { calls: [VALID] }, LAST], {
    store: "calls",
  });
  const [{ id }] = (await ask()).calls;
  await ask({ history: [{ ...VALID, id, result: "Error: no such file" }] });
  await counted([{ tool: "read", toolErrors: 1 }, { tool: "write" }]);
  expect(storedCalls()[0]).toMatchObject({ outcome: "rejected", retry: null });
});

test("the command: a hidden retry reaches stats, the dashboard and suggest, and no key or prompt is kept", async () => {
  const said = { text: "private-reply", reasoning: "private-thought" };
  const model = await startModel("chat", [
    { ...said, calls: [call("read", { where: ["a.md"] })] },
    { calls: [VALID], promptTokens: 40 },
    said,
  ]);
  const { child, output, closed } = start([
    process.execPath,
    CLI,
    "gateway",
    "--upstream",
    `${model.url}/v1?key=private-query`,
    "--listen",
    "0",
    "--verbose",
  ]);
  const url = await until(() => /http:\S+/.exec(output.stderr)?.[0]);
  const answer = await askClient("chat", { url }, { stream: true, history: ["private-prompt"] });
  await askClient(
    "chat",
    { url },
    { history: ["private-prompt", { ...VALID, id: answer.calls[0].id, result: "private-result" }] },
  );
  await textOf(fetch(`${url}/v1/messages`, { method: "POST", body: "private-prompt" }));
  child.kill();
  const { code, stdout, stderr } = await closed;
  expect([code, argsOf(answer), model.requests[1].headers.authorization]).toEqual([
    0,
    [{ paths: ["a.md"] }],
    `Bearer ${API_KEY}`,
  ]);
  expect(stderr).toContain("rejected read: unknown-key at where");

  const home = process.env.TOOLMEND_HOME;
  const files = readdirSync(home, { recursive: true }).map((name) => join(home, name));
  const kept = files.filter((path) => statSync(path).isFile()).map((path) => readFileSync(path, "latin1"));
  expect(kept.join()).toContain("a.md");
  expect([...kept, stdout, stderr].join().match(new RegExp(`private-\\w+|${API_KEY}`))).toBeNull();

  const dashboard = start([process.execPath, CLI, "dashboard"]);
  const [stats, suggest] = await Promise.all([cli(["stats"]), cli(["suggest"])]);
  expect(stats.stdout).toContain("1 hidden request took 45 extra tokens, and 1 worked.");
  expect(JSON.parse(suggest.stdout)).toEqual({ perTool: { read: { aliases: { where: "paths" } } } });
  const page = await until(() => /http:\S+/.exec(dashboard.output.stdout)?.[0]);
  expect((await (await fetch(`${page}api/overview`)).json()).totals).toMatchObject({
    calls: 2,
    retries: 1,
    retryTokens: 45,
  });
}, 60_000);

test("the command refuses a key in the upstream's address, and does not print it", async () => {
  const { code, stderr } = await cli(["gateway", "--upstream", "http://me:private@127.0.0.1/v1", "--listen", "0"]);
  expect([code > 0, stderr.includes("private"), stderr]).toEqual([
    true,
    false,
    expect.stringContaining("give the key to the client"),
  ]);
});
