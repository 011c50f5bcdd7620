import { toLines } from "../helpers/files.js";
import { TOOLS } from "../helpers/store.js";

// The same three calls (valid, repairable, unrepairable) as each format writes them.
const CALLS = [
  { id: "c1", name: "read", args: { path: "a.md" }, failed: false },
  { id: "c2", name: "tag", args: { tags: "x" }, failed: true },
  { id: "c3", name: "read", args: { head: 1 }, failed: true },
];
const model = "m1";
const functions = TOOLS.map(({ name, inputSchema }) => ({ name, parameters: inputSchema }));
const chatTools = functions.map((definition) => ({ type: "function", function: definition }));
const chatCall = ({ id, name, args }, indent = 0) => ({
  id,
  type: "function",
  function: { name, arguments: JSON.stringify(args, null, indent) },
});
const item = ({ id, name, args }) => ({ type: "function_call", call_id: id, name, arguments: JSON.stringify(args) });
const toolUse = ({ id, name, args }, prefix = "") => ({ type: "tool_use", id, name: prefix + name, input: args });
const toolResult = ({ id, failed }) => ({ type: "tool_result", tool_use_id: id, is_error: failed, content: "text" });
const mcpResult = ({ failed }) => ({ content: [{ type: "text", text: "text" }], isError: failed });
const state = ({ args, failed }) => ({ status: failed ? "error" : "completed", input: args, error: "text" });
const rpc = [
  ["client", { jsonrpc: "2.0", id: 0, method: "tools/list" }],
  ["server", { jsonrpc: "2.0", id: 0, result: { tools: TOOLS } }],
  ...CALLS.map(({ name, args }, id) => [
    "client",
    { jsonrpc: "2.0", id, method: "tools/call", params: { name, arguments: args } },
  ]),
  ["client", { jsonrpc: "2.0", id: 1, result: { roots: [] } }],
  ...CALLS.map((call, id) => ["server", { jsonrpc: "2.0", id, result: mcpResult(call) }]).reverse(),
];
const geminiTools = JSON.parse(
  JSON.stringify(functions).replace(/"type":"(\w+)"/g, (_, type) => `"type":"${type.toUpperCase()}"`),
);
const geminiCalls = { role: "model", parts: CALLS.map(({ name, args }) => ({ functionCall: { name, args } })) };
const geminiAnswers = {
  role: "user",
  parts: CALLS.map(({ name, failed }) => ({ functionResponse: { name, response: failed ? { error: "text" } : {} } })),
};
const ollamaMessage = {
  role: "assistant",
  content: "",
  tool_calls: CALLS.map(({ name, args }) => ({ function: { name, arguments: args } })),
};
const user = { role: "user", content: "Tidy up." };
const claudeLine = (message) => ({ type: message.role, sessionId: "s", message });
const codexEvent = (call) => ({
  type: "event_msg",
  payload: {
    type: "mcp_tool_call_end",
    call_id: call.id,
    invocation: { server: "files", tool: call.name, arguments: call.args },
    result: { Ok: mcpResult(call) },
  },
});

