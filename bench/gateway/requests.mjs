// Requests like a coding agent's: a system prompt, 40 tools, and a history of calls with their results.

export const CHAT = "/v1/chat/completions";
export const USUAL_BYTES = 200_000;

const filler = (length) =>
  'const total = items.reduce((sum, item) => sum + item.price, 0); // "net"\n'.repeat(length / 70 + 1).slice(0, length);

const TOOLS = Array.from({ length: 40 }, (_, index) => ({
  name: `tool_${index}`,
  description: "Reads a part of a file and returns it with line numbers. ".repeat(8),
  parameters: {
    type: "object",
    properties: {
      path: { type: "string", description: "The file to read, relative to the project." },
      offset: { type: "integer", description: "The first line to return." },
      limit: { type: "integer", description: "How many lines to return at most." },
    },
    required: ["path"],
  },
}));

const STEP_BYTES = 3300;
const FIXED_BYTES = 42_000;

function steps(bytes) {
  return Array.from({ length: Math.max(0, Math.round((bytes - FIXED_BYTES) / STEP_BYTES)) }, (_, index) => ({
    id: `call_${String(index).padStart(20, "0")}`,
    name: `tool_${index % 6}`,
    input: { path: `src/file-${index}.ts`, limit: 50 },
    result: filler(2900),
  }));
}

export const chatRequest = (bytes) => chatRequestWith(steps(bytes));

/** The most work for its size: every call of the history has to be repaired before the request can go on. */
export function faultyRequest(bytes) {
  const faulty = Array.from({ length: bytes / 250 }, (_, index) => ({
    id: `call_${index}`,
    name: `tool_${index % 6}`,
    text: `{'path': 'src/${index}.ts', 'limit': '50',}`,
    result: "Done.",
  }));
  return chatRequestWith(faulty);
}

function chatRequestWith(calls) {
  const history = calls.flatMap(({ id, name, input, text = JSON.stringify(input), result }) => [
    {
      role: "assistant",
      content: "Next file.",
      tool_calls: [{ id, type: "function", function: { name, arguments: text } }],
    },
    { role: "tool", tool_call_id: id, content: result },
  ]);
  const messages = [
    { role: "system", content: filler(8000) },
    { role: "user", content: "Tidy the project." },
    ...history,
  ];
  return Buffer.from(
    JSON.stringify({
      model: "m",
      stream: true,
      messages,
      tools: TOOLS.map((tool) => ({ type: "function", function: tool })),
    }),
  );
}

/** The same conversation for claude-code-router, which takes Anthropic's dialect alone. */
export function messagesRequest(bytes) {
  const history = steps(bytes).flatMap(({ id, name, input, result }) => [
    {
      role: "assistant",
      content: [
        { type: "text", text: "Next file." },
        { type: "tool_use", id, name, input },
      ],
    },
    { role: "user", content: [{ type: "tool_result", tool_use_id: id, content: result }] },
  ]);
  const tools = TOOLS.map(({ parameters, ...tool }) => ({ ...tool, input_schema: parameters }));
  const messages = [{ role: "user", content: "Tidy the project." }, ...history];
  return Buffer.from(
    JSON.stringify({ model: "m", stream: true, max_tokens: 4096, system: filler(8000), messages, tools }),
  );
}

export const SMALL_REQUEST = Buffer.from(
  JSON.stringify({
    model: "m",
    stream: true,
    messages: [{ role: "user", content: "Go." }],
    tools: [{ type: "function", function: TOOLS[7] }],
  }),
);

const WRITE_FIELDS = { content: { type: "string" }, limit: { type: "integer" } };

export const WRITE_REQUEST = Buffer.from(
  JSON.stringify({
    ...JSON.parse(SMALL_REQUEST),
    tools: [
      { type: "function", function: { name: "write", parameters: { type: "object", properties: WRITE_FIELDS } } },
    ],
  }),
);
