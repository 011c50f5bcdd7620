import { expect } from "vitest";
import { browserTest, openDashboard } from "../helpers/dashboard.js";
import { proxied, rawClient, testServer, until } from "../helpers/processes.js";
import { closed, integer, list, string } from "../helpers/schemas.js";
import { record } from "../helpers/store.js";

const times = (length, make) => Array.from({ length }, (_, index) => make(index));

/** Sends each `[name, the text of its arguments]` through the real proxy. */
async function sendThroughProxy(calls, ...flags) {
  const { child, send, answer, closed: ended } = rawClient(proxied(testServer("classic"), "--model", "m1", ...flags));
  for (const [id, [name, text]] of calls.entries()) {
    send(`{"jsonrpc":"2.0","id":${id},"method":"tools/call","params":{"name":"${name}","arguments":${text}}}`);
    await answer(id);
  }
  child.stdin.end();
  await ended;
}

browserTest("each of 1,300 calls can be reached by paging, by id and by text", async () => {
  await record(times(1300, (index) => ["read", { path: `file-${index + 1}.md`, head: "1" }]));
  const { page, text, texts } = await openDashboard();
  const more = page.locator("#more-calls");
  await more.press("Enter");
  await until(async () => (await text("#calls summary:focus")).startsWith("#1275 "));
  for (let shown = 125; shown < 1300; shown += 100) {
    await more.dispatchEvent("click");
    await page.locator("#calls details").nth(shown).waitFor();
  }
  expect(await page.locator("#calls details").count()).toBe(1300);
  expect(await more.isVisible()).toBe(false);

  for (const [search, file] of [
    ["#7", "file-7.md"],
    ["FILE-12.md", "file-12.md"],
  ]) {
    await page.getByLabel("Search").fill(search);
    await until(async () => (await text("#calls pre")).includes(file));
    expect(await texts("#calls summary")).toHaveLength(1);
  }
});

browserTest("an observed call would have been repaired, and the tool's error is not laid on the repair", async () => {
  await sendThroughProxy([["fail", '{"reason":["a"]}']], "--mode", "observe");
  const { text, texts } = await openDashboard("?search=%231");
  expect(await texts("#calls h3")).toEqual([
    "Would have been repaired",
    "What happened",
    "What the model would have been told",
    "What the tool said",
  ]);
  expect(await text("#calls")).toContain("only looked at this call, and changed nothing");
  expect(await texts("#calls .tag")).toEqual(["would have been repaired", "tool error"]);
  expect(await text("#totals")).toContain("Would have been repaired 1 100%");
  expect(await text("#pairs")).toContain("Leave observe mode");
});

browserTest("tolerated calls appear everywhere, as the text that they were sent as", async () => {
  const [long, repeated] = ['{"count":1, "id":1234567890123456789}', '{"count":1,"id":1,"id":"x"}'];
  await sendThroughProxy([long, repeated].map((sent) => ["echo", sent]));
  const { page, text, texts } = await openDashboard("", { permissions: ["clipboard-read", "clipboard-write"] });
  expect(await text("#totals")).toMatch(/Calls 2 100% malformed .* Tolerated 2 100%/);
  expect(await text("#timeline .legend")).toContain("100% tolerated");
  expect(await page.locator("#timeline rect.tolerated, #models .tolerated").count()).toBe(2);
  expect(await text("#pairs")).toContain("2 tolerated");
  expect(await text("#problems")).toContain("unknown-key 2");
  expect(await text("#heat-map td")).toBe("100% of 2 0% failed");

  for (const summary of await page.locator("#calls summary").all()) await summary.click();
  expect(await texts("#calls pre")).toEqual([
    '{ "count": 1, "id": 1, "id": "x" }',
    '{ "count": 1, "id": 1234567890123456789 }',
  ]);
  expect(await text("#calls")).toContain("Warning: the call was passed on as sent");
  await page.getByRole("button", { name: "Copy as sent" }).last().click();
  await until(async () => (await page.evaluate(() => navigator.clipboard.readText())) === long);
});

