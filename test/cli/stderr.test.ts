import { expect, test } from "vitest";
import { startModel } from "../helpers/model.js";
import { call, REPAIRABLE, requestFor } from "../helpers/model-requests.js";
import { CLI, cli, script, start, until } from "../helpers/processes.js";

const KEY = "Zk3Tq9Lm2Xw8Rb5Nc7Vd";

async function verboseGateway(calls) {
  const { url } = await startModel("chat", [{ calls }]);
  const flags = ["--listen", "0", "--verbose", "--retries", "0"];
  const gateway = start([process.execPath, CLI, "gateway", "--upstream", url, ...flags]);
  const [origin] = await until(() => /http:\S+/.exec(gateway.output.stderr));
  const { path, body } = requestFor("chat");
  const ask = async () => (await fetch(origin + path, { method: "POST", body: JSON.stringify(body) })).json();
  return { ...gateway, ask };
}

test("the gateway goes on when nobody reads its stderr", async () => {
  const { child, ask } = await verboseGateway([REPAIRABLE]);
  child.stderr.destroy();
  for (let count = 0; count < 3; count++) expect((await ask()).choices).toHaveLength(1);
  expect(child.exitCode).toBeNull();
});

test("run keeps the agent's exit code when nobody reads its stderr", async () => {
  const { child, closed } = start([process.execPath, CLI, "run", "--", ...script("process.exit(7)")]);
  child.stderr.destroy();
  expect((await closed).code).toBe(7);
});

test("--verbose masks a key in a name, and no name that only sounds secret", async () => {
  const { ask, output } = await verboseGateway([
    call(`sk-${KEY}`, {}),
    call(`read token=${KEY}`, {}),
    call("read", { [`ghp_${KEY}`]: 1, [`password=${KEY}`]: 1 }),
    call("get_token", {}),
  ]);
  await ask();
  await until(() => output.stderr.includes("get_token"));
  expect(output.stderr).not.toContain(KEY);
  expect(output.stderr).toContain("unknown-key at ghp_X");
  expect(output.stderr).toContain("rejected get_token: unknown-tool\n");
});

test.each([
  ["--upstream", `sk-${KEY}`],
  ["--upstream", `127.0.0.1/v1?api_key=${KEY}`],
  ["--upstream", `htp://me:${KEY}@127.0.0.1/v1`],
  ["--upstream", "http://127.0.0.1", `--api-key=${KEY}`],
])("a key in the faulty flags %s %s is masked", async (...flags) => {
  const { code, stderr } = await cli(["gateway", "--listen", "0", ...flags]);
  expect([code, stderr]).toEqual([1, expect.stringContaining("Xx1Xx1")]);
  expect(stderr).not.toContain(KEY);
});
