// Takes the README's picture of the dashboard, over a week of made-up traffic. Arguments: [FILE] [light|dark] [WIDTH]
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createMender } from "../dist/index.js";
import { Recorder } from "../dist/telemetry/recorder.js";
import { launchBrowser } from "./browser.mjs";

const [path = "docs/dashboard.png", colorScheme = "light", width = "1280"] = process.argv.slice(2);
const [CALLS, WEEK] = [12_000, 7 * 86_400_000];
/** How often each slips, and its window. */
const MODELS = {
  "small-local": [0.3, 32_000],
  "small-quantised": [0.2, 32_000],
  "mid-open": [0.1, 128_000],
  "mid-coder": [0.06, 128_000],
  "fast-hosted": [0.03, undefined],
  "mid-hosted": [0.02, 128_000],
  "large-open": [0.015, 128_000],
  "large-hosted": [0.01, 200_000],
};
const [text, integer] = [{ type: "string" }, { type: "integer" }];
const TOOLS = {
  read_text_file: [
    { path: text, head: integer },
    { path: "plan.md" },
    { path: "plan.md", head: null },
    { path: "plan.md", head: "20" },
  ],
  read_multiple_files: [
    { paths: { type: "array", items: text } },
    { paths: ["a.md"] },
    { paths: "a.md" },
    { paths: '["a.md", "b.md"]' },
  ],
  write_file: [
    { path: text, content: text },
    { path: "n.md", content: "Hi" },
    { path: "[n.md](http://n.md)", content: "Hi" },
  ],
  move_file: [
    { source: text, destination: text },
    { source: "a", destination: "b" },
    { old: "a", destination: "b" },
    { old: "a", to: "b" },
    { source: "a", to: "b" },
  ],
  edit_file: [{ path: text, dryRun: { type: "boolean" } }, { path: "a.md" }, { path: "a.md", dry_run: true }],
};

const NO_MATCH = "Could not find exact match for edit";
const errorsOf = (tool) =>
  tool === "edit_file" ? [NO_MATCH, NO_MATCH, "Found 2 matches"] : ["No such file", "No such file", "Access denied"];

let seed = 1;
function random() {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed / 2_147_483_647;
}
const pick = (list) => list[Math.floor(random() * list.length)];

async function recordTraffic(home) {
  const recorder = new Recorder({ home, store: "calls" }, console.warn);
  const tools = Object.entries(TOOLS).map(([name, [properties, valid]]) => ({
    name,
    inputSchema: { type: "object", properties, required: Object.keys(valid) },
  }));
  let event;
  const mender = createMender({ tools, onResult: (latest) => (event = latest) });
  for (let index = 0; index < CALLS; index++) {
    const [model, [rate, window]] = pick(Object.entries(MODELS));
    const [name, [, valid, ...faulty]] = pick(Object.entries(TOOLS));
    const where = { model, server: "localhost", time: Date.now() - WEEK * (1 - index / CALLS) };
    const fullness = random() ** 2;
    const tokens = Math.ceil(fullness * (window ?? 100_000));
    const isFaulty = random() < rate * faulty.length * (fullness > 0.5 ? 0.7 : 0.35);
    const { outcome } = mender.mend({ name, arguments: isFaulty ? pick(faulty) : valid });
    recorder.recordPrompt({ ...where, tokens, window });
    const wouldSurelyFail = name === "move_file" && isFaulty;
    const receipt = recorder.record({ ...event, ...where }, { promptTokens: tokens, wouldSurelyFail });
    if (outcome === "rejected") receipt.retriedAs(valid);
    else receipt.settle(random() < rate * (name === "edit_file" ? 1.2 : 0.2) + 0.01 ? pick(errorsOf(name)) : undefined);
    if (model === "small-local" && random() < 0.03) {
      const rescued = random() < 0.9;
      recorder.recordFailedReply({ ...where, cause: "empty", rescued, retries: 1, retryTokens: tokens });
    }
  }
  await recorder.close();
}

const home = mkdtempSync(join(tmpdir(), "toolmend-screenshot-"));
await recordTraffic(home);
const dashboard = spawn(process.execPath, ["dist/cli/main.js", "dashboard"], {
  env: { ...process.env, TOOLMEND_HOME: home },
});
const browser = await launchBrowser();
try {
  const page = await browser.newPage({ colorScheme, viewport: { width: Number(width), height: 1424 } });
  await page.goto(/http:\S+/.exec(await once(dashboard.stdout, "data"))[0]);
  await page.locator("#pairs article").first().waitFor();
  await page.screenshot({ path });
} finally {
  await browser.close();
  dashboard.kill();
  rmSync(home, { recursive: true, force: true });
}
