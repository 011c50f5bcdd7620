import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { percent as pagePercent } from "../../src/commands/dashboard/page/format.js";
import { apiRoutes } from "../../src/commands/dashboard/routes.js";
import { createMender } from "../../src/index.js";
import { diffArguments } from "../../src/report/call-diff.js";
import { percent } from "../../src/report/cells.js";
import { Recorder } from "../../src/telemetry/recorder.js";
import { StoreConnection } from "../../src/telemetry/store/connection.js";
import { HOUR, storeFile } from "../../src/telemetry/store/database.js";
import { closed, integer, string } from "../helpers/schemas.js";
import { record, storedCalls, TOOLS } from "../helpers/store.js";

function api(path, query = {}, fromLogs = false) {
  const reader = new StoreConnection(storeFile());
  try {
    return JSON.parse(
      JSON.stringify(apiRoutes({ reader, config: {}, fromLogs }).get(`/api/${path}`)(new URLSearchParams(query))),
    );
  } finally {
    reader.close();
  }
}

function recordAs(handling, name, args) {
  const recorder = new Recorder({ store: "calls" }, () => {});
  createMender({ tools: TOOLS, onResult: (event) => recorder.record(event, handling) }).mend({ name, arguments: args });
  return recorder.close();
}

const ids = (query) => api("calls", query).calls.map(({ id }) => id);

test("the released fields keep their meaning", async () => {
  await record([["Read", { path: "a", head: "1" }, { error: "gone" }]]);
  expect(api("overview", { model: "nobody" }).names).toEqual({ model: ["m1"], server: ["files"], tool: ["read"] });
  expect(api("overview")).toMatchObject({
    pairs: [{ model: "m1", tool: "read", calls: 1, malformedRate: 1, rising: false }],
    rules: [{ rule: "match-tool-name", calls: 1, succeeded: 0, failed: 1 }, { rule: "parse-number" }],
    timeline: { step: HOUR, points: [{ calls: 1, repaired: 1 }] },
  });
  expect(api("calls", { limit: "x" })).toMatchObject({
    hasMore: false,
    calls: [
      {
        causes: ["match-tool-name", "parse-number"],
        diffs: [{ title: "Sent → repaired" }],
        remarks: ["Called as Read", "match-tool-name", "parse-number at head", "The tool said: gone"],
      },
    ],
  });
});

test("a search finds text in any case and spelling, and not the names of the store's own fields", async () => {
  await record([
    ["read", { path: 'C:\\Dir\\"x"', head: "7" }],
    ["read", '{"path":"\\u00c9cole","head":"x"}'],
    ["read", { path: "a" }, { error: "100% full" }],
  ]);
  const found = ['c:\\dir\\"x', "école", "% FULL", "problems", "wrong-type", "3", "#1", "#9"];
  expect(found.map((search) => ids({ search }))).toEqual([[1], [2], [3], [], [2], [3], [1], []]);
  expect(ids({ search: "#1", model: "other" })).toEqual([1]);
  expect(ids({ problem: "wrong-type" })).toEqual([2]);
  expect(ids({ before: 3 })).toEqual([2, 1]);
});

test("counts and calls agree at the edge of a time span", async () => {
  const edge = (Math.floor(Date.now() / HOUR) - 24) * HOUR;
  await record([edge - 1, edge, edge + HOUR].map((time) => ["read", {}, { time }]));
  const { totals, since } = api("overview", { hours: 24 });
  expect(ids({ hours: 24 })).toHaveLength(totals.calls);
  expect(since % HOUR).toBe(0);
});

test.each([
  ["America/Los_Angeles", "2025-11-03T07:30Z", "2025-11-02T07:00Z"],
  ["America/Santiago", "2025-09-07T15:00Z", "2025-09-07T04:00Z"],
  ["Asia/Kolkata", "2025-10-01T19:00Z", "2025-10-01T18:30Z"],
  ["Etc/Unknown", "2025-10-01T19:00Z", "2025-10-01T00:00Z"],
])("a day starts at midnight in %s, also when the clocks change", async (zone, time, start) => {
  const at = Date.parse(time);
  await record([at - 40 * 24 * HOUR, at].map((when) => ["read", { path: "a" }, { time: when }]));
  expect(api("overview", { zone }).timeline.points.at(-1).time).toBe(Date.parse(start));
});

test("a message that would quote the start of a secret is not stored, but worded again from the masked call", async () => {
  const secret = `hunter2-${"z".repeat(300)}`;
  const tools = [{ name: "login", inputSchema: closed({ password: integer, "pad?": string }) }];
  await record(
    [
      ["login", { password: secret }],
      ["login", { password: secret, pad: "p".repeat(70_000) }],
    ],
    { tools },
  );
  expect(JSON.stringify(storedCalls())).not.toContain("hunter");
  const [capped, masked] = api("calls").calls;
  expect(capped.told).toBeNull();
  expect(masked.told).toEqual({
    title: expect.stringContaining("worded again"),
    text: expect.stringContaining("xxxxxx1"),
  });
});

test("the text of a call is not stored when only it holds a secret", async () => {
  await recordAs({ sentText: () => '{"path":"ghp_0123456789abcdefghijklmnopqrstuvwxyz","path":1.5}' }, "read", {
    path: 1.5,
  });
  expect(api("calls").calls[0].sent).toBe('{"path":1.5}');
});

