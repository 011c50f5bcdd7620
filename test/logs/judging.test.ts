import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { schemaSources } from "../../src/cli/schema-sources.js";
import { findLogs } from "../../src/logs/find-logs.js";
import { Replayer } from "../../src/logs/judging/replayer.js";
import { entriesInLogs } from "../../src/logs/sources.js";
import { Settings } from "../../src/mender/settings.js";
import { Tool } from "../../src/mender/tool.js";
import { structureOf } from "../../src/schema/structure.js";
import { StoreConnection } from "../../src/telemetry/store/connection.js";
import { storeFile } from "../../src/telemetry/store/database.js";
import { keptToolLists } from "../../src/telemetry/store/tool-lists.js";
import { tempFile, tempFolder, toLines } from "../helpers/files.js";
import { openGateway, startModel } from "../helpers/model.js";
import { until } from "../helpers/processes.js";
import { closed, integer, string } from "../helpers/schemas.js";
import { record } from "../helpers/store.js";
import { AGENTS, START, writeLog } from "./agent-logs.js";

const BUILT_IN = JSON.parse(readFileSync("data/agent-tools.json", "utf8"));
const store = () => new StoreConnection(storeFile());

async function replayed(paths, given = []) {
  const replayer = new Replayer({}, schemaSources(store(), given));
  const results = [];
  for await (const entries of entriesInLogs(findLogs(paths), {}))
    results.push(...entries.map((entry) => replayer.replay(entry)));
  return results;
}
const judged = (agent, steps, given = []) => replayed([writeLog(tempFolder(), agent, steps)], given);
const outcomes = async (...args) => (await judged(...args)).map(({ outcome }) => outcome);
const logOf = (records) => tempFile("log", toLines(records));

describe.each(Object.entries(AGENTS))("%s", (agent, { shell: [name, key] }) => {
  const args = { [key]: "ls" };

  test("a call that it accepted is not rejected, even if the tool then failed", async () => {
    const older = { script: "ls" };
    const steps = [
      { args: older },
      { args: older, error: "the text must be unique" },
      { args: older, objection: "arguments" },
    ];
    expect(
      await outcomes(
        agent,
        steps.map((step) => ({ name, ...step })),
      ),
    ).toEqual(["valid", "valid", "rejected"]);
  });

  test("a tool that it does not know is the model's mistake, and one that we do not know is not", async () => {
    const steps = [
      { name: "made_up", args, objection: "name" },
      { name, args, objection: "name" },
      { name: `plugin.${name}`, args, error: "it broke" },
    ];
    expect(await judged(agent, steps)).toMatchObject([
      { problems: [{ code: "unknown-tool" }] },
      { problems: [{ code: "unknown-tool" }] },
      { outcome: "skipped", was: "failed", error: expect.stringContaining("it broke") },
    ]);
  });

  test("calls with one id and the same arguments all count, and a copy of their log does not", async () => {
    const steps = Array(2).fill({ id: `functions.${name}:0`, name, args });
    const logs = [START, START, START + 1e6].map((start) => writeLog(tempFolder(), agent, steps, start));
    expect(await replayed(logs)).toHaveLength(4);
  });

  test("its built-in schemas compile, and hold nothing but structure", () => {
    for (const tool of BUILT_IN[agent]) {
      expect(new Tool(tool, new Settings({})).isCheckable, tool.name).toBe(true);
      expect(tool).toEqual({ name: tool.name, inputSchema: structureOf(tool.inputSchema) });
    }
  });
});

test.each(["claude", "codex", "opencode", "pi"])("broken JSON in a log of %s is judged as written", async (agent) => {
  const [name, key] = AGENTS[agent].shell;
  expect(await judged(agent, [{ name, args: `{"${key}":"ls",}`, objection: "arguments" }])).toMatchObject([
    { tool: name, server: agent, after: { [key]: "ls" }, change: "fixed" },
  ]);
});

test("a field of an older version is not repaired into today's, and damage still shows", async () => {
  const steps = [
    { name: "read_file", args: { absolute_path: "/a.md" } },
    { name: "write_file", args: { file_path: "/app/[a.md](http://a.md)", text: "hi" } },
  ];
  expect(await judged("gemini", steps)).toMatchObject([
    { outcome: "valid", was: "succeeded" },
    { silentDamage: true, after: { file_path: "/app/a.md", text: "hi" } },
  ]);
});

test("a repair is no fix for a call that would have failed anyway", async () => {
  const errors = ["params/timeout must be integer", "exit 1", "params must have required property 'is_background'"];
  const steps = errors.map((error) => ({ name: "run_shell_command", args: { command: "ls", timeout: "5" }, error }));
  expect((await judged("qwen", steps)).map(({ change }) => change)).toEqual(["fixed", "none", "none"]);
});

test("optional tools and those of older versions are known", async () => {
  const steps = ["grep", "find", "ls"].map((name) => ({ name, args: { pattern: "a", limit: "5" } }));
  expect(await outcomes("pi", steps)).toEqual(Array(3).fill("repaired"));
  expect(await outcomes("codex", [{ name: "shell", args: { command: ["ls"] } }])).toEqual(["valid"]);
});

