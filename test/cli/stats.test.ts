import stringWidth from "string-width";
import { expect, test } from "vitest";
import { cli, cliJson } from "../helpers/processes.js";
import { record } from "../helpers/store.js";

const WEEK_AGO = { time: Date.now() - 7 * 86_400_000 };
const times = (count, ...call) => Array(count).fill(call);
const [GOOD, FAULTY] = [{ path: "a" }, { path: "a", head: null }];

test("an empty store says how to get data", async () => {
  expect((await cli(["stats"])).stdout).toContain("toolmend proxy -- SERVER_COMMAND");
  expect(await cliJson(["stats"])).toEqual({ pairs: [] });
});

test("the table puts the worst first, and says how to name a model", async () => {
  await record([
    ...times(9, "read", GOOD),
    ["read", FAULTY],
    ...times(3, "tag", { tags: "a" }, { model: undefined, client: "some-app" }),
    ["tag", {}, { model: undefined }],
  ]);
  expect((await cli(["stats"])).stdout).toBe(
    [
      "model    tool  calls  slips  failed  malformed  repaired",
      "unknown  tag       4   100%     25%       100%         3",
      "  causes: invalid-call 1; rules: wrap-in-list 3; problems: missing 1",
      "m1       read     10    10%      0%        10%         1",
      "  rules: omit-null 1",
      "",
      "1 call failed. --by cause says what to do about each cause.",
      "  1 by the model's slips: invalid-call 1",
      "",
      "toolmend repaired 4 calls, but none is known to have saved a turn.",
      "",
      "A slip is a malformed call, or one that failed for a mistake of the model's.",
      "Some calls name no model (from some-app). Set it with --model on proxy or wrap,",
      "the model option, or TOOLMEND_MODEL.",
      "",
    ].join("\n"),
  );
});

test("it fits 80 columns with long and wide names, and keeps the figures in line", async () => {
  const models = ["通义千问-三-编码器", "👩‍💻 model", `org/${"very-long-".repeat(11)}`, "模".repeat(60)];
  await record(models.flatMap((model) => times(2, "tag", { tags: "a", dryRun: "true" }, { model })));
  for (const by of ["pair", "model", "rule"]) {
    const { stdout } = await cli(["stats", "--by", by]);
    const lines = stdout.split("\n");
    expect(lines.filter((line) => stringWidth(line) > 80)).toEqual([]);
    const rows = lines.filter((line) => line.includes("100%"));
    expect(rows.map((row) => stringWidth(row))).toEqual(rows.map(() => stringWidth(lines[0])));
    if (by !== "rule") for (const model of models) expect(stdout.replaceAll("\n", "")).toContain(model);
  }
});

test("it filters and groups", async () => {
  await record([
    ["read", FAULTY, WEEK_AGO],
    ["read", FAULTY, { model: "m2", server: "other" }],
    ["tag", { tags: "a" }],
  ]);
  const calls = async (...flags) =>
    (await cliJson(["stats", ...flags])).pairs.map(({ model, tool }) => `${model} ${tool}`).sort();
  expect(await calls("--since", "24h")).toEqual(["m1 tag", "m2 read"]);
  expect(await calls("--until", "2d")).toEqual(["m1 read"]);
  expect(await calls("--server", "files", "--tool", "read", "--model", "m1")).toEqual(["m1 read"]);
  expect((await cliJson(["stats", "--by", "tool"])).tools).toMatchObject([{ tool: "read", calls: 2 }, { tool: "tag" }]);
  expect((await cliJson(["stats", "--by", "rule"])).rules[0]).toEqual({
    rule: "omit-null",
    calls: 2,
    succeeded: 2,
    failed: 0,
  });
  for (const time of ["01/02/2030", "2030-02-31"])
    expect((await cli(["stats", "--since", time])).stderr).toContain("such as 24h");
});

test("a rise is flagged only when it is significant", async () => {
  const history = (model, recentGood, recentFaulty) => [
    ...times(190, "read", GOOD, { model, ...WEEK_AGO }),
    ...times(10, "read", FAULTY, { model, ...WEEK_AGO }),
    ...times(recentGood, "read", GOOD, { model }),
    ...times(recentFaulty, "read", FAULTY, { model }),
  ];
  await record([...history("worse", 70, 30), ...history("steady", 93, 7), ...history("few", 1, 5)]);
  expect((await cliJson(["stats", "--since", "1d"])).pairs.filter(({ rising }) => rising)).toMatchObject([
    { model: "worse" },
  ]);
  expect((await cli(["stats"])).stdout).toMatch(/worse .*▲ rising/);
});

test("names stay text in a terminal and in a spreadsheet", async () => {
  await record([
    ["read", GOOD, { model: '=SUM(1,"2")' }],
    ["read", GOOD, { model: "\x1b[2J\x9bred" }],
  ]);
  for (const flags of [[], ["--csv"], ["--json"]])
    expect((await cli(["stats", ...flags])).stdout.replace(/[\r\n]/g, "")).not.toMatch(/\p{Cc}/u);
  expect((await cli(["stats", "--csv"])).stdout).toContain(`\r\n"'=SUM(1,""2"")",read,1,1,0`);
});
