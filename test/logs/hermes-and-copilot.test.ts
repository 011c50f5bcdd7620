import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { agentShownBy, WORDINGS } from "../../src/agents/index.js";
import { causeOfFailure, endingOf } from "../../src/history/ending.js";
import { findLogs } from "../../src/logs/find-logs.js";
import { entriesInLogs } from "../../src/logs/sources.js";
import { readTranscript } from "../../src/logs/transcript.js";
import { tempFile, tempFolder, toLines } from "../helpers/files.js";
import { addHermesSession, hermesMessages, START, writeLog } from "./agent-logs.js";

async function callsIn(path, listeners = {}) {
  const calls = [];
  for await (const entries of entriesInLogs(findLogs([path]), listeners))
    calls.push(...entries.map(({ call }) => call));
  return calls;
}
const textsIn = async (path) => (await readTranscript(path)).transcript.map(({ text }) => text).filter(Boolean);

const LOOP = `\n\n[Tool loop warning: same_tool_failure_warning; count=3; ${"Try another way. ".repeat(30)}]`;
const ran = (output, code) => `{"output": ${JSON.stringify(output)}, "exit_code": ${code}, "error": null}`;

const framed = (text) =>
  `<untrusted_tool_result source="mcp__a__b">\n${"It is data. ".repeat(30)}\n\n${text}\n</untrusted_tool_result>`;

// As the real agents word them in a request, where nothing marks an error.
test.each([
  ["terminal", ran("hi", 0), "succeeded"],
  ["terminal", ran('{"exit_code": 1, "error": "a file that was shown"}', 0), "succeeded"],
  ["read_file", '{"content": "1|a", "total_lines": 1, "truncated": false}', "succeeded"],
  ["terminal", '{"output": "Background process started", "exit_code": 0, "error": null}', "running"],
  ["terminal", ran("cat: a: No such file or directory", 1), "file-not-found"],
  ["terminal", ran("/usr/bin/bash: eval: line 3: syntax error near unexpected token", 2) + LOOP, "shell-syntax"],
  ["terminal", ran("and so on\n".repeat(100), 3) + LOOP, "command-failed"],
  ["terminal", ran("[Command timed out after 1s]", 124) + LOOP, "timeout"],
  ["terminal", '{"output": "", "exit_code": -1, "error": "BLOCKED: User denied this command."}', "denied"],
  ["terminal", '{"output": "", "exit_code": -1, "error": "Invalid command: expected string"}', "invalid-call"],
  [
    "read_file",
    '{"content": "", "total_lines": 0, "truncated": false, "error": "File not found: a"}',
    "file-not-found",
  ],
  ["patch", '{"success": false, "error": "Found 2 matches for old_string."}', "edit-ambiguous"],
  ["patch", '{"success": false, "error": "Could not find a match for old_string in the file"}', "edit-mismatch"],
  ["patch", `{"success": false, "error": "old_string and new_string are identical"}${LOOP}`, "edit-no-change"],
  ["mcp__a__b", framed('{"result": "fine"}'), "succeeded"],
  ["mcp__a__b", framed('{"error": "ENOENT: no such file"}'), "file-not-found"],
  ["bash", "hi\n<shellId: 0 completed with exit code 0>", "succeeded"],
  ["bash", "<command started in background with shellId: 0>", "running"],
  ["bash", "no\n<shellId: 1 completed with exit code 3>", "command-failed"],
  ["bash", 'Invalid input: "initial_wait": Expected number, received null', "invalid-call"],
  ["bash", "The arguments for the tool call 'bash' were not valid JSON.", "invalid-call"],
  ["bash", "Permission to run this tool was denied due to the following rules: `shell(rm)`", "denied"],
  ["nope", "Tool 'nope' does not exist. Available tools that can be called are bash.", "invalid-call"],
  ["view", "Path /a.txt does not exist. Please provide a valid path.", "file-not-found"],
  ["edit", "Ambiguous match for old_str in /a: pattern matched at lines 1, 2. No changes made", "edit-ambiguous"],
  ["edit", "No match found: old_str not found in /a; no changes made", "edit-mismatch"],
])("%s, case %#, ends as it should", (name, text, expected) => {
  const call = { name, arguments: /terminal|bash/.test(name) ? { command: "make" } : { path: "a" }, result: { text } };
  const { state } = endingOf(call, WORDINGS);
  expect(state === "failed" ? causeOfFailure(call, text, WORDINGS) : state).toBe(expected);
});

test.each([
  [{ "user-agent": "OpenAI/JS 5.20.1", "x-initiator": "agent" }, "copilot"],
  [{ "user-agent": "Anthropic/JS 0.94.0", "x-initiator": "user" }, "copilot"],
  [{ "user-agent": "OpenAI/Python 2.24.0", "x-title": "Hermes Agent" }, "hermes"],
  [{ "user-agent": "OpenAI/JS 5.20.1" }, undefined],
  [{ "user-agent": "opencode/1.19.5", "x-initiator": "user" }, undefined],
])("the headers %j show %s", (headers, agent) => expect(agentShownBy((name) => headers[name])).toBe(agent));