test("an agent's own tool is not judged by a server's of the same name, nor by another agent's", async () => {
  const served = { name: "write_file", inputSchema: closed({ path: string, content: string }) };
  const foreign = { name: "deploy", inputSchema: closed({ path: string }) };
  await record(
    [
      ["write_file", {}],
      ["deploy", {}, { server: "api.example.com", client: "opencode" }],
    ],
    { tools: [served, foreign] },
  );
  const steps = [
    { name: "write_file", args: { file_path: "a", content: "b" }, error: "disk full" },
    { name: "mcp_files_write_file", args: { path: "a" }, error: "no content" },
    { name: "mcp_other_deploy", args: {} },
    { name: "Bash", args: {} },
  ];
  const expected = ["valid", "rejected", "skipped", "skipped"];
  expect(await outcomes("gemini", steps)).toEqual(expected);
  expect(await outcomes("gemini", steps, [{ tool: served, isServed: true }])).toEqual(expected);
  expect(await outcomes("pi", [{ name: "write_file", args: {} }])).toEqual(["skipped"]);
});

describe("tool lists that the gateway has seen", () => {
  const token = { ...string, description: "SECRET", default: "SECRET", examples: ["SECRET"] };
  const deploy = { name: "deploy", description: "SECRET", parameters: closed({ count: integer, "token?": token }) };
  const call = [{ name: "deploy", args: { count: "2" }, objection: "arguments" }];

  async function gateway(options) {
    const url = await openGateway((await startModel("chat", [{ text: "Hello." }])).url, options);
    return async (userAgent, tools) => {
      const messages = [{ role: "user", content: "SECRET" }];
      const body = JSON.stringify({
        model: "m",
        messages,
        tools: tools.map((tool) => ({ type: "function", function: tool })),
      });
      await (
        await fetch(`${url}/v1/chat/completions`, { method: "POST", headers: { "user-agent": userAgent }, body })
      ).text();
    };
  }

  test("judge that agent's logs alone, and are kept once, as structure, and only with stored calls", async () => {
    await (await gateway({ store: "counts" }))("pi/1.0", [deploy]);
    const send = await gateway({ store: "calls" });
    for (const userAgent of ["opencode/1.0", "opencode/1.0", "my-app/1.0", "QwenCode/1.0"])
      await send(userAgent, [deploy]);
    await until(() => keptToolLists(store(), "qwen").length > 0);
    const rows = store().rows("SELECT * FROM toolLists");
    expect(rows).toMatchObject([
      { id: 1, agent: "opencode" },
      { id: 2, agent: "qwen" },
    ]);
    expect(JSON.stringify(rows)).not.toContain("SECRET");
    expect(await outcomes("opencode", call)).toEqual(["repaired"]);
    expect(await outcomes("pi", call)).toEqual(["skipped"]);
  });

  test("do not count when another agent has borrowed the name", async () => {
    const pisTools = BUILT_IN.pi.map(({ name, inputSchema }) => ({ name, parameters: inputSchema }));
    await (await gateway({ store: "calls" }))("claude-cli/2.0", [...pisTools, deploy]);
    await until(() => keptToolLists(store(), "claude").length > 0);
    expect(await outcomes("claude", call)).toEqual(["skipped"]);
  });
});

test("a response beside its request's messages is read, as LiteLLM writes it", async () => {
  const tools = [{ type: "function", function: { name: "wait", parameters: closed({ seconds: integer }) } }];
  const tool_calls = [{ id: "c", type: "function", function: { name: "wait", arguments: '{"seconds":"2"}' } }];
  const request = { model: "m", messages: [{ role: "user", content: "Wait." }] };
  const response = { choices: [{ message: { tool_calls } }] };
  const log = logOf([
    { ...request, tools, response },
    { ...request, model_parameters: { tools }, response: JSON.stringify(response) },
  ]);
  expect(await replayed([log])).toMatchObject(Array(2).fill({ model: "m", outcome: "repaired" }));
});

test("a subagent's calls in Claude Code's progress records count once, under its own model", async () => {
  const use = { type: "tool_use", id: "toolu_01AbCdEfGhIjKlMnOpQrSt", name: "Read", input: { file_path: "a" } };
  const lines = [
    { type: "assistant", message: { role: "assistant", model: "small", content: [use] } },
    { type: "user", message: { role: "user", content: [{ type: "tool_result", tool_use_id: use.id }] } },
  ];
  const parent = logOf(lines.map((message) => ({ type: "progress", sessionId: "s", data: { message } })));
  const own = logOf(lines.map((line) => ({ ...line, sessionId: "s", isSidechain: true })));
  for (const logs of [[parent], [parent, own]])
    expect(await replayed(logs)).toMatchObject([{ model: "small", outcome: "valid", was: "succeeded" }]);
});

test("Codex: a free-text call counts, and a command's output cannot pass for its exit code", async () => {
  const item = (payload) => ({ type: "response_item", payload });
  const log = logOf([
    item({ type: "custom_tool_call", name: "apply_patch", call_id: "a", input: "*** Begin Patch" }),
    item({ type: "custom_tool_call_output", call_id: "a", output: "apply_patch verification failed: no such file" }),
    item({ type: "function_call", name: "exec_command", call_id: "b", arguments: '{"cmd":"cat log"}' }),
    item({ type: "function_call_output", call_id: "b", output: "Process running\nOutput:\nExit code: 1" }),
    item({ type: "function_call", name: "shell", call_id: "c", arguments: '{"command":["false"]}' }),
    item({ type: "function_call_output", call_id: "c", output: '{"output":"","metadata":{"exit_code":1}}' }),
  ]);
  expect(await replayed([log])).toMatchObject([
    { tool: "apply_patch", reason: expect.stringContaining("free text"), was: "failed" },
    { was: "succeeded" },
    { was: "failed" },
  ]);
});
