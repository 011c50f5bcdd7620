import { expect } from "vitest";
import { Recorder } from "../../src/telemetry/recorder.js";
import { DAY } from "../../src/telemetry/store/database.js";
import { browserTest, openDashboard, startDashboard } from "../helpers/dashboard.js";
import { cli, until } from "../helpers/processes.js";
import { closed, integer } from "../helpers/schemas.js";
import { record } from "../helpers/store.js";

/** `calls` calls of a model to a tool, of which the first `faulty` need a repair. */
const traffic = (model, tool, faulty, calls) =>
  Array.from({ length: calls }, (_, index) => [tool, { n: index < faulty ? "1" : 1 }, { model }]);
const toolsNamed = (names) => names.map((name) => ({ name, inputSchema: closed({ n: integer }) }));

async function recordManyModels() {
  const names = Array.from({ length: 30 }, (_, index) => `tool${index}`);
  await record(
    [
      ...traffic("once", "tool1", 1, 1),
      ...traffic("mostly", "tool2", 22, 26),
      ...Array.from({ length: 18 }, (_, index) => traffic(`busy${index}`, "tool2", 0, 30)).flat(),
      ...names.flatMap((name) => traffic("wide", name, 0, 1)),
    ],
    { tools: toolsNamed(names) },
  );
}

browserTest(
  "models, pairs and the map put the best-supported rate first, and tool lists follow the model",
  async () => {
    await recordManyModels();
    const { page, text, texts } = await openDashboard();
    expect(await text("#headline")).toBe(
      "mostly slips most of 21 models, in 85% of its 26 calls. Its usual repair is parse-number: toolmend reads a number that was sent as text. toolmend repaired 23 calls, but none is known to have saved a turn.",
    );
    expect((await texts("#models .row")).slice(0, 2)).toEqual([
      "mostly parse-number 85% slips, 0% failed, of 26",
      "once parse-number 100% slips, 0% failed, of 1",
    ]);
    expect(await texts("#pairs h3")).toEqual([
      "tool2 by mostly 85% slips, 0% failed, of 26",
      "tool1 by once 100% slips, 0% failed, of 1",
    ]);
    expect((await texts("#heat-map tbody th")).slice(0, 2)).toEqual(["tool2", "tool1"]);
    const shade = (name) =>
      page.getByRole("button", { name }).evaluate((cell) => Number.parseFloat(cell.style.getPropertyValue("--share")));
    expect(await shade("mostly, tool2: 85%")).toBeGreaterThan(await shade("once, tool1: 100% of 1 call malformed"));

    await page.getByRole("button", { name: "More tools" }).click();
    await until(async () => (await texts("#heat-map tbody th")).length === 30);
    await page.locator("#models .row").first().click();
    await until(async () => (await text("select[name=tool] option")) === "All tool2");
    expect(await text("#chips .chip")).toBe("Model mostly ✕");
  },
);

browserTest("suggest's advice stands beside its pair, and follows a correction", async () => {
  await record([
    ["read", { place: "a.md" }],
    ["tag", { tags: "a" }, { model: "m2" }],
  ]);
  const { page, text, texts, poll } = await openDashboard();
  const pair = '#pairs article:has-text("read by m1")';
  expect(await text(pair)).toContain("toolmend correct 1 '{...}'");
  expect(await text(pair)).toContain("100% of calls send the unknown key place");
  await cli(["correct", "1", '{"path":"a.md"}']);
  await poll(async () => (await text(pair)).includes("read place as path (repairs 1 stored call)"));
  const snippets = await texts("#pairs .snippet code");
  expect(snippets.map((snippet) => JSON.parse(snippet))).toEqual([JSON.parse((await cli(["suggest"])).stdout)]);
  await page.locator(`${pair} h3 button`).click();
  await until(async () => (await text("#chosen-pair")).includes("read place as path"));
});

