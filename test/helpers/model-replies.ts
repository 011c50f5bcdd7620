// What a model provider sends, in five dialects.

export interface Reply {
  text?: string;
  reasoning?: string;
  /** Signs or encrypts the reasoning. */
  signature?: string;
  /** `args` is the model's raw text. It must be JSON where the dialect has an object: Gemini, Ollama and whole Messages. */
  calls?: { name: string; args: string; id?: string; more?: object }[];
  /** The token limit was hit. */
  cut?: boolean;
  /** The length of a streamed fragment. */
  piece?: number;
  promptTokens?: number;
  outputTokens?: number;
}

/** Stands for JSON text that goes in as it is, so that long numbers keep their digits. */
export const verbatim = (text) => `@verbatim:${Buffer.from(text).toString("hex")}`;
export const toJson = (value) =>
  JSON.stringify(value).replace(/"@verbatim:(\w*)"/g, (_, hex) => Buffer.from(hex, "hex").toString());
export const data = (value) => `data: ${toJson(value)}\n\n`;
export const event = (type, fields = {}) => `event: ${type}\n${data({ type, ...fields })}`;

const pieces = (text, length) => text?.match(new RegExp(`[\\s\\S]{1,${length}}`, "gu")) ?? [];

export const chatChunk = (delta, finish_reason = null, index = 0) =>
  data({
    id: "c1",
    object: "chat.completion.chunk",
    created: 1,
    model: "m1",
    choices: [{ index, delta, finish_reason }],
  });

function chat({ text, reasoning, signature, calls, cut, piece, promptTokens, outputTokens }, stream) {
  const finish_reason = cut ? "length" : calls.length > 0 ? "tool_calls" : "stop";
  const usage = {
    prompt_tokens: promptTokens,
    completion_tokens: outputTokens,
    total_tokens: promptTokens + outputTokens,
  };
  const head = { id: "c1", created: 1, model: "m1", usage };
  const wire = ({ id, name, more }, args) => ({ id, type: "function", function: { name, arguments: args }, ...more });
  const signed = signature && { reasoning_details: [{ type: "reasoning.text", text: reasoning, signature }] };
  if (!stream) {
    const tool_calls = calls.length > 0 ? calls.map((call) => wire(call, call.args)) : undefined;
    const message = { role: "assistant", content: text ?? null, reasoning_content: reasoning, ...signed, tool_calls };
    return { ...head, object: "chat.completion", choices: [{ index: 0, message, finish_reason }] };
  }
  return [
    chatChunk({ role: "assistant" }),
    ...pieces(reasoning, piece).map((reasoning_content) => chatChunk({ reasoning_content })),
    ...(signed ? [chatChunk(signed)] : []),
    ...pieces(text, piece).map((content) => chatChunk({ content })),
    ...calls.flatMap((call, index) => [
      chatChunk({ tool_calls: [{ index, ...wire(call, "") }] }),
      ...pieces(call.args, piece).map((part) => chatChunk({ tool_calls: [{ index, function: { arguments: part } }] })),
    ]),
    chatChunk({}, finish_reason),
    data({ ...head, object: "chat.completion.chunk", choices: [] }),
    "data: [DONE]\n\n",
  ];
}

function itemEvents(item, output_index, piece) {
  const at = { item_id: item.id, output_index };
  const [part, inPart] = [item.content?.[0], { ...at, content_index: 0 }];
  const middle = part
    ? [
        ["content_part.added", { ...inPart, part: { ...part, text: "" } }],
        ...pieces(part.text, piece).map((delta) => [`${part.type}.delta`, { ...inPart, delta }]),
        [`${part.type}.done`, { ...inPart, text: part.text }],
        ["content_part.done", { ...inPart, part }],
      ]
    : [
        ...pieces(item.arguments, piece).map((delta) => ["function_call_arguments.delta", { ...at, delta }]),
        ["function_call_arguments.done", { ...at, name: item.name, arguments: item.arguments }],
      ];
  const empty = { ...item, status: "in_progress", ...(part ? { content: [] } : { arguments: "" }) };
  return [
    ["output_item.added", { output_index, item: empty }],
    ...middle,
    ["output_item.done", { output_index, item }],
  ];
}

function responses({ text, reasoning, signature, calls, cut, piece, promptTokens, outputTokens, serial }, stream) {
  const thought = { id: `rs_${serial}`, summary: [], content: [{ type: "reasoning_text", text: reasoning }] };
  const said = { id: `msg_${serial}`, role: "assistant", content: [{ type: "output_text", text, annotations: [] }] };
  const output = [
    reasoning && { type: "reasoning", ...thought, encrypted_content: signature },
    text && { type: "message", status: "completed", ...said },
    ...calls.map(({ id, name, args, more }) => ({
      type: "function_call",
      id: `fc_${id}`,
      call_id: id,
      name,
      arguments: args,
      status: "completed",
      ...more,
    })),
  ].filter(Boolean);
  const usage = { input_tokens: promptTokens, output_tokens: outputTokens, total_tokens: promptTokens + outputTokens };
  const ending = cut
    ? { status: "incomplete", incomplete_details: { reason: "max_output_tokens" } }
    : { status: "completed" };
  const response = { id: `resp_${serial}`, object: "response", created_at: 1, model: "m1", output, usage, ...ending };
  if (!stream) return response;
  return [
    [
      "created",
      { response: { ...response, status: "in_progress", incomplete_details: null, output: [], usage: null } },
    ],
    ...output.flatMap((item, index) => itemEvents(item, index, piece)),
    [ending.status, { response }],
  ].map(([type, fields], sequence_number) => event(`response.${type}`, { ...fields, sequence_number }));
}