test("the page does not claim a note that the gateway never sent", async () => {
  await recordAs({ withoutNotes: true }, "tag", { tags: "a" });
  await recordAs({ withoutNotes: true }, "tag", {});
  const [rejected, repaired] = api("calls").calls;
  expect(rejected.told).toBeNull();
  expect(repaired.told).toBeNull();
});

test("calls of format 1 get their sentences, and the counts tell which were observed", async () => {
  copyFileSync("fixtures/stores/v1.db", join(process.env.TOOLMEND_HOME, "toolmend.db"));
  expect(api("calls", { search: "#1" }).calls[0]).toMatchObject({
    observed: false,
    findings: [{ place: "depth", description: "toolmend reads a number that was sent as text." }],
    told: { text: expect.stringContaining("`depth`") },
  });
  await recordAs({ observed: true }, "tag", { tags: "a" });
  const store = new StoreConnection(storeFile());
  store.rows("UPDATE calls SET details = json_remove(details, '$.observed', '$.told') RETURNING id");
  store.close();
  expect(api("calls").calls[0]).toMatchObject({ observed: true, diffs: [{ title: "Would have been repaired" }] });
});

test("a call from a log is not offered for correction, since its id is not one of the store's", async () => {
  await recordAs({ observed: true }, "read", { place: "a" });
  await recordAs({ observed: true }, "read", { path: "a", head: "1" });
  const steps = (fromLogs) => JSON.stringify(api("pairs", {}, fromLogs).pairs[0].steps);
  expect(steps(false)).toContain("toolmend correct");
  expect(steps(true)).not.toContain("toolmend correct");
  expect(steps(true)).toContain("toolmend run");
});

test("pairs can be ordered by evidence, by failed calls, or by those that still fail", async () => {
  const calls = (model, length, args) => Array.from({ length }, () => ["tag", args, { model }]);
  await record([
    ...calls("always", 5, { tags: "a" }),
    ...calls("often", 6, { tags: "a" }),
    ...calls("often", 30, { tags: ["a"] }),
    ...calls("rejected", 1, {}),
  ]);
  const first = (order) => api("pairs", { order }).pairs[0].model;
  expect(["", "count", "unrepaired"].map(first)).toEqual(["always", "often", "rejected"]);
});

test("a diff keeps digits, repeated keys and commas, and marks only what changed", () => {
  const lines = (...forms) => diffArguments(...forms).map(({ mark, text }) => mark + text);
  expect(lines('{"id":1,"id":"x"}')).toEqual([" {", '   "id": 1,', '   "id": "x"', " }"]);
  const sent = '{"id":1234567890123456789,"a":"\\u00e9","b":null}';
  expect(lines(sent, { id: Number("1234567890123456789"), a: "é" })).toEqual([
    " {",
    '   "id": 1234567890123456789,',
    '   "a": "é"',
    '-  "b": null',
    " }",
  ]);
  const numbers = Array.from({ length: 3000 }, (_, index) => index);
  const marks = diffArguments({ list: numbers.map(String) }, { list: numbers }).map(({ mark }) => mark);
  expect(marks.join("")).toBe(`  ${"-".repeat(3000)}${"+".repeat(3000)}  `);
});

test("only none is 0%, and only all is 100%", () => {
  const shares = [0, 0.00001, 0.052, 0.5, 0.996, 0.99999, 1];
  expect(shares.map((share) => pagePercent(share))).toEqual(["0%", "<0.1%", "5.2%", "50%", "99.6%", ">99.9%", "100%"]);
  expect(shares.map(percent)).toEqual(["0%", "0.1%", "5.2%", "50%", "99.6%", "99.9%", "100%"]);
});

test("a rejected call that its tool also fails counts once, and one that its tool takes is no failure", async () => {
  const recorder = new Recorder({ store: "calls" }, () => {});
  const receipts = [];
  const onResult = (event) => receipts.push(recorder.record(event, { withoutNotes: true, source: "a.jsonl:7" }));
  for (let count = 0; count < 3; count++) createMender({ tools: TOOLS, onResult }).mend({ name: "tag", arguments: {} });
  receipts[0].settle("no");
  receipts[1].settle();
  receipts[2].noteTold("asked-again");
  await record(Array(4).fill(["read", { path: "a" }, { error: "no" }]));
  for (const order of ["count", "unrepaired"])
    expect(api("pairs", { order }).pairs).toMatchObject([{ tool: "read" }, { tool: "tag", failed: 2, slips: 3 }]);
  expect(api("calls", { tool: "tag", cause: "invalid-call" }).calls).toMatchObject([
    { verdict: expect.stringContaining("asked the model again"), told: { title: "What the model was told" } },
    { verdict: expect.stringContaining("did not ask again"), told: null, source: "a.jsonl:7" },
  ]);
});

test("advice follows the stored calls, which are written after their counts", async () => {
  await record(Array(2).fill(["read", { path: "a", head: "1" }]));
  const reader = new StoreConnection(storeFile());
  const pairs = apiRoutes({ reader, config: {}, fromLogs: false }).get("/api/pairs");
  const advice = () => JSON.stringify(pairs(new URLSearchParams()));
  expect(advice()).toContain("100% of calls");
  reader.rows("DELETE FROM calls WHERE id = 1 RETURNING id");
  expect(advice()).toContain("50% of calls");
  reader.close();
});