export const SAMPLE_LOGS = {
  plain: { has: [], text: toLines(CALLS.map(({ name, args }) => ({ name, arguments: args }))) },
  Ollama: {
    has: ["schemas", "model"],
    text: toLines([
      { model, tools: chatTools, messages: [user] },
      { model, message: ollamaMessage, done: true, done_reason: "stop" },
      {
        model,
        tools: chatTools,
        messages: [
          user,
          ollamaMessage,
          ...CALLS.map(({ name }) => ({ role: "tool", tool_name: name, content: "text" })),
        ],
      },
    ]),
  },
  "Chat Completions": {
    has: ["schemas", "model"],
    text: toLines([
      { model, tools: chatTools, messages: [user] },
      { model, choices: [{ message: { tool_calls: CALLS.map((call) => chatCall(call)) } }] },
      {
        model,
        tools: chatTools,
        messages: [user, { role: "assistant", tool_calls: CALLS.map((call) => chatCall(call, 1)) }],
      },
    ]),
  },
  "fine-tuning": {
    has: ["schemas"],
    text: toLines(
      CALLS.map((call) => ({
        tools: chatTools,
        messages: [user, { role: "assistant", tool_calls: [chatCall({ ...call, id: "id" })] }],
      })),
    ),
  },
  batch: {
    has: ["schemas", "model"],
    text: toLines([
      { custom_id: "a", body: { model, tools: chatTools, messages: [user] } },
      { custom_id: "b", body: { model, tools: [], messages: [user] } },
      {
        custom_id: "a",
        response: { body: { model, choices: [{ message: { tool_calls: CALLS.map((call) => chatCall(call)) } }] } },
      },
    ]),
  },
  Responses: {
    has: ["schemas", "model"],
    text: toLines([
      { model, tools: functions, input: "Tidy up." },
      { model, output: CALLS.map(item) },
      { model, tools: functions, input: CALLS.map(item) },
    ]),
  },
  Anthropic: {
    has: ["schemas", "model", "errors"],
    text: JSON.stringify(
      {
        model,
        tools: TOOLS.map(({ name, inputSchema }) => ({ name, input_schema: inputSchema })),
        messages: [
          { role: "assistant", content: CALLS.map((call) => toolUse(call)) },
          { role: "user", content: CALLS.map(toolResult) },
        ],
      },
      null,
      2,
    ),
  },
  Gemini: {
    has: ["schemas", "model", "errors"],
    text: toLines([
      { tools: [{ functionDeclarations: geminiTools }], contents: [user] },
      { modelVersion: model, candidates: [{ content: geminiCalls }] },
      { tools: [{ functionDeclarations: geminiTools }], contents: [user, geminiCalls, geminiAnswers] },
    ]),
  },
  "Claude Code": {
    has: ["model", "errors"],
    text: toLines([
      { type: "summary" },
      ...[...CALLS, CALLS[1]].map((call) =>
        claudeLine({ role: "assistant", model, content: [toolUse(call, "mcp__files__")] }),
      ),
      claudeLine({ role: "user", content: CALLS.map(toolResult) }),
    ]),
  },
  Codex: {
    has: ["model", "errors"],
    text: toLines([
      { type: "turn_context", payload: { model } },
      ...CALLS.slice(0, 2).map((call) => ({
        type: "response_item",
        payload: { ...item(call), namespace: "mcp__files" },
      })),
      ...CALLS.map(codexEvent),
    ]),
  },
  "opencode 1": {
    has: ["model", "errors"],
    text: JSON.stringify(
      {
        info: {},
        messages: [
          {
            info: { modelID: model },
            parts: CALLS.map((call) => ({
              type: "tool",
              callID: call.id,
              tool: `files_${call.name}`,
              state: state(call),
            })),
          },
        ],
      },
      null,
      2,
    ),
  },
  "opencode 2": {
    has: ["model", "errors"],
    text: JSON.stringify({
      info: {},
      messages: [
        {
          model: { id: model },
          content: CALLS.map((call) => ({ type: "tool", id: call.id, name: `files_${call.name}`, state: state(call) })),
        },
      ],
    }),
  },
  pi: {
    has: ["schemas", "model", "errors"],
    text: toLines([
      { type: "session" },
      {
        type: "message",
        message: {
          role: "system",
          toolsAdded: functions.map((tool) => ({ ...tool, name: `mcp__files__${tool.name}` })),
        },
      },
      {
        type: "message",
        message: {
          role: "assistant",
          model,
          content: CALLS.map(({ id, name, args }) => ({
            type: "toolCall",
            id,
            name: `mcp__files__${name}`,
            arguments: args,
          })),
        },
      },
      ...CALLS.map(({ id, failed }) => ({
        type: "message",
        message: { role: "toolResult", toolCallId: id, isError: failed, content: "text" },
      })),
    ]),
  },
  "JSON-RPC": { has: ["schemas", "errors"], text: toLines(rpc.map(([, message]) => message)) },
  "Claude Desktop": {
    has: ["schemas", "errors"],
    text: rpc
      .map(
        ([from, message], second) =>
          `2030-01-01T00:00:0${second}Z [files] [info] Message from ${from}: ${JSON.stringify(message)} { metadata: undefined }\nnoise: [\n`,
      )
      .join(""),
  },
};