browserTest("west of UTC a call is on the viewer's day, and the keyboard reaches each value", async () => {
  const evening = Date.parse("2025-06-10T20:00-07:00");
  await record([-40 * DAY, -10 * 3_600_000, 0].map((gap) => ["read", {}, { time: evening + gap }]));
  const { page, text, texts } = await openDashboard("", { timezoneId: "America/Los_Angeles" });
  expect(await text("#timeline .legend")).toMatch(/^Jun 10, 2025: 2 calls 100% rejected/);
  expect(await page.locator("#timeline rect.rejected").count()).toBe(2);
  await page.locator("#timeline svg").press("ArrowLeft");
  expect(await text("#timeline .legend")).toMatch(/^May 1, 2025: 1 call /);
  await page.getByText("The counts as a table").click();
  expect(await texts("#timeline-table tbody tr")).toEqual(["May 1, 2025 1 1 0 0 1", "Jun 10, 2025 2 2 0 0 2"]);
});

browserTest("on a phone the map keeps its names, and the keyboard has short ways", async () => {
  await recordManyModels();
  const { page, text } = await openDashboard("", { viewport: { width: 390, height: 400 } });
  for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
  expect(await text(":focus")).toBe("Stored calls");

  await page.locator("#heat-map .cell").first().press("ArrowRight");
  expect(await page.locator(":focus").getAttribute("aria-label")).toMatch(/^busy\d+, tool2/);
  const map = page.locator("#heat-map .scroll");
  const scrolled = await map.evaluate((element) => {
    element.scrollTo(600, 20);
    return [element.scrollLeft, element.scrollTop];
  });
  expect(scrolled).toEqual([600, 20]);
  const [frame, tool, model] = await Promise.all(
    [map, map.locator("tbody th").last(), map.locator("thead th").last()].map((part) => part.boundingBox()),
  );
  expect(tool.x).toBe(frame.x);
  expect(model.y).toBe(frame.y);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

browserTest("a stopped dashboard is announced in view, and the page goes on when it is started again", async () => {
  await recordManyModels();
  const { page, child, closed: ended, url, text, poll } = await openDashboard();
  await page.locator("#calls summary").last().scrollIntoViewIfNeeded();
  child.kill();
  await ended;
  await poll(async () => (await text("#status")).includes("has stopped"));
  const { y } = await page.locator("#status").boundingBox();
  expect(y > 0 && y < page.viewportSize().height).toBe(true);

  expect((await startDashboard()).url).toBe(url);
  await poll(async () => (await text("#status")) === "");
  expect((await startDashboard()).url).not.toBe(url);
});

browserTest("Context shows where a model slips, and tokens alone where the window is not known", async () => {
  const recorder = new Recorder({}, () => {});
  for (let index = 0; index < 80; index++) {
    const tokens = index < 40 ? 4000 : 30_000;
    const result = { outcome: index < 60 ? "valid" : "repaired", name: "read", arguments: {}, repairs: [], note: "" };
    recorder.recordPrompt({ model: "known", server: "api", tokens, window: 32_000 });
    const receipt = recorder.record(
      { model: "known", server: "api", call: { name: "read" }, result },
      { promptTokens: tokens },
    );
    if (index >= 76) receipt.countLoop();
  }
  recorder.recordPrompt({ model: "other", server: "api", tokens: 5000, window: undefined });
  await recorder.close();
  const { texts } = await openDashboard();
  expect(await texts("#context tr")).toEqual([
    "Model How full its prompts are Up to 8k Up to 32k",
    "known Slips more above 16k tokens: 50% of calls, against 0% below. 53% of 32k on average, 94% at most 40 of 80 requests over 80% full 0% of 40 0% slips 0% of 40 50% slips, 10% loops",
    "other Too few calls to say: it takes 30 in short prompts and 30 in longer ones. 5k tokens on average, 5k at most 1 request; window not known no calls",
  ]);
});
