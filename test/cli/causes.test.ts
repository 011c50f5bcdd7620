import { copyFileSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Recorder } from "../../src/telemetry/recorder.js";
import { tempFile, tempFolder, toLines } from "../helpers/files.js";
import { cli, cliJson } from "../helpers/processes.js";
import { record } from "../helpers/store.js";
import { START, writeLog } from "../logs/agent-logs.js";

const times = (count, item) => Array(count).fill(item);
const inOneLine = ({ stdout }) => stdout.replace(/\s+/g, " ");
const bash = (command, error) => ({ name: "bash", args: { command }, error });
const EDIT = { name: "edit", args: { path: "a", edits: [{ oldText: "a", newText: "b" }] } };

test("stats --logs names the causes, ranks by slips, and says when toolmend would add little", async () => {
  const log = writeLog(tempFolder(), "pi", [
    ...times(300, bash("ls")),
    ...times(9, bash("npm test", "1 failed\n\nCommand exited with code 1")),
    ...times(3, { ...EDIT, error: "Could not find the exact text in a." }),
    { name: "read", args: { arguments: { path: "a" } }, objection: "arguments" },
  ]);
  const stats = await cli(["stats", "--logs", log]);
  expect(stats.stdout).toMatch(/edit +3 +100% +100%.*read +1 .*bash +309 +0% +2.9%/s);
  expect(inOneLine(stats)).toContain(
    "4 by the model's slips: edit-mismatch 3, invalid-call 1 9 otherwise: command-failed 9",
  );
  expect(inOneLine(stats)).toContain(
    "next to nothing here. It would have saved 1 turn (about 30,000 tokens) in 313 calls.",
  );
  expect(stats.stdout).not.toContain("toolmend run");

  expect((await cliJson(["stats", "--logs", log, "--by", "cause"])).causes).toEqual([
    { cause: "edit-mismatch", model: "pi-model", tool: "edit", calls: 3 },
    { cause: "invalid-call", model: "pi-model", tool: "read", calls: 1 },
    { cause: "command-failed", model: "pi-model", tool: "bash", calls: 9 },
  ]);
  expect(inOneLine(await cli(["stats", "--logs", log, "--by", "cause"]))).toMatch(
    /slips calls share edit-mismatch, mostly in edit 3 23% The text .* Tell the model .* other failures/,
  );

  const replay = await cli(["replay", log]);
  expect(replay.stdout.match(/pi-model/g)).toHaveLength(1);
  expect(replay.stdout).toContain("12 of the valid calls failed");
  expect((await cliJson(["replay", log])).results.filter(({ cause }) => cause)).toHaveLength(13);
});

test("causes are counts, and the errors of an older store have none", async () => {
  copyFileSync("fixtures/stores/v1.db", join(process.env.TOOLMEND_HOME, "toolmend.db"));
  const old = JSON.parse(readFileSync("fixtures/stores/v1.json", "utf8")).pairs.filter(({ toolErrors }) => toolErrors);
  await record([["read", { path: "a" }, { error: "File not found: a" }]], { store: "counts" });
  expect(old).not.toEqual([]);
  expect((await cliJson(["stats", "--by", "cause"])).causes).toEqual([
    { cause: "file-not-found", model: "m1", tool: "read", calls: 1 },
    ...old.map(({ model, tool, toolErrors }) => ({ cause: "unknown", model, tool, calls: toolErrors })),
  ]);
  expect((await cli(["stats"])).stdout).toContain("with no cause, since an older toolmend counted them");
});

test("suggest gives the share that stats gives, wherever the faults lie in time", async () => {
  const faulty = { name: "bash", args: { command: "ls", timeout: "5" } };
  const home = tempFolder();
  writeLog(home, "pi", times(18, bash("ls")));
  writeLog(home, "pi", times(2, faulty), START + 86_400_000);
  expect((await cliJson(["stats", "--logs", home])).pairs).toMatchObject([{ malformedRate: 0.1 }]);
  expect((await cliJson(["suggest", "--logs", home])).advice).toMatchObject([{ share: 0.1 }]);
});

test("one model on two servers is kept apart where they differ", async () => {
  const recorder = new Recorder({}, () => {});
  for (const [model, server, window] of [
    ["m1", "a", 4096],
    ["m1", "b", 32_000],
    ["m2", "a", 4096],
    ["m2", "b", 4096],
  ])
    recorder.recordPrompt({ model, server, tokens: 4000, window });
  await record([...times(30, ["read", {}, { server: "a" }]), ...times(30, ["read", { path: "a" }, { server: "b" }])]);
  const { prompts } = await cliJson(["stats"]);
  expect(prompts.map(({ model, server, window }) => [model, server, window]).sort()).toEqual([
    ["m1", "a", 4096],
    ["m1", "b", 32_000],
    ["m2", undefined, 4096],
  ]);
  expect(inOneLine(await cli(["stats"]))).toContain(
    "on a: 30 calls, 100% slips, 100% failed; on b: 30 calls, 0% slips",
  );
});