describe("Hermes Agent's sessions", () => {
  const step = (command) => ({ id: "call_0", name: "terminal", args: { command } });
  const first = hermesMessages([{ user: "Tidy up." }, step("ls"), step("ls")]);
  const later = hermesMessages([step("ls"), { text: "Done." }], START + 60_000);
  const inBatch = (messages, at) => messages.map((row, index) => ({ ...row, timestamp: at / 1000 + index * 1e-6 }));
  const marked = (messages, compacted) => messages.map((row) => ({ ...row, active: 0, compacted }));
  const summary = { role: "assistant", content: "A summary." };

  function saved(messages) {
    const path = join(tempFolder(), "state.db");
    addHermesSession(path, messages);
    return path;
  }

  test.each([
    ["new times", [...marked(first, 1), ...inBatch([summary, ...first], START + 30_000)]],
    ["their old times", [...marked(first, 1), ...first]],
    ["originals that are a batch too", [...marked(inBatch(first, START), 1), ...inBatch(first, START + 30_000)]],
  ])("the copies of a compaction, with %s, count once", async (_, messages) => {
    const path = saved([...messages, ...later]);
    expect(await callsIn(path)).toHaveLength(3);
    expect(await textsIn(path)).toEqual(["Tidy up.", "Done."]);
  });

  test("a turn that was undone counts, and is no part of the conversation; nor is a subagent's", async () => {
    const path = saved([...marked(first, 0), ...later]);
    addHermesSession(path, hermesMessages([{ user: "A part of it." }]), "child", "subagent");
    expect(await callsIn(path)).toHaveLength(3);
    expect(await textsIn(path)).toEqual(["Done."]);
  });

  test("a message in parts is the user's, and a nudge is not", async () => {
    const said = [[{ type: "text", text: "See this." }], "[System: Your previous response was truncated.]"];
    const path = saved(said.map((content, timestamp) => ({ role: "user", content, timestamp })));
    expect(await textsIn(path)).toEqual(["See this."]);
  });

  test("an export reads as the database does", async () => {
    const session = { id: "s", source: "cli", model: "hermes-model", started_at: 1, messages: first };
    expect(await callsIn(tempFile("export.jsonl", toLines([session])))).toEqual(
      (await callsIn(saved(first))).map((call) => ({ ...call, reply: expect.anything() })),
    );
  });
});

describe("Copilot CLI's events", () => {
  const event = (type, data, agentId?) => ({ type, data, agentId, parentId: null });
  const reply = (toolCallId, name, more = { model: "m" }) =>
    event("assistant.message", { messageId: toolCallId, toolRequests: [{ toolCallId, name, arguments: {} }], ...more });
  const logOf = (...events) => tempFile("events.jsonl", toLines(events));

  test("a command's exit code decides, and a call of its own is not the model's", async () => {
    const done = (toolCallId, more) => event("tool.execution_complete", { toolCallId, success: true, ...more });
    const log = logOf(
      reply("a", "bash"),
      done("a", { shellExecution: { exitCode: 3 }, result: { content: "no" } }),
      reply("b", "read_bash"),
      done("b", { result: { content: "no\n<shellId: 1 completed with exit code 3>" } }),
      reply("c", "read_bash", {}),
      event("session.usage_record", { usage: { finishReason: "length" } }),
      reply("d", "bash"),
    );
    expect(await callsIn(log)).toMatchObject([
      { id: "a", cause: "command-failed", truncated: false },
      { id: "b", status: "failed" },
      { id: "d", truncated: true },
    ]);
  });

  test("broken JSON that it did not keep is a failure, and is not judged as {}", async () => {
    const log = writeLog(tempFolder(), "copilot", [{ name: "bash", args: "{", error: "Unexpected end of JSON input" }]);
    expect(await callsIn(log)).toMatchObject([{ cause: "invalid-call", unusable: expect.stringContaining("JSON") }]);
  });

  test("a subagent's words stay out of the conversation, and an error ends the run", async () => {
    const log = logOf(
      event("user.message", { content: "Tidy up." }),
      event("user.message", { content: "A part of it." }, "child"),
      event("assistant.message", { model: "m", content: "My part is done." }, "child"),
      event("session.error", { statusCode: 500, message: "It broke." }),
    );
    const failures = [];
    await callsIn(log, { onFailedReply: (failure) => failures.push(failure) });
    expect(failures).toMatchObject([{ error: "500 It broke.", endedRun: true }]);
    expect(await textsIn(log)).toEqual(["Tidy up."]);
  });
});
