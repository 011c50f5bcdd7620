import { expect } from "vitest";
import { Recorder } from "../../src/telemetry/recorder.js";
import { browserTest, openDashboard } from "../helpers/dashboard.js";
import { until } from "../helpers/processes.js";
import { closed, integer, string } from "../helpers/schemas.js";
import { record, recordReplies } from "../helpers/store.js";

const times = (count, ...call) => Array(count).fill(call);
const [GOOD, FAULTY] = [{ path: "a" }, { path: "a", head: "1" }];

browserTest("failures show with their causes, and are never called valid or not urgent", async () => {
  await record([
    ...times(30, "read", GOOD, { model: "fails", error: "the disk is on fire" }),
    ...times(19, "read", FAULTY, { model: "repaired", error: "File not found: a" }),
    ["read", FAULTY, { model: "repaired" }],
  ]);
  const { page, visit, text, texts } = await openDashboard("?model=fails");
  expect(await text("#headline")).toContain("fails: 100% of its 30 calls failed.");
  expect(await text("#pairs")).toContain("The latest is: the disk is on fire");
  expect(await texts("select[name=rule] option")).toEqual(["All"]);

  await visit("");
  expect(await text("#pairs")).toContain("19 of 20 repaired calls then failed");
  expect(await text("#pairs")).not.toContain("Nothing is urgent");
  expect(await text("#failures")).toMatch(/^other mostly in read · 61% · 30/);
  await page.locator("#slips .row").click();
  await until(async () => (await texts("#calls summary")).length === 19);
  expect(await text("#calls details[open]")).toContain("The model guessed a path");
});

browserTest("a model with failed replies and no call does not look good", async () => {
  const { page, text, poll } = await openDashboard();
  expect(await text("#headline")).toContain("toolmend dashboard --logs");
  await recordReplies([...Array(3).fill("empty"), ["empty", { rescued: true, retries: 1, retryTokens: 900 }]]);
  await poll(async () => (await text("#headline")).startsWith("m1 slips in 100% of its 4 attempts."));
  expect(await text("#replies tbody")).toMatch(/^m1 api 4 1 empty/);
  expect(await text("#totals")).toContain(
    "Failed replies 4 1 rescued Turns saved 1 about 900 tokens Hidden requests 1",
  );
  expect(await page.locator("#pairs").isVisible()).toBe(false);
});

browserTest("a few calls get no verdict, and several models can be put side by side", async () => {
  await record([
    ...times(2, "read", FAULTY, { model: "few" }),
    ...times(26, "read", FAULTY, { model: "many" }),
    ...times(94, "read", GOOD, { model: "many" }),
    ["read", FAULTY, { model: "one" }],
  ]);
  const { page, visit, text, texts } = await openDashboard();
  expect(await text(".lead")).toBe(
    "many slips in 22% of its 120 calls. The other models have too few calls to compare.",
  );
  await visit("?model=few");
  await page.getByLabel("Compare with").selectOption("one");
  await until(async () => (await texts("#heat-map thead th")).join() === "Tool,few,one");
  expect(await text(".lead")).toBe("There are too few calls to say which model fails most.");
  expect(await texts("#calls summary")).toHaveLength(3);
  await page.getByRole("button", { name: "Remove the filter on the model few" }).click();
  await until(async () => (await texts("#models .row")).length === 1);
});

browserTest("stored calls go by time, and keep an error's end and a large call's change", async () => {
  const tools = [{ name: "write", inputSchema: closed({ content: string, "mode?": integer }) }];
  const error = `${"warning: unused\n".repeat(3000)}PASSWORD=hunter22\nerror: the reason`;
  await record(
    [
      ["write", { content: "x ".repeat(40_000), mode: "644" }],
      ["write", { content: "" }, { error, time: Date.now() - 86_400_000 }],
    ],
    { tools },
  );
  const { page, text, texts } = await openDashboard();
  expect((await texts("#calls summary")).map((line) => line.slice(0, 2))).toEqual(["#1", "#2"]);
  for (const summary of await page.locator("#calls summary").all()) await summary.click();
  expect(await texts("#calls del, #calls ins")).toEqual(['- "mode": "644"', '+ "mode": 644']);
  expect(await text("#calls")).toContain("PASSWORD=xxxxxx11 error: the reason");
});

browserTest("Context says that a model fails more in long prompts, although its calls are valid", async () => {
  const recorder = new Recorder({}, () => {});
  for (let index = 0; index < 400; index++) {
    const event = { model: "m", call: { name: "bash" }, result: { outcome: "valid", name: "bash" } };
    const receipt = recorder.record(event, { promptTokens: index < 200 ? 4000 : 100_000 });
    receipt.settle(index >= 378 ? "Exit code 1" : undefined);
  }
  await recorder.close();
  const { text } = await openDashboard();
  expect(await text("#context")).toContain("Fails more above 64k tokens: 11% of calls, against 0% below.");
});

browserTest("Back keeps a list open, and a server that hangs is announced", async () => {
  const tools = Array.from({ length: 12 }, (_, index) => ({ name: `tool${index}`, inputSchema: closed({}) }));
  await record(
    tools.map(({ name }) => [name, {}]),
    { tools },
  );
  const { page, text, texts, poll } = await openDashboard();
  const shows = (count) => until(async () => (await texts("#heat-map tbody th")).length === count);
  await page.getByRole("button", { name: "More tools" }).click();
  await shows(12);
  await page.locator("select[name=tool]").selectOption("tool1");
  await shows(1);
  await page.goBack();
  await shows(12);

  const held = [];
  await page.route("**/api/*", (route) => held.push(route));
  await poll(async () => (await text("#status")).includes("is not answering"));
  await page.unrouteAll();
  await Promise.allSettled(held.map((route) => route.continue()));
  await poll(async () => (await text("#status")) === "");
});
