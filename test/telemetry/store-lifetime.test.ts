import { copyFileSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { startModel } from "../helpers/model.js";
import { askClient } from "../helpers/model-clients.js";
import { VALID } from "../helpers/model-requests.js";
import { built, CLI, cli, proxied, rawClient, run, script, start, testServer, until } from "../helpers/processes.js";
import { pairs, record, storedCalls } from "../helpers/store.js";

const DAY = 86_400_000;
const file = () => join(process.env.TOOLMEND_HOME, "toolmend.db");
const callsOnDisk = () => new Database(file()).prepare("SELECT count(*) AS n FROM calls").get().n;

function moveClock(days) {
  vi.setSystemTime(Date.now() + days * DAY);
  onTestFinished(() => vi.useRealTimers());
}

describe("expiry", () => {
  test("readers hide an expired call, and any writer deletes it", async () => {
    moveClock(-90);
    await record([["read", { path: "a", head: "1" }]]);
    expect(storedCalls()).toHaveLength(1);
    vi.useRealTimers();
    expect(storedCalls()).toEqual([]);
    expect(await cli(["export"])).toMatchObject({ stdout: "", stderr: expect.stringContaining("have expired") });
    expect((await cli(["correct", "1"])).stderr).toContain("no stored call 1");
    expect(callsOnDisk()).toBe(1);
    await record([["read", { path: "a" }]], { store: "counts" });
    expect(callsOnDisk()).toBe(0);
    expect(pairs()).toMatchObject([{ calls: 2, repaired: 1 }]);
  });

  test("a call keeps the retention that it was stored under, and a corrected one stays", async () => {
    await record([["read", {}]], { retentionDays: Number.MAX_VALUE });
    await record([["tag", {}]], { retentionDays: 0.5 });
    await cli(["correct", "2", '{"tags":[]}']);
    moveClock(90);
    await record([["read", { head: 1 }]], { retentionDays: 1 });
    expect(storedCalls().map(({ id }) => id)).toEqual([1, 2, 3]);
  });

  test("calls of format 1 are shown at any age, until a writer of calls finds them too old", async () => {
    copyFileSync("fixtures/stores/v1.db", file());
    const { calls } = JSON.parse(readFileSync("fixtures/stores/v1.json", "utf8"));
    moveClock(3650);
    await record([["read", {}]], { store: "counts" });
    expect(storedCalls()).toHaveLength(calls.length);
    await record([["read", {}]]);
    expect(storedCalls().filter(({ correction }) => correction === null)).toHaveLength(1);
  });
});

describe.skipIf(process.platform === "win32")("at the limit on file size there is one warning, and calls go on", () => {
  const limited = (blocks, command) => ["sh", "-c", `ulimit -f ${blocks}; exec "$@"`, "sh", ...command];
  const warnings = (stderr) => stderr.match(/cannot write/g);

  test("in the proxy, once the store has grown", async () => {
    const { call, answer, output, child, closed } = rawClient(limited(200, proxied(testServer("unruly"))));
    for (let id = 0; id < 20; id++) call(id, "line", { count: "word ".repeat(4000) });
    await until(() => warnings(output.stderr));
    call(20, "line", { count: "1" });
    expect((await answer(20)).result.isError).toBeFalsy();
    child.stdin.end();
    expect(await closed).toMatchObject({ code: 0, signal: null });
    expect(warnings(output.stderr)).toHaveLength(1);
  });

  test("in the gateway", async () => {
    const model = await startModel("chat", [{ calls: [VALID] }, { calls: [VALID] }]);
    const gateway = [process.execPath, CLI, "gateway", "--upstream", model.url, "--listen", "0"];
    const { output, child, closed } = start(limited(4, gateway));
    const url = await until(() => /http:\S+/.exec(output.stderr)?.[0]);
    await askClient("chat", { url }, {});
    await until(() => warnings(output.stderr));
    await askClient("chat", { url }, {});
    child.kill();
    expect(await closed).toMatchObject({ code: 0, signal: null });
    expect(warnings(output.stderr)).toHaveLength(1);
  });

  test("in a program", async () => {
    const program = script(`
      import { openStore } from "${built("telemetry/index.js")}";
      const store = openStore();
      store.record({ call: { name: "t" }, result: { outcome: "valid", name: "t" } });
      await store.close();
      setImmediate(() => setImmediate(() => console.log("done")));`);
    const { code, stdout, stderr } = await run(limited(4, program));
    expect({ code, stdout }).toEqual({ code: 0, stdout: "done\n" });
    expect(warnings(stderr)).toHaveLength(1);
  });
});

describe.skipIf(process.platform === "win32")("a store that is deleted while in use", () => {
  test.each([
    ["its folder", () => process.env.TOOLMEND_HOME],
    ["its main file alone", file],
  ])("by %s: both writers and the dashboard find the new one", async (_what, path) => {
    const writers = ["a", "b"].map((model) => rawClient(proxied(testServer("unruly"), "--model", model)));
    const dashboard = start([process.execPath, CLI, "dashboard", "--port", "0"]);
    const url = await until(() => /http:\S+/.exec(dashboard.output.stdout)?.[0]);
    const shown = async () => (await (await fetch(`${url}api/calls`)).text()).match(/before|after/g) ?? [];
    const counted = async () => JSON.parse((await cli(["stats", "--json"])).stdout).pairs.map(({ calls }) => calls);
    const callInTurn = async (id, count) => {
      for (const [index, writer] of writers.entries()) {
        writer.call(id, "line", { count });
        await until(async () => (await counted()).length === index + 1);
      }
    };
    await callInTurn(1, "before");
    expect(await shown()).toContain("before");
    rmSync(path(), { recursive: true });
    await callInTurn(2, "after");
    expect(new Set(await shown())).toEqual(new Set(["after"]));
    for (const { child } of writers) child.stdin.end();
    for (const { closed } of writers) expect((await closed).stderr).toBe("");
    expect(await counted()).toEqual([1, 1]);
  });
});