browserTest("a change shows wherever it is, and the rest unfolds", async () => {
  const fields = Object.fromEntries(times(15, (index) => [`field${index}`, string]));
  const tools = [
    { name: "big", inputSchema: closed({ "items?": list(string), "path?": string, "size?": integer }) },
    { name: "wide", inputSchema: closed(fields) },
  ];
  const folders = "folder/".repeat(400);
  await record(
    [
      ["big", { items: times(600, (index) => `item ${index}`), size: "5" }],
      ["big", { path: `${folders}[n.md](http://n.md)` }],
      ["wide", {}],
    ],
    { tools },
  );
  const { page, visit, text, texts } = await openDashboard("?search=%231");
  expect(await texts("#calls del, #calls ins")).toEqual(['- "size": "5"', '+ "size": 5']);
  expect(await text("#calls pre")).not.toContain("item 300");
  await page.getByRole("button", { name: /more lines/ }).click();
  expect(await text("#calls pre")).toContain('"item 300",');

  await visit("?search=%232");
  expect(await texts("#calls mark")).toEqual(["[n.md](http://n.md)", "n.md"]);
  await page.locator("#calls del button").click();
  expect(await text("#calls del")).toContain(folders);

  await visit("?search=%233");
  await page.getByRole("button", { name: "7 more problems" }).click();
  expect(await texts("#calls li")).toHaveLength(15);
});

browserTest(
  "a call has a sentence for each fault, what the model was told, and its text in reading order",
  async () => {
    await record([
      ["read", "{path: ???"],
      ["Read", { path: "a" }, { error: "first\nsecond" }],
      ["read", { path: "a", שם: "ערך" }],
    ]);
    const { page, visit, text, texts } = await openDashboard("?search=%231");
    expect(await text("#calls li")).toMatch(/^The arguments (?:are not JSON|were cut off)/);
    expect(await text("#calls")).toContain("What the model was told The call to `read` was not run.");

    await visit("?search=%232");
    expect(await texts("#calls del, #calls ins")).toEqual(["- Read", "+ read"]);
    expect(await page.locator("#calls .text").last().innerText()).toBe("first\nsecond");

    await visit("?search=%233");
    const [key, value] = await Promise.all(
      (await page.locator("#calls pre bdi").all()).map((run) => run.boundingBox()),
    );
    expect(key.x).toBeLessThan(value.x);
  },
);

browserTest("a call that is being read stays put while others arrive", async () => {
  await record(times(20, () => ["read", { path: "mine", head: "1" }]));
  const { page, text, poll } = await openDashboard();
  await page.locator("#calls summary").nth(10).click();
  const line = page.locator("#calls del");
  await line.selectText();
  const { y } = await line.boundingBox();

  await record(times(40, (index) => ["tag", {}, { model: `model-${index}` }]));
  await poll(async () => (await text("#totals")).startsWith("Calls 60"));
  expect((await line.boundingBox()).y).toBeCloseTo(y, -0.5);
  expect(await page.evaluate(() => String(getSelection()))).toContain('"head": "1"');
  await page.getByRole("button", { name: "Show 25+ new calls" }).click();
  await until(async () => (await text("#calls summary")).startsWith("#60 "));
});

browserTest("an empty list gives the true reason", async () => {
  await record([
    ["read", {}, { model: "rejected" }],
    ["read", { path: "a" }, { model: "valid" }],
  ]);
  await record([["read", {}, { model: "counted" }]], { store: "counts" });
  const { visit, text } = await openDashboard("?model=rejected");
  expect(await text("#rules")).toBe("None of the malformed calls could be repaired.");
  for (const [query, reason] of [
    ["model=rejected&tool=tag", "No calls match these filters."],
    ["model=rejected&outcome=repaired", "No stored call matches the chosen outcome."],
    ["model=valid", "None of these calls failed"],
    ["model=counted", 'only with store: "calls"'],
    ["search=%2399", "There is no stored call #99."],
  ]) {
    await visit(`?${query}`);
    expect(await text("#no-calls")).toContain(reason);
  }
});