function messages({ text, reasoning, signature = "", calls, cut, piece, promptTokens, outputTokens }, stream) {
  const stop_reason = cut ? "max_tokens" : calls.length > 0 ? "tool_use" : "end_turn";
  const usage = { input_tokens: promptTokens, output_tokens: outputTokens };
  const message = { id: "msg_1", type: "message", role: "assistant", model: "m1", usage };
  const deltas = (type, key, whole) => pieces(whole, piece).map((part) => ({ type, [key]: part }));
  // Each block whole, what it lacks when it opens, and its deltas.
  const blocks = [
    reasoning && [
      { type: "thinking", thinking: reasoning, signature },
      { thinking: "", signature: "" },
      [
        ...deltas("thinking_delta", "thinking", reasoning),
        ...(signature ? [{ type: "signature_delta", signature }] : []),
      ],
    ],
    text && [{ type: "text", text }, { text: "" }, deltas("text_delta", "text", text)],
    ...calls.map(({ id, name, args, more }) => [
      { type: "tool_use", id, name, input: verbatim(args), ...more },
      { input: {} },
      deltas("input_json_delta", "partial_json", args),
    ]),
  ].filter(Boolean);
  if (!stream) return { ...message, content: blocks.map(([block]) => block), stop_reason };
  return [
    event("message_start", { message: { ...message, content: [], stop_reason: null } }),
    ...blocks.flatMap(([block, blank, parts], index) => [
      event("content_block_start", { index, content_block: { ...block, ...blank } }),
      ...parts.map((delta) => event("content_block_delta", { index, delta })),
      event("content_block_stop", { index }),
    ]),
    event("message_delta", { delta: { stop_reason }, usage }),
    event("message_stop"),
  ];
}

export const geminiChunk = (parts, finishReason = undefined, more = {}) => ({
  candidates: [{ index: 0, content: { role: "model", parts }, finishReason }],
  ...more,
});

function gemini({ text, reasoning, signature, calls, cut, piece, promptTokens, outputTokens }, stream) {
  const split = (whole) => (stream ? pieces(whole, piece) : whole ? [whole] : []);
  const parts = [
    ...split(reasoning).map((part) => ({ text: part, thought: true, thoughtSignature: signature })),
    ...split(text).map((part) => ({ text: part })),
    ...calls.map(({ id, name, args, more }) => ({ functionCall: { id, name, args: verbatim(args) }, ...more })),
  ];
  const usageMetadata = {
    promptTokenCount: promptTokens,
    candidatesTokenCount: outputTokens,
    totalTokenCount: promptTokens + outputTokens,
  };
  const last = (own) => geminiChunk(own, cut ? "MAX_TOKENS" : "STOP", { usageMetadata });
  return stream ? [...parts.map((part) => geminiChunk([part])), last([{ text: "" }])].map(data) : last(parts);
}

export const line = (value) => `${toJson(value)}\n`;
export const ollamaLine = (message, more = {}) => ({
  model: "m1",
  created_at: "2026-01-01T00:00:00Z",
  message: { role: "assistant", content: "", ...message },
  done: false,
  ...more,
});

function ollama({ text, reasoning, calls, cut, piece, promptTokens, outputTokens }, stream) {
  const wires = calls.map(({ id, name, args, more }, index) => ({
    id,
    function: { index, name, arguments: verbatim(args) },
    ...more,
  }));
  const ending = {
    done: true,
    done_reason: cut ? "length" : "stop",
    prompt_eval_count: promptTokens,
    eval_count: outputTokens,
  };
  if (!stream)
    return ollamaLine(
      { content: text ?? "", thinking: reasoning, tool_calls: wires.length > 0 ? wires : undefined },
      ending,
    );
  return [
    ...pieces(reasoning, piece).map((thinking) => ollamaLine({ thinking })),
    ...pieces(text, piece).map((content) => ollamaLine({ content })),
    ...wires.map((wire) => ollamaLine({ tool_calls: [wire] })),
    ollamaLine({}, ending),
  ].map(line);
}

export const streamTypeOf = (dialect) => (dialect === "ollama" ? "application/x-ndjson" : "text/event-stream");

/** Matches the event that says why the model stopped, in a reply that is not cut. */
export const STOP_EVENT = /"(?:finish|stop|done)_reason":"|response\.completed|"STOP"/;

const WRITERS = { chat, responses, messages, gemini, ollama };
export const DIALECTS = Object.keys(WRITERS);

/** A reply's events, or its JSON text. A call's id is `call_SERIAL_INDEX` unless it has its own. */
export function render(dialect, reply: Reply, stream, serial = 1): string[] | string {
  const calls = (reply.calls ?? []).map((call, index) => ({ id: `call_${serial}_${index}`, ...call }));
  const written = WRITERS[dialect]({ piece: 7, promptTokens: 10, outputTokens: 5, serial, ...reply, calls }, stream);
  return stream ? written : toJson(written);
}
