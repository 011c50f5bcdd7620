import { copyFileSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { describe, expect, test, vi } from "vitest";
import { openStore } from "../../src/telemetry/index.js";
import { Recorder } from "../../src/telemetry/recorder.js";
import { MIGRATIONS } from "../../src/telemetry/store/migrations.js";
import { tempFile } from "../helpers/files.js";
import {
  built,
  cli,
  cliJson,
  proxied,
  rawClient,
  run,
  script,
  start,
  testServer,
  until,
} from "../helpers/processes.js";
import { pairs, record, storedCalls } from "../helpers/store.js";

const DAY = 86_400_000;
const file = () => join(process.env.TOOLMEND_HOME, "toolmend.db");
const VALID = { call: { name: "t" }, result: { outcome: "valid", name: "t", arguments: {} } };
const recording = (then = "") =>
  script(
    `import { openStore } from "${built("telemetry/index.js")}"; openStore().record(${JSON.stringify(VALID)}); ${then}`,
  );

test("every call is counted, and the failed ones are kept with how they ended", async () => {
  await record([
    ["read", { path: "a" }],
    ["read", { path: "a", head: "1" }],
    ["read", { path: "a", head: "2" }, { error: new Error("no such file") }],
    ["read", { path: "b" }, { error: "denied" }],
    ["read", {}],
  ]);
  expect(openStore().stats()).toMatchObject({
    pairs: [
      {
        calls: 5,
        valid: 2,
        repaired: 2,
        rejected: 1,
        toolErrors: 2,
        rules: { "parse-number": 2 },
        problems: { missing: 1 },
        malformedRate: 0.6,
      },
    ],
    rules: [{ rule: "parse-number", calls: 2, succeeded: 1, failed: 1 }],
  });
  expect(storedCalls()).toMatchObject([
    { outcome: "repaired", arguments: { head: "1" }, repairedArguments: { head: 1 }, status: "succeeded" },
    { outcome: "repaired", status: "failed", error: "no such file" },
    { outcome: "valid", error: "denied" },
    { outcome: "rejected", problems: [{ code: "missing", path: "/path" }], status: null },
  ]);
  expect(new Database(file()).prepare("SELECT count(*) AS n FROM schemas").get().n).toBe(1);
});

test("by default only counts are kept, in a private file that does not grow with traffic", async () => {
  await record(Array(5000).fill(["read", { path: "private-name", head: "1" }]), { store: undefined });
  expect(storedCalls()).toEqual([]);
  expect(new Database(file()).prepare("SELECT count(*) AS n FROM counts WHERE hour >= 0").get().n).toBeLessThanOrEqual(
    2,
  );
  for (const name of readdirSync(process.env.TOOLMEND_HOME)) {
    expect(statSync(join(process.env.TOOLMEND_HOME, name)).mode & 0o077).toBe(0);
    expect(readFileSync(join(process.env.TOOLMEND_HOME, name), "latin1")).not.toContain("private-name");
  }
});

test("with the store off, or only read, nothing is created", async () => {
  await record([["read", {}]], { store: "off" });
  expect(pairs()).toEqual([]);
  expect(existsSync(file())).toBe(false);
});

test("payloads are capped and expire, and their counts stay", async () => {
  await record(
    [
      ["read", { head: "1" }, { time: new Date(Date.now() - 8 * DAY) }],
      ["read", { path: "word ".repeat(20_000), head: "1" }],
    ],
    { retentionDays: 7 },
  );
  expect(pairs()).toMatchObject([{ calls: 2 }]);
  expect(storedCalls()).toMatchObject([{ capped: true, replayable: false }]);
  expect(JSON.stringify(storedCalls()).length).toBeLessThan(2000);
});

describe("writing", () => {
  test("a program needs no close, and is not kept alive", async () => {
    expect(await run(recording())).toMatchObject({ code: 0, stderr: "" });
    await run(recording("process.exit(3)"));
    expect(pairs()).toMatchObject([{ calls: 2 }]);
  });

  test("a signal still ends a program, after its counts are written", async () => {
    expect((await run(recording('process.kill(process.pid, "SIGTERM"); setInterval(() => {}, 1000)'))).signal).toBe(
      "SIGTERM",
    );
    expect(pairs()).toMatchObject([{ calls: 1 }]);
  });

  test("counts reach the disk unasked, and kill -9 leaves a sound store", async () => {
    const { child, closed } = start(
      recording(`const store = openStore(); setInterval(() => store.record(${JSON.stringify(VALID)}), 1)`),
    );
    await until(() => pairs()[0]?.calls > 300);
    child.kill("SIGKILL");
    await closed;
    expect(new Database(file()).prepare("PRAGMA integrity_check").get().integrity_check).toBe("ok");
    expect(pairs()[0].calls).toBeGreaterThan(300);
  });

  test("eight proxies starting and writing at once lose no count", async () => {
    const endings = await Promise.all(
      Array.from({ length: 8 }, async () => {
        const { call, answer, child, closed } = rawClient(proxied(testServer("unruly")));
        for (let id = 0; id < 200; id++) call(id, "line", { count: id % 2 ? id : String(id) });
        await answer(199);
        child.stdin.end();
        return (await closed).stderr;
      }),
    );
    expect(endings.join("")).not.toContain("cannot write");
    expect(pairs()).toMatchObject([{ calls: 1600 }]);
    expect(storedCalls({ limit: 2000 })).toHaveLength(pairs()[0].repaired);
  });
});

describe("a broken store gives one warning, and is left as it is", () => {
  async function warningsFrom(options = {}) {
    const onWarning = vi.fn();
    const store = openStore({ ...options, onWarning });
    for (let round = 0; round < 2; round++) {
      store.record(VALID);
      await store.close();
    }
    return onWarning.mock.calls.flat();
  }

  test("corrupt", async () => {
    writeFileSync(file(), "not a database ".repeat(100));
    expect(await warningsFrom()).toEqual([expect.stringContaining("not a database")]);
    expect(readFileSync(file(), "utf8")).toBe("not a database ".repeat(100));
    expect(await cli(["stats"])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^toolmend: cannot use the store .*\n$/),
    });
  });

  test("newer", async () => {
    new Database(file()).exec("PRAGMA user_version = 99");
    const before = readFileSync(file());
    expect(await warningsFrom()).toEqual([expect.stringContaining("newer toolmend")]);
    expect(readFileSync(file())).toEqual(before);
  });

  test("in a folder that cannot be written", async () => {
    expect(await warningsFrom({ home: tempFile("a-file", "") })).toEqual([expect.stringContaining("cannot write")]);
  });

  test.skipIf(process.platform === "win32")("full", async () => {
    // A limit on file size stands in for a full disk.
    const limited = ["sh", "-c", 'ulimit -f 4; exec "$@"', "sh", ...recording('console.log("done")')];
    expect(await run(limited)).toMatchObject({
      code: 0,
      stdout: "done\n",
      stderr: expect.stringMatching(/^toolmend: cannot write .*\n$/),
    });
  });

  test("locked: calls go on, and their counts arrive once it is free", async () => {
    await record([["read", { path: "a" }]]);
    const holder = new Database(file());
    holder.exec("BEGIN IMMEDIATE");
    const { call, answer, output } = rawClient(proxied(testServer("unruly")));
    call(1, "line", {});
    await until(() => output.stderr.includes("locked"));
    call(2, "line", {});
    await answer(2);
    holder.exec("ROLLBACK");
    await until(() => pairs({ tool: "line" })[0]?.calls === 2);
    expect(output.stderr.trim().split("\n")).toHaveLength(1);
  });
});