const chatCall = (id) => ({ role: "assistant", tool_calls: [{ id, function: { name: "find", arguments: "{}" } }] });

test.each([
  ["missing", { role: "observation", content: "Error: no" }],
  ["in no known form", { role: "tool", tool_call_id: "c1", content: { ok: false } }],
])("a result that is %s is not known, and no success", async (_how, result) => {
  const log = tempFile("log.json", { model: "m", messages: [{ role: "user", content: "go" }, chatCall("c1"), result] });
  const stats = inOneLine(await cli(["stats", "--logs", log]));
  expect(stats).toContain("m find 1 - not known");
  expect(stats).toContain("Not known: how 1 call ended");
  expect(stats).toContain("What toolmend would have saved is not known");
});

test("histories under a key of their own are read", async () => {
  const traj = (id, content) => [
    { role: "user", content: id },
    chatCall(id),
    { role: "tool", tool_call_id: id, content },
  ];
  const blocks = [
    { role: "assistant", content: [{ type: "tool_use", id: "c", name: "find", input: {} }] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: "c", is_error: true, content: "no" }] },
  ];
  const log = tempFile("runs.json", [
    { task_id: 0, traj: traj("a", "Error: no such user") },
    { model: "m", runs: [{ history: traj("b", "fine") }, { history: blocks }] },
  ]);
  const { pairs, logs } = await cliJson(["stats", "--logs", log]);
  expect(pairs.map(({ model, calls, failed }) => [model, calls, failed]).sort()).toEqual([
    ["m", 2, 1],
    ["unknown", 1, 1],
  ]);
  expect(logs.unreadable).toBe(0);
});

test("Cline's sessions are read, and a later version is refused by name", async () => {
  const content = [{ query: "a", result: "", error: "File not found: a", success: false }];
  const messages = [
    { id: "1", role: "user", content: [{ type: "text", text: "go" }] },
    {
      id: "2",
      role: "assistant",
      modelInfo: { id: "m" },
      content: [{ type: "tool_use", id: "c", name: "read_files", input: {} }],
    },
    { id: "3", role: "user", content: [{ type: "tool_result", tool_use_id: "c", content }] },
  ];
  const stats = (version) =>
    cliJson(["stats", "--logs", tempFile("s.messages.json", { version, sessionId: "s", messages })]);
  expect(await stats(1)).toMatchObject({
    pairs: [{ model: "m", causes: { "file-not-found": 1 } }],
    logs: { skipReasons: [{ reason: expect.stringContaining("Cline") }] },
  });
  expect((await stats(2)).logs.skipReasons[0].reason).toContain("version 2 of Cline's format");
});

test("a leaked call counts as recovered although only the gateway would have had its schema", async () => {
  const leak = (name) => ({
    text: `<tool_call>\n<function=${name}>\n<parameter=path>\na\n</parameter>\n</function>\n</tool_call>`,
  });
  const log = writeLog(tempFolder(), "opencode", [leak("docs_search"), leak("glob")]);
  expect((await cliJson(["stats", "--logs", log])).logs.saved).toMatchObject({ runsEndedByLeak: 2, leaksRecovered: 2 });
});

test("replies that failed are counted from logs, and those that ended a run apart", async () => {
  const pi = (id, message) => ({ type: "message", id, message });
  const reply = (id, stopReason, more) => pi(id, { role: "assistant", model: "m", content: [], stopReason, ...more });
  const user = (id) => pi(id, { role: "user", content: "go on" });
  const folder = tempFolder();
  const event = (payload) => ({ type: "event_msg", payload });
  const logs = {
    pi: [
      reply("1", "error", { errorMessage: "Stream ended without finish_reason" }),
      reply("2", "stop"),
      user("3"),
      reply("4", "error", { errorMessage: "429 Too many requests" }),
      reply("5", "aborted"),
      reply("6", "stop", { model: "claude-x" }),
      reply("7", "stop", { content: [{ type: "text", text: "Done." }] }),
      reply("8", "error", { errorMessage: "500 error parsing tool call: raw='{'" }),
    ],
    codex: [
      { type: "turn_context", payload: { model: "m", turn_id: "t" } },
      event({ type: "token_count", info: { total_token_usage: { input_tokens: 9 } } }),
      event({ type: "task_complete", last_agent_message: null }),
    ],
    claude: [
      {
        type: "assistant",
        sessionId: "s",
        uuid: "u",
        isApiErrorMessage: true,
        message: { model: "<synthetic>", content: "Prompt is too long" },
      },
    ],
    opencode: [
      { info: { id: "s" }, messages: [{ info: { role: "assistant", modelID: "m", finish: "stop" }, parts: [] }] },
    ],
  };
  for (const [name, lines] of Object.entries(logs)) writeFileSync(join(folder, `${name}.jsonl`), toLines(lines));
  const json = await cliJson(["stats", "--logs", folder]);
  expect(json.failedReplies.map(({ server, cause, count }) => `${server} ${cause} ${count}`).sort()).toEqual([
    "claude overflow 1",
    "codex empty 1",
    "opencode empty 1",
    "pi broken 1",
    "pi empty 1",
    "pi unparsed 1",
  ]);
  expect(json.logs.runsEnded).toEqual({ empty: 3, unparsed: 1, overflow: 1 });
  expect((await cli(["stats", "--logs", folder])).stdout).toContain("3 runs ended by a failed reply: empty");
});

