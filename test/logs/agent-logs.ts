// Logs in the shapes that real agents write, cut down to what is read, and with our own text.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import Database from "libsql";
import { toLines } from "../helpers/files.js";

/**
 * A step is `{ user }`, `{ text }` or `{ name, args }`. `args` may be broken text. A call succeeds unless it has
 * `error`, which is its tool's, or `objection`, which is the agent's own to its "name" or its "arguments".
 */
export type Step = { user?; text?; name?; args?; id?; error?; objection? };

export const START = Date.parse("2020-03-01T10:00:00Z");
export const PROMPT_TOKENS = 30_000;
export const WINDOW = 100_000;
const OUTPUT = "It is done.";

function numbered(steps: Step[], start, wording) {
  return steps.map((step, index) => ({
    id: `call_${index}`,
    ...step,
    error: step.objection ? wording[step.objection](step.name) : step.error,
    time: start + 1000 * index,
    timestamp: new Date(start + 1000 * index).toISOString(),
    key: `m${index}`,
  }));
}

const GEMINI_WORDING = {
  name: (name) => `Tool "${name}" not found.`,
  arguments: () => "params/field must be integer",
};
const functionResponse = ({ id, name, error }) => ({
  functionResponse: { id, name, response: error ? { error } : { output: OUTPUT } },
});

function claude(steps, start) {
  const wording = {
    name: (name) => `<tool_use_error>Error: No such tool available: ${name}</tool_use_error>`,
    arguments: () => "<tool_use_error>InputValidationError: a parameter is wrong</tool_use_error>",
  };
  const usage = { input_tokens: 10, cache_read_input_tokens: PROMPT_TOKENS - 30, cache_creation_input_tokens: 20 };
  return numbered(steps, start, wording).flatMap(({ user, text, name, args, id, error, timestamp, key }) => {
    const line = (message, more = {}) => ({ type: message.role, sessionId: "s", timestamp, message, ...more });
    const said = (block) => line({ role: "assistant", id: key, model: "claude-model", usage, content: [block] });
    const reminder = { type: "text", text: "<system-reminder>\nIt is Sunday.\n</system-reminder>" };
    if (user)
      return [
        line({ role: "user", content: "A skill was loaded." }, { isMeta: true }),
        line({ role: "user", content: [reminder, { type: "text", text: user }] }),
      ];
    if (text) return [said({ type: "text", text })];
    const input = typeof args === "string" ? { __unparsedToolInput: { raw: args, len: args.length } } : args;
    const result = { type: "tool_result", tool_use_id: id, content: error ?? OUTPUT, is_error: Boolean(error) };
    return [
      { type: "call-started", sessionId: "s", toolUseId: id, name, input },
      said({ type: "thinking", thinking: "Let me see." }),
      said({ type: "tool_use", id, name, input }),
      line({ role: "user", content: [result] }),
    ];
  });
}

function codex(steps, start) {
  const wording = {
    name: (name) => `unsupported call: ${name}`,
    arguments: () => "failed to parse function arguments: it is wrong",
  };
  const lines = numbered(steps, start, wording).flatMap((step, index) => {
    const { user, text, name, args, id, error, objection, timestamp } = step;
    const item = (payload) => ({ timestamp, type: "response_item", payload });
    const message = (role, words) => item({ type: "message", role, content: [{ type: "input_text", text: words }] });
    if (user)
      return [message("user", "<environment_context>\n<cwd>/app</cwd>\n</environment_context>"), message("user", user)];
    const info = {
      total_token_usage: { input_tokens: PROMPT_TOKENS * (index + 1) },
      last_token_usage: { input_tokens: PROMPT_TOKENS, cached_input_tokens: 1000 },
      model_context_window: WINDOW,
    };
    const count = { timestamp, type: "event_msg", payload: { type: "token_count", info } };
    if (text) return [message("assistant", text), count];
    const output = objection ? error : `Process exited with code ${error ? 1 : 0}\nOutput:\n${error ?? OUTPUT}`;
    return [
      item({
        type: "function_call",
        name,
        call_id: id,
        arguments: typeof args === "string" ? args : JSON.stringify(args),
      }),
      item({ type: "function_call_output", call_id: id, output }),
      count,
      count,
    ];
  });
  return [{ type: "turn_context", payload: { model: "codex-model", turn_id: `turn-${start}` } }, ...lines];
}

