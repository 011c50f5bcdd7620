import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { expect, test } from "vitest";
import { storeFromLogs } from "../../src/cli/log-store.js";
import { Recorder } from "../../src/telemetry/recorder.js";
import { promptStats } from "../../src/telemetry/store/prompt-queries.js";
import { fromLines, tempFile, tempFolder } from "../helpers/files.js";
import { CLI, cli, cliJson, start, until } from "../helpers/processes.js";
import { AGENTS, PROMPT_TOKENS, START, WINDOW, writeLog } from "../logs/agent-logs.js";

const NAMES = Object.keys(AGENTS);
const OWN_PLACES = [
  "CLAUDE_CONFIG_DIR",
  "CODEX_HOME",
  "COPILOT_HOME",
  "GEMINI_CLI_HOME",
  "HERMES_HOME",
  "LOCALAPPDATA",
  "XDG_DATA_HOME",
  "QWEN_HOME",
  "QWEN_RUNTIME_DIR",
  "PI_CODING_AGENT_DIR",
  "PI_CODING_AGENT_SESSION_DIR",
];

/** A machine with this home, and a temporary folder of its own. */
function machine(home, more = {}) {
  const unset = Object.fromEntries(OWN_PLACES.map((name) => [name, ""]));
  return { env: { ...unset, HOME: home, USERPROFILE: home, TMPDIR: tempFolder(), ...more } };
}

function homeOfAllAgents() {
  const home = tempFolder();
  for (const [
    agent,
    {
      shell: [name, key, number, required],
      write,
    },
  ] of Object.entries(AGENTS)) {
    writeLog(home, agent, [
      { user: "Tidy up." },
      { name, args: { [key]: "ls", ...required } },
      { name, args: { [key]: "ls", [number]: null, ...required }, objection: "arguments" },
      { name, args: { [number]: 5 }, objection: "arguments" },
      // It failed, but not for the fault that we would have repaired.
      { name, args: { [key]: "false", [number]: "5", ...required }, error: "exit 1" },
      ...(write ? [{ name: write[0], args: { [write[1]]: "/app/[new.md](http://new.md)", content: "hi" } }] : []),
      {
        text: `<tool_call>\n${JSON.stringify({ name: name.toUpperCase(), arguments: { [key]: "ls", ...required } })}\n</tool_call>`,
      },
    ]);
  }
  return home;
}

const contentsOf = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((item) => item.isFile())
    .map((item) => join(item.parentPath ?? item.path, item.name))
    .map((path) => [path, createHash("sha1").update(readFileSync(path)).digest("hex")]);

test("stats --logs judges every call of every agent, says what would have been saved, and leaves nothing", async () => {
  const home = homeOfAllAgents();
  const database = new Database(join(home, AGENTS.opencode.path, "opencode.db"));
  database.exec("PRAGMA journal_mode = WAL");
  database.close();
  const [before, options] = [contentsOf(home), machine(home)];

  const { models, logs } = await cliJson(["stats", "--logs", "--by", "model"], options);
  expect(Object.fromEntries(models.map(({ model, calls, unchecked }) => [model, [calls, unchecked]]))).toEqual(
    Object.fromEntries(NAMES.map((agent) => [`${agent}-model`, [agent === "codex" ? 5 : 6, 0]])),
  );
  expect(logs).toMatchObject({ files: 8, calls: 47, unchecked: 0, unreadable: 0 });
  expect((await cli(["stats", "--logs", "--model", "pi-model"], options)).stdout).toContain(
    [
      "Found 6 calls in 8 logs (pi 6).",
      "",
      "What toolmend would have saved:",
      "  1 failed call repaired, and 1 more asked for again",
      "  1 case of silent damage caught",
      "  1 run ended by a leaked call (1 recovered)",
      "",
      "toolmend would have saved 2 turns (about 60,000 tokens) in 6 calls.",
      "To turn it on:",
      "  toolmend run -- pi\n",
    ].join("\n"),
  );
  expect(logs.saved).toEqual({
    failedCallsRepaired: 8,
    failedCallsRetried: 8,
    silentDamageCaught: 7,
    runsEndedByLeak: 8,
    leaksRecovered: 8,
  });
  expect(contentsOf(home)).toEqual(before);
  for (const folder of [options.env.TMPDIR, process.env.TOOLMEND_HOME]) expect(readdirSync(folder)).toEqual([]);
});

test("each request's size is counted once, with its cached tokens, and nothing is exported", async () => {
  process.env.OTEL_METRICS_EXPORTER = "otlp";
  expect(new Recorder({ store: "off" }, () => {}, { isPrivate: true }).metrics).toBeUndefined();
  delete process.env.OTEL_METRICS_EXPORTER;

  const { reader } = await storeFromLogs([homeOfAllAgents()], {}, {}, "counts");
  const stats = promptStats(reader, {});
  // Hermes Agent keeps no request's size.
  expect(stats).toHaveLength(7);
  for (const { model, ...figures } of stats) {
    const requests = model === "codex-model" ? 5 : 6;
    expect(figures, model).toMatchObject({
      requests,
      meanTokens: PROMPT_TOKENS,
      window: /codex|copilot|qwen/.test(model) ? WINDOW : null,
      bands: [{ upTo: 32_000, calls: requests, malformed: requests - 1 }],
    });
  }
});