test.each(MIGRATIONS.map((_, index) => index + 1))(
  "a store of format %i opens whole and takes new calls",
  async (version) => {
    copyFileSync(`fixtures/stores/v${version}.db`, file());
    const expected = JSON.parse(readFileSync(`fixtures/stores/v${version}.json`, "utf8"));
    const store = openStore();
    const [prompts, failedReplies] = [store.prompts(), store.failedReplies()];
    expect({ ...store.stats(), prompts, failedReplies, calls: storedCalls() }).toMatchObject(expected);
    expect(await cliJson(["replay"])).toMatchObject({ calls: expected.calls.length, skipped: 0, regressions: 0 });
    await record([["read", {}]]);
    expect(pairs({ model: "m1" })).toMatchObject([{ calls: 1 }]);
  },
);

test("a bad filter is an error, not an empty answer", () => {
  expect(() => openStore().stats({ since: "7d" })).toThrow("stats: since: expected a Date or milliseconds");
  expect(() => openStore().calls({ modle: "m" })).toThrow("did you mean `model`?");
});

test("prompts gives each model's prompt sizes, with a share only where the window is known", () => {
  const recorder = new Recorder({}, () => {});
  recorder.recordPrompt({ model: "known", server: "api", tokens: 9000, window: 10_000 });
  recorder.recordPrompt({ model: "other", server: "api", tokens: 500, window: undefined });
  expect(openStore().prompts({ model: "known" })).toMatchObject([
    { peakShare: 0.9, saturated: 1, bands: [{ upTo: 16_000, requests: 1 }] },
  ]);
  expect(openStore().prompts({ model: "other" })).toMatchObject([{ meanTokens: 500, meanShare: null }]);
  expect(() => openStore().prompts({ since: "7d" })).toThrow("prompts: since:");
});

test("a receipt that waits too long lets go of its call, and still counts its answer", async () => {
  const recorder = new Recorder({ store: "calls" }, () => {});
  const call = { name: "write", arguments: { content: "word ".repeat(10_000) } };
  const result = { outcome: "repaired", ...call, repairs: [{ rule: "omit-null", path: "/mode" }], note: "" };
  const receipts = Array.from({ length: 200 }, () => recorder.record({ call, result }));
  expect([receipts[0].isStored, receipts[100].isStored]).toEqual([false, true]);
  receipts[0].settle("Error: locked");
  await recorder.close();
  expect(pairs()).toMatchObject([{ calls: 200, repairedFailed: 1 }]);
});