function gemini(steps, start) {
  const lines = numbered(steps, start, GEMINI_WORDING).flatMap((step) => {
    const { user, text = "", name, args, id, error, timestamp, key } = step;
    if (user)
      return [
        {
          id: `${key}c`,
          timestamp,
          type: "user",
          content: [{ text: "<session_context>\nSunday\n</session_context>" }],
        },
        { id: key, timestamp, type: "user", content: [{ text: user }] },
      ];
    const tokens = { input: PROMPT_TOKENS, cached: 1000 };
    const message = { id: key, timestamp, type: "gemini", content: text, tokens, model: "gemini-model" };
    if (text) return [message];
    const result = [functionResponse(step)];
    return [
      message,
      { $set: { lastUpdated: timestamp } },
      { ...message, toolCalls: [{ id, name, args, status: "scheduled" }] },
      { ...message, toolCalls: [{ id, name, args, status: error ? "error" : "success", result }] },
      { id: `${key}r`, timestamp, type: "user", content: result },
    ];
  });
  return [{ sessionId: "s", projectHash: "p" }, ...lines];
}

function pi(steps, start) {
  const wording = {
    name: (name) => `Tool ${name} not found`,
    arguments: (name) => `Validation failed for tool "${name}":\n  - it is wrong`,
  };
  const usage = { input: 10, cacheRead: PROMPT_TOKENS - 30, cacheWrite: 20 };
  const lines = numbered(steps, start, wording).flatMap(({ user, text, name, args, id, error, timestamp, key }) => {
    const line = (message, suffix = "") => ({ type: "message", id: key + suffix, timestamp, message });
    const said = (block, stopReason) =>
      line({ role: "assistant", model: "pi-model", usage, stopReason, content: [block] });
    if (user) return [line({ role: "user", content: [{ type: "text", text: user }] })];
    if (text) return [said({ type: "text", text }, "stop")];
    const written =
      typeof args === "string"
        ? { arguments: {}, argumentsError: `Bad JSON\n\nReceived arguments:\n${args}` }
        : { arguments: args };
    const content = [{ type: "text", text: error ?? OUTPUT }];
    return [
      said({ type: "toolCall", id, name, ...written }, "toolUse"),
      line({ role: "toolResult", toolCallId: id, content, isError: Boolean(error) }, "r"),
    ];
  });
  return [{ type: "session", version: 3, id: `s${start}` }, ...lines];
}

function qwen(steps, start) {
  return numbered(steps, start, GEMINI_WORDING).flatMap((step) => {
    const { user, text, name, args, id, timestamp, key } = step;
    const line = (type, more) => ({ uuid: key + type, sessionId: "s", timestamp, type, ...more });
    if (user) return [line("user", { provenance: "real_user", message: { role: "user", parts: [{ text: user }] } })];
    const reply = line("assistant", {
      model: "qwen-model",
      message: { role: "model", parts: [text ? { text } : { functionCall: { id, name, args } }] },
      usageMetadata: { promptTokenCount: PROMPT_TOKENS },
      contextWindowSize: WINDOW,
    });
    const answer = line("tool_result", { message: { role: "user", parts: [functionResponse(step)] } });
    return [line("system", { subtype: "ui_telemetry" }), reply, ...(text ? [] : [answer])];
  });
}