describe("a run that ended so in a real agent is counted", () => {
  const parseError = "Failed to call a function. Please adjust your prompt.";
  const opencode = (data) => [
    { info: { id: "s" }, messages: [{ info: { role: "assistant", error: { name: "APIError", data } }, parts: [] }] },
  ];
  const codex = (message) => [
    { type: "turn_context", payload: { model: "m", turn_id: "t" } },
    { type: "event_msg", payload: { type: "task_complete", error: { message } } },
  ];
  const copilot = (type, data) => ({ type, data, id: type, parentId: null });
  const qwen = (uuid, error_message) => ({
    uuid,
    sessionId: "s",
    type: "system",
    systemPayload: { uiEvent: { "event.name": "qwen-code.api_error", model: "m", error_message } },
  });
  const qwenSays = (type) => ({
    uuid: type,
    sessionId: "s",
    type,
    message: { role: type === "user" ? type : "model", parts: [{ text: "Hi." }] },
  });
  const hermes = (...messages) => [{ id: "s", source: "cli", model: "m", started_at: 1, messages }];

  test.each([
    ["opencode", "unparsed", opencode({ statusCode: 400, message: parseError })],
    ["opencode", "broken", opencode({ message: "Connection reset by server" })],
    ["codex", "broken", codex("stream disconnected before completion: Transport error")],
    ["copilot", "broken", [copilot("session.error", { message: "Last error: error decoding response body" })]],
    [
      "copilot",
      "empty",
      [
        copilot("assistant.message", { model: "m", content: "", toolRequests: [] }),
        copilot("session.error", { message: "No response was returned. Send your message again to retry." }),
      ],
    ],
    ["qwen", "unparsed", [qwen("1", `400 ${parseError}`), qwenSays("user"), qwenSays("assistant")]],
    ["qwen", "broken", [qwen("1", "terminated (cause: UND_ERR_SOCKET: other side closed)")]],
    [
      "hermes",
      "empty",
      hermes(
        { role: "assistant", content: "(empty)", timestamp: 2 },
        { role: "user", content: "Go on.", timestamp: 3 },
        { role: "assistant", content: "Done.", finish_reason: "stop", timestamp: 4 },
      ),
    ],
  ])("%s, %s", async (server, cause, lines) => {
    const log = join(tempFolder(), "log.jsonl");
    writeFileSync(log, toLines(lines));
    const { failedReplies, logs } = await cliJson(["stats", "--logs", log]);
    expect([failedReplies, logs.runsEnded]).toMatchObject([[{ server, cause, count: 1 }], { [cause]: 1 }]);
  });
});

test("a handoff has the open problems only, the newest first, and takes a folder's newest conversation", async () => {
  const exit = (output) => `${output}\n\nCommand exited with code 1`;
  const home = tempFolder();
  writeLog(home, "pi", [
    { user: "Make the parser accept trailing commas." },
    { name: "read", args: { path: "old.md" }, error: "ENOENT: no such file or directory" },
    bash("cd src && rg comma | sort", exit("(no output)")),
    bash("yq . a.yml", exit("sh: 1: yq: not found")),
    bash("make lint", exit("2 errors")),
    bash(
      "cargo test",
      exit(
        `error: old noise\n${"test fine ... ok\n".repeat(90)}test parser::commas ... FAILED\n${"more\n".repeat(200)}`,
      ),
    ),
    bash("git status"),
  ]);
  const empty = join(home, "newest.jsonl");
  writeFileSync(empty, "");
  utimesSync(empty, new Date(), new Date(Date.now() + 60_000));
  const { stdout, code } = await cli(["handoff", home]);
  const failing = stdout.split("## Still failing")[1];
  expect(code).toBe(0);
  expect(failing.match(/^`[^`]+`/gm)).toEqual(["`cargo test`", "`make lint`"]);
  expect(failing).toContain("parser::commas");
  expect(stdout.match(/accept trailing commas/g)).toHaveLength(1);
});

test("a command that Gemini CLI marks as a success has failed if its exit code says so", async () => {
  const call = (id, output) => {
    const name = "run_shell_command";
    const response = { output: `Output: ${output}\nProcess Group PGID: 7` };
    return {
      id,
      name,
      args: { command: "cat a" },
      status: "success",
      result: [{ functionResponse: { name, response } }],
    };
  };
  const toolCalls = [
    call("1", "cat: a: No such file or directory\nExit Code: 1"),
    call("2", "a log\nExit Code: 1\nits end"),
  ];
  const log = tempFile("chat.json", { projectHash: "p", messages: [{ id: "m", type: "gemini", toolCalls }] });
  expect((await cliJson(["stats", "--logs", log])).pairs).toMatchObject([
    { failed: 1, causes: { "file-not-found": 1 } },
  ]);
});