test("logs are filtered by their own times, and found where the agent's variable says", async () => {
  const home = tempFolder();
  const steps = [{ name: "exec_command", args: { cmd: "ls" } }];
  for (const time of [START, Date.now() - 60_000]) writeLog(home, "codex", steps, time);
  const options = machine(tempFolder(), { CODEX_HOME: join(home, ".codex") });
  expect((await cliJson(["stats", "--logs", "--since", "1d"], options)).pairs).toMatchObject([{ calls: 1 }]);
  expect(await cliJson(["replay", "--logs", "--until", "2021-01-01"], options)).toMatchObject({ calls: 1, valid: 1 });
  expect(await cli(["stats", "--logs"], machine(tempFolder()))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("no agent's logs were found"),
  });
});

test("what cannot be judged still counts, with how it ended", async () => {
  const home = tempFolder();
  writeLog(home, "pi", [{ name: "my_plugin", args: {}, error: "it broke" }]);
  expect(await cli(["replay", home, "--fail-on-regression"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Every call was skipped"),
  });
  mkdirSync(join(home, "more"));
  writeFileSync(join(home, "more/old.jsonl.zst"), Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0]));
  writeFileSync(join(home, "more/opencode.db"), "SQLite format 3\0 and then nothing of the kind");
  const { pairs, logs } = await cliJson(["stats", "--logs", home]);
  expect(pairs).toMatchObject([{ model: "pi-model", tool: "my_plugin", unchecked: 1, toolErrors: 1 }]);
  expect(logs).toMatchObject({ unchecked: 1, unreadable: 2 });
  expect(logs.skipReasons.map(({ reason }) => reason).join()).toContain("unpack it with zstd -d");
});

test("replay shows silent damage", async () => {
  const log = writeLog(tempFolder(), "pi", [{ name: "write", args: { path: "[new.md](http://new.md)", content: "" } }]);
  expect((await cli(["replay", log])).stdout).toContain("write  repaired (SILENT DAMAGE: the log reports a success)");
});

test("suggest and export learn from the retries in old logs", async () => {
  const mistake = { name: "exec_command", args: { todo: "ls -l" }, objection: "arguments" };
  const retry = { name: "exec_command", args: { cmd: "ls -l" } };
  const log = writeLog(tempFolder(), "codex", [mistake, mistake, mistake, retry]);
  const { stdout } = await cli(["suggest", "--logs", log]);
  expect(JSON.parse(stdout).perTool).toEqual({ exec_command: { aliases: { todo: "cmd" } } });
  expect(fromLines((await cli(["export", "--logs", log])).stdout)[0]).toMatchObject({
    expect: { outcome: "rejected" },
  });
});

test("loops are counted, and a config applies", async () => {
  const mistake = { name: "exec_command", args: { todo: "ls -l" }, objection: "arguments" };
  const log = writeLog(tempFolder(), "codex", Array(3).fill(mistake));
  const config = tempFile("try.json", { perTool: { exec_command: { aliases: { todo: "cmd" } } } });
  expect((await cliJson(["stats", "--logs", log, "--config", config])).pairs).toMatchObject([
    { repaired: 3, loops: 1 },
  ]);
});

test("the dashboard serves logs from a private store, which a signal removes", async () => {
  const options = machine(homeOfAllAgents());
  const { child, output, closed } = start([process.execPath, CLI, "dashboard", "--logs", "--port", "0"], options);
  const origin = await until(() => /http:\S+/.exec(output.stdout)?.[0]);
  expect(await (await fetch(new URL("/api/overview", origin))).text()).toContain("qwen-model");
  expect(readdirSync(options.env.TMPDIR)).toHaveLength(1);
  child.kill("SIGINT");
  await closed;
  expect(readdirSync(options.env.TMPDIR)).toEqual([]);
});

test.skipIf(process.platform === "win32")("a looping link among logs costs that file alone", async () => {
  const folder = tempFolder();
  writeFileSync(join(folder, "calls.jsonl"), readFileSync("fixtures/demo.jsonl"));
  const alone = await cli(["stats", "--json", "--logs", folder]);
  symlinkSync("a.jsonl", join(folder, "a.jsonl"));
  const { stdout } = await cli(["stats", "--json", "--logs", folder]);
  expect(JSON.parse(stdout).rows).toEqual(JSON.parse(alone.stdout).rows);
  expect(stdout).toContain('"calls"');
  expect(JSON.parse(stdout).logs.skipReasons[0].sources).toEqual([join(folder, "a.jsonl")]);
});