function copilot(steps, start) {
  const wording = {
    name: (name) => `Tool '${name}' does not exist.`,
    arguments: () => '"field": Expected number, received null',
  };
  const event = (type, data, timestamp?) => ({ type, data, id: `${type} ${timestamp}`, timestamp, parentId: null });
  const events = numbered(steps, start, wording).flatMap(({ user, text, name, args, id, error, timestamp, key }) => {
    const at = (type, data) => event(type, data, timestamp);
    if (user)
      return [
        at("user.message", { content: "A skill was loaded.", source: "skill-pdf" }),
        at("user.message", { content: user, transformedContent: `<current_datetime>1</current_datetime>\n\n${user}` }),
      ];
    const isBroken = typeof args === "string";
    const toolRequests = name ? [{ toolCallId: id, name, arguments: isBroken ? {} : args, type: "function" }] : [];
    const ending = error
      ? { success: false, error: { message: error } }
      : { success: true, result: { content: OUTPUT } };
    const toolTelemetry = { properties: isBroken ? { wasSyntaxError: "true" } : {} };
    return [
      at("session.usage_record", { usage: { inputTokens: PROMPT_TOKENS, maxPromptTokens: WINDOW } }),
      at("assistant.message", { messageId: key, model: "copilot-model", content: text ?? "", toolRequests }),
      ...(name ? [at("tool.execution_complete", { toolCallId: id, ...ending, toolTelemetry })] : []),
    ];
  });
  return [event("session.start", { sessionId: `s${start}` }), ...events];
}

/** The rows of its `messages` table. */
export function hermesMessages(steps, start = START) {
  const wording = {
    name: (name) => `Tool '${name}' does not exist. Available tools: terminal`,
    arguments: () => "Invalid command: expected string, got NoneType",
  };
  return numbered(steps, start, wording).flatMap(({ user, text, name, args, id, error, objection, time }) => {
    const timestamp = time / 1000;
    if (user) return [{ role: "user", content: user, timestamp }];
    if (text) return [{ role: "assistant", content: text, finish_reason: "stop", timestamp }];
    const calls = [{ id, type: "function", function: { name, arguments: JSON.stringify(args) } }];
    const result = error ? { output: "", exit_code: -1, error } : { output: OUTPUT, exit_code: 0, error: null };
    const content = objection === "name" ? error : JSON.stringify(result);
    return [
      { role: "assistant", content: "", tool_calls: calls, finish_reason: "tool_calls", timestamp },
      { role: "tool", content, tool_call_id: id, timestamp: timestamp + 0.1 },
    ];
  });
}

export function addHermesSession(path, messages, id = "s", source = "cli") {
  const database = new Database(path);
  database.exec(`CREATE TABLE IF NOT EXISTS sessions (id PRIMARY KEY, source, model, started_at);
    CREATE TABLE IF NOT EXISTS messages (id INTEGER PRIMARY KEY, session_id, role, content TEXT, tool_call_id, tool_calls,
      timestamp, finish_reason, active, compacted); BEGIN`);
  database.prepare("INSERT INTO sessions VALUES (?, ?, 'hermes-model', 1)").run([id, source]);
  const insert = database.prepare("INSERT INTO messages VALUES (NULL, ?, ?, CAST(? AS TEXT), ?, ?, ?, ?, ?, ?)");
  for (const message of messages) {
    const { role, content, tool_call_id = null, tool_calls, timestamp, finish_reason = null } = message;
    const { active = 1, compacted = 0 } = message;
    const bytes = Buffer.from(typeof content === "string" ? content : `\0json:${JSON.stringify(content)}`);
    const calls = tool_calls ? JSON.stringify(tool_calls) : null;
    insert.run([id, role, bytes, tool_call_id, calls, timestamp, finish_reason, active, compacted]);
  }
  database.exec("COMMIT");
  database.close();
}

function opencodeParts({ user, text, name, args, id, error, objection }) {
  if (user)
    return [
      { type: "text", text: user },
      { type: "text", text: "The file says hello.", synthetic: true },
    ];
  if (text) return [{ type: "text", text }];
  const invalid = (why) => ({ tool: "invalid", state: { status: "completed", input: { tool: name, error: why } } });
  const ran = {
    tool: name,
    state: { input: args, ...(error ? { status: "error", error } : { status: "completed", output: OUTPUT }) },
  };
  const broken = `Invalid input for tool ${name}: JSON parsing failed: Text: ${args}.\nError message: bad`;
  const call = objection === "name" ? invalid(error) : typeof args === "string" ? invalid(broken) : ran;
  return [{ type: "step-start" }, { type: "tool", callID: id, ...call }];
}

