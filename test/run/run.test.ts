import { spawnSync } from "node:child_process";
import { existsSync, symlinkSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startModel } from "../../bench/scripted-model.mjs";
import { tempFile, tempFolder } from "../helpers/files.js";
import { CLI, cli, script, start, until } from "../helpers/processes.js";

const STAND_IN = resolve("test/run/stand-in.mjs");
const agent = [process.execPath, STAND_IN];
const REPAIRED = "toolmend: repaired 1 of 1 tool call in 1 request (parse-number)\n";
const onPosix = test.skipIf(process.platform === "win32");

async function model() {
  const started = await startModel(() => ({ calls: [{ id: "c", name: "wait", args: '{"seconds":"2"}' }] }));
  onTestFinished(() => void started.close());
  return started;
}

const withoutModelList = (requests) =>
  requests.filter(({ url }) => !url.includes("/v4/models") && url !== "/v1/models");
const runArguments = async (...command) => ["run", "--upstream", (await model()).url, "--", ...command];

test("repairs a call, stores it and ends with one line", async () => {
  const { url, requests } = await model();
  const { code, stdout, stderr } = await cli(["run", "--", ...agent], {
    cwd: tempFolder(),
    env: { OPENAI_BASE_URL: `${url}/own/v4` },
  });
  expect([code, JSON.parse(stdout).args, stderr]).toEqual([0, { seconds: 2 }, `the agent's last words\n${REPAIRED}`]);
  expect(withoutModelList(requests)).toMatchObject([
    { url: "/own/v4/chat/completions", headers: { authorization: "Bearer key" } },
  ]);
  expect((await cli(["stats"])).stdout).toContain("wait");
});

test("the last line tells of a call that a retry put right, and of a full window", async () => {
  const replies = ['{"seconds":"soon"}', '{"seconds":2}'].map((args) => ({
    calls: [{ id: "c", name: "wait", args }],
    promptTokens: 900,
  }));
  const { url, close } = await startModel(() => replies.shift());
  onTestFinished(() => void close());
  const { stderr } = await cli(["run", "--window", "1k", "--upstream", url, ...agent]);
  expect(stderr).toMatch(
    /in 1 request; 1 put right by asking again; 1 hidden request took \d+ extra tokens, and 1 worked; a conversation filled 90% of the window of \S+ \(1,000 tokens\)/,
  );
});

test.each([
  [
    ["--mask-above", "32kb"],
    /^toolmend: option '--mask-above <tokens>' .* Give a number of tokens above 0, such as 32000 or 32k.\n$/,
  ],
  [
    ["--window", "32k", "--reset-above", "40k"],
    /^toolmend: --reset-above: 40,000 tokens is more than the window of 32,000; choose a smaller size\n$/,
  ],
])("%j gets one line, and nothing starts", async (flags, line) => {
  expect(await cli(["run", ...flags, ...agent])).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringMatching(line),
  });
});

test("observe claims no repair", async () => {
  const { stderr } = await cli(["run", "--mode", "observe", "--upstream", (await model()).url, ...agent]);
  expect(stderr).toContain("repaired 0 of 1 tool call in 1 request; 1 faulty and not repaired");
});

test("warnings and verbose lines wait for the agent's end", async () => {
  const config = tempFile("c.json", { perTool: { wait: { aliases: { time: "nothing" } } } });
  const { stderr } = await cli([
    "run",
    "--verbose",
    "--config",
    config,
    "--upstream",
    (await model()).url,
    "--",
    ...agent,
  ]);
  expect(stderr).toMatch(
    /^the agent's last words\ntoolmend: .*nothing.*\ntoolmend: repaired wait: .*\ntoolmend: repaired 1 of/,
  );
});

onPosix("the plug-in redirects model requests alone, and is private and removed", async () => {
  const { url, requests } = await model();
  const pi = join(tempFolder(), "pi");
  symlinkSync(STAND_IN, pi);
  const { stdout, stderr } = await cli(["run", "--", process.execPath, pi], { env: { OPENAI_BASE_URL: `${url}/v1` } });
  const { args, extension, mode } = JSON.parse(stdout);
  expect([args, mode, existsSync(dirname(extension)), withoutModelList(requests).length]).toEqual([
    { seconds: 2 },
    0o600,
    false,
    2,
  ]);
  expect(stderr).toContain(REPAIRED);
});

test("passes on input, arguments and the exit code, and says that no request came", async () => {
  const echo = script(
    "console.log(process.argv.slice(1).join()); process.stdin.pipe(process.stdout); process.exitCode = 7",
  );
  const { code, stdout, stderr } = await cli(await runArguments(...echo, "--", "--help", "--", "a b"), { input: "hi" });
  expect([code, stdout]).toEqual([7, "--help,--,a b\nhi"]);
  expect(stderr).toMatch(/^toolmend: no model request came[^\n]*\n$/);
});

test("says before and after that an agent is not redirected", async () => {
  const { stderr } = await cli(["run", "--", ...script("console.error('ran')")], {
    env: { OPENAI_BASE_URL: "nowhere" },
  });
  expect(stderr).toMatch(/^toolmend: cannot redirect .*\nran\ntoolmend: no model request came.*cannot redirect.*\n$/);
});

test.each([
  [["run"], 1, "name the agent to run, as in: toolmend run -- opencode"],
  [["run", "--", "no-such-agent"], 127, "cannot start no-such-agent: no such command"],
])("%j gets one line", async (args, code, line) => {
  expect(await cli(args)).toMatchObject({ code, stderr: `toolmend: ${line}\n` });
});

onPosix.each(["SIGINT", "SIGTERM", "SIGHUP"] as const)("passes on %s, and dies of it too", async (signal) => {
  const waiting = script("console.log('ready'); process.stdin.resume()");
  const { child, output, closed } = start([process.execPath, CLI, ...(await runArguments(...waiting))]);
  await until(() => output.stdout);
  child.kill(signal);
  expect(await closed).toMatchObject({ signal, stderr: expect.stringContaining("no model request") });
});

const hasScript = process.platform === "linux" && spawnSync("script", ["--version"]).status === 0;

test.runIf(hasScript)("Ctrl-C on a terminal reaches the agent once", async () => {
  // Signals are passed on in order, so a second SIGINT would come before the SIGTERM.
  const counter = tempFile(
    "counter.cjs",
    `let count = 0;
    process.on("SIGINT", () => { if (++count === 1) for (const name of ["SIGINT", "SIGTERM"]) process.kill(process.ppid, name); });
    process.on("SIGTERM", () => { console.log("count " + count); process.exit(); });
    console.log("terminal", process.stdin.resume().isTTY);`,
  );
  const words = [process.execPath, CLI, ...(await runArguments(process.execPath, counter))];
  const { child, output, closed } = start(["script", "-qec", `exec '${words.join("' '")}'`, "/dev/null"]);
  await until(() => output.stdout.includes("terminal"));
  child.stdin.write("\x03");
  expect((await closed).stdout).toMatch(/terminal \S*true.*count 1/s);
});
