import { expect, test } from "vitest";
import { RunSummary } from "../../src/commands/run/summary.js";
import { Recorder } from "../../src/telemetry/recorder.js";
import { addWorth } from "../../src/telemetry/store/tally.js";
import { cli, cliJson } from "../helpers/processes.js";
import { record, recordReplies } from "../helpers/store.js";

const RESCUED = { rescued: true, retries: 1, retryTokens: 2000 };

test("failed replies are counted by model, server and cause, with what their rescue saved and cost", async () => {
  await recordReplies([
    ["empty", { ...RESCUED, promptTokens: 1900 }],
    ["empty", { retries: 2, retryTokens: 4000 }],
    ["empty", { server: "other", time: Date.now() - 7 * 86_400_000 }],
    ["unparsed", { model: undefined, ...RESCUED }],
  ]);
  const { failedReplies, worth } = await cliJson(["stats"]);
  expect(failedReplies).toEqual([
    { model: "m1", server: "api", cause: "empty", count: 2, rescued: 1 },
    { model: "m1", server: "other", cause: "empty", count: 1, rescued: 0 },
    { model: "unknown", server: "api", cause: "unparsed", count: 1, rescued: 1 },
  ]);
  expect(worth).toEqual({
    savedTurns: 2,
    savedTokens: 3900,
    retries: 4,
    retryTokens: 8000,
    retriesWorked: 2,
    retriesFailed: 2,
  });
  expect((await cliJson(["stats", "--model", "m1", "--since", "1d"])).failedReplies).toHaveLength(1);
});

test("a model whose calls are swallowed does not look good, with counted calls or without", async () => {
  await recordReplies(["empty", "empty", ["empty", RESCUED]]);
  const table = /^model +server +cause +failed replies +rescued\nm1 +api +empty +3 +1\n/;
  const { stdout } = await cli(["stats"]);
  expect(stdout).toMatch(table);
  expect(stdout).not.toContain("No calls");
  await record([["read", { path: "a" }]]);
  expect((await cli(["stats", "--by", "model"])).stdout).toMatch(table);
  expect((await cli(["stats", "--csv"])).stderr).toContain("3 failed replies");
});

test("the last line of a run tells of them, even with the store off", () => {
  const summary = new RunSummary();
  const recorder = new Recorder({ store: "off" }, () => {}, { onWorth: (change) => addWorth(summary.worth, change) });
  summary.countRequest();
  for (const more of [RESCUED, { cause: "broken", rescued: false, retries: 0, retryTokens: 0 }]) {
    const reply = { model: "m", server: "api", cause: "empty", ...more };
    recorder.recordFailedReply(reply);
    summary.countFailedReply(reply);
  }
  expect(summary.line()).toContain(
    "rescued 1 of 2 failed replies (empty 1, broken 1); saved 1 turn (about 2,000 tokens); 1 hidden request took 2,000 extra tokens, and 1 worked",
  );
});