/** Adds a session, and returns the database, which is still open. */
export function addOpencodeSession(path, steps, start = START, parent = null) {
  const wording = {
    name: (name) => `Model tried to call unavailable tool '${name}'.`,
    arguments: (name) => `The ${name} tool was called with invalid arguments: it is wrong.`,
  };
  const database = new Database(path);
  database.exec(`CREATE TABLE IF NOT EXISTS session (id PRIMARY KEY, parent_id, time_updated);
    CREATE TABLE IF NOT EXISTS message (id PRIMARY KEY, session_id, time_created, data);
    CREATE TABLE IF NOT EXISTS part (id PRIMARY KEY, message_id, data); BEGIN`);
  const insert = (table, ...row) => database.prepare(`INSERT INTO ${table} VALUES (${row.map(() => "?")})`).run(row);
  insert("session", `s${start}`, parent, start);
  for (const step of numbered(steps, start, wording)) {
    const tokens = { input: 10, cache: { read: PROMPT_TOKENS - 30, write: 20 } };
    const reply = { role: "assistant", modelID: "opencode-model", tokens, finish: step.text ? "stop" : "tool-calls" };
    const info = { ...(step.user ? { role: "user" } : reply), time: { created: step.time } };
    insert("message", `m${step.time}`, `s${start}`, step.time, JSON.stringify(info));
    for (const [index, part] of opencodeParts(step).entries())
      insert("part", `p${step.time}-${index}`, `m${step.time}`, JSON.stringify(part));
  }
  database.exec("COMMIT");
  return database;
}

/** `shell` is a tool, its command's key, an optional number and other required fields; `write` is a tool and its path's key. */
export const AGENTS = {
  claude: {
    lines: claude,
    path: ".claude/projects/-app/",
    shell: ["Bash", "command", "timeout"],
    write: ["Write", "file_path"],
  },
  codex: { lines: codex, path: ".codex/sessions/2020/03/01/", shell: ["exec_command", "cmd", "yield_time_ms"] },
  copilot: {
    lines: copilot,
    path: ".copilot/session-state/s/",
    shell: ["bash", "command", "initial_wait", { description: "One step" }],
    write: ["create", "path"],
  },
  gemini: {
    lines: gemini,
    path: ".gemini/tmp/app/chats/",
    shell: ["run_shell_command", "command", "delay_ms"],
    write: ["write_file", "file_path"],
  },
  hermes: {
    addSession: (path, steps, start) => addHermesSession(path, hermesMessages(steps, start), `s${start}`),
    path: ".hermes/",
    file: "state.db",
    shell: ["terminal", "command", "timeout"],
    write: ["write_file", "path"],
  },
  opencode: {
    addSession: (path, steps, start) => addOpencodeSession(path, steps, start).close(),
    path: ".local/share/opencode/",
    file: "opencode.db",
    shell: ["bash", "command", "timeout"],
    write: ["write", "filePath"],
  },
  pi: {
    lines: pi,
    path: ".pi/agent/sessions/--app--/",
    shell: ["bash", "command", "timeout"],
    write: ["write", "path"],
  },
  qwen: {
    lines: qwen,
    path: ".qwen/projects/-app/chats/",
    shell: ["run_shell_command", "command", "timeout"],
    write: ["write_file", "file_path"],
  },
};

/** Writes a session where the agent would under this home, and returns its file. */
export function writeLog(home, agent, steps: Step[], start = START) {
  const { lines, addSession, path: folder, file = `session-${start}.jsonl` } = AGENTS[agent];
  const path = join(home, folder, file);
  mkdirSync(dirname(path), { recursive: true });
  if (lines) writeFileSync(path, toLines(lines(steps, start)));
  else addSession(path, steps, start);
  return path;
}
