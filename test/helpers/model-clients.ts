// The official clients, with their stream helpers, giving what they have read in one form.
import { createRequire } from "node:module";
import { tryParseJson } from "../../src/json/values.js";
import { requestFor, TOOLS } from "./model-requests.js";

// Each is slow to load, and most test files need only one.
const load = createRequire(import.meta.url);

globalThis.AI_SDK_LOG_WARNINGS = false;

export const API_KEY = "key-of-the-user";

const parsed = (args) => (typeof args === "string" ? (tryParseJson(args) ?? args) : args);
const joined = (parts, key = "text") => parts.map((part) => part[key] ?? "").join("");
const openai = ({ url, fetch }) =>
  new (load("openai").OpenAI)({ baseURL: `${url}/v1`, apiKey: API_KEY, maxRetries: 0, fetch });

const CLIENTS = {
  async chat(route, body, { stream }) {
    const { completions } = openai(route).chat;
    const raw = await (stream ? completions.stream(body).finalChatCompletion() : completions.create(body));
    const [{ message, finish_reason }] = raw.choices;
    return {
      text: message.content ?? "",
      calls: (message.tool_calls ?? []).map(({ id, function: fn }) => ({
        id,
        name: fn?.name,
        args: parsed(fn?.arguments),
      })),
      stop: finish_reason,
      usage: [raw.usage?.prompt_tokens, raw.usage?.completion_tokens],
      raw,
    };
  },
  async responses(route, body, { stream }) {
    const { responses } = openai(route);
    const raw = await (stream ? responses.stream(body).finalResponse() : responses.create(body));
    const items = (wanted) => raw.output.filter(({ type }) => type === wanted);
    return {
      text: joined(items("message").flatMap(({ content }) => content)),
      calls: items("function_call").map(({ call_id, name, arguments: args }) => ({
        id: call_id,
        name,
        args: parsed(args),
      })),
      stop: raw.status,
      usage: [raw.usage?.input_tokens, raw.usage?.output_tokens],
      raw,
    };
  },
  async messages({ url, fetch }, body, { stream }) {
    const { Anthropic } = load("@anthropic-ai/sdk");
    const { messages } = new Anthropic({ baseURL: url, apiKey: API_KEY, authToken: null, maxRetries: 0, fetch });
    const raw = await (stream ? messages.stream(body).finalMessage() : messages.create(body));
    return {
      text: joined(raw.content),
      calls: raw.content
        .filter(({ type }) => type === "tool_use")
        .map(({ id, name, input }) => ({ id, name, args: input })),
      stop: raw.stop_reason,
      usage: [raw.usage.input_tokens, raw.usage.output_tokens],
      raw,
    };
  },
  async gemini({ url, fetch }, { contents, tools, ...extraBody }, { stream, model = "m1" }) {
    const httpOptions = { baseUrl: url, fetch, extraBody, retryOptions: { attempts: 1 } };
    const { GoogleGenAI } = load("@google/genai");
    const { models } = new GoogleGenAI({ apiKey: API_KEY, vertexai: false, httpOptions });
    const params = { model, contents, config: { tools } };
    const raw = [];
    for await (const chunk of stream ? await models.generateContentStream(params) : [models.generateContent(params)])
      raw.push(chunk);
    const parts = raw.flatMap(({ candidates }) => candidates?.[0]?.content.parts ?? []);
    const { candidates, usageMetadata } = raw.at(-1) ?? {};
    return {
      text: joined(parts.filter(({ thought }) => !thought)),
      calls: parts.flatMap(({ functionCall }) => functionCall ?? []),
      stop: candidates?.[0]?.finishReason,
      usage: [usageMetadata?.promptTokenCount, usageMetadata?.candidatesTokenCount],
      raw,
    };
  },
  async ollama({ url, fetch }, body, { stream }) {
    const client = new (load("ollama").Ollama)({ host: url, fetch, headers: { authorization: `Bearer ${API_KEY}` } });
    const raw = [];
    for await (const part of stream ? await client.chat(body) : [client.chat(body)]) raw.push(part);
    const messages = raw.map(({ message }) => message);
    const { done_reason, prompt_eval_count, eval_count } = raw.at(-1);
    return {
      text: joined(messages, "content"),
      calls: messages
        .flatMap(({ tool_calls }) => tool_calls ?? [])
        .map(({ id, function: fn }) => ({ id, name: fn.name, args: fn.arguments })),
      stop: done_reason,
      usage: [prompt_eval_count, eval_count],
      raw,
    };
  },
};

/** Gives `{ text, calls: [{ id, name, args }], stop, usage: [prompt, output], raw }`. */
export const askClient = (dialect, route, prompt) => CLIENTS[dialect](route, requestFor(dialect, prompt).body, prompt);

const PROVIDERS = {
  chat: (settings, model) => load("@ai-sdk/openai").createOpenAI(settings).chat(model),
  responses: (settings, model) => load("@ai-sdk/openai").createOpenAI(settings).responses(model),
  messages: (settings, model) => load("@ai-sdk/anthropic").createAnthropic(settings)(model),
  gemini: (settings, model) => load("@ai-sdk/google").createGoogleGenerativeAI(settings)(model),
};
export const AI_SDK_DIALECTS = Object.keys(PROVIDERS);

function asResultWithNoCall(error) {
  if (error.name !== "AI_ToolChoiceViolationError") throw error;
  return { text: joined(error.content), toolCalls: error.content.filter(({ type }) => type === "tool-call") };
}

/** The same through the AI SDK and its own provider for the dialect. `calls` are those that it would run. */
export async function askAiSdk(dialect, { url, middleware }, prompt) {
  const { generateText, jsonSchema, streamText, wrapLanguageModel } = load("ai");
  const { stream, model = "m1", tools = TOOLS, history = [], chosenTool, maxOutputTokens } = prompt;
  const messages = ["go", ...history].flatMap((entry, index) => {
    if (typeof entry === "string") return { role: "user", content: entry };
    const { id = `past_${index}`, name, args, result, isError } = entry;
    const output = { type: isError ? "error-text" : "text", value: result };
    return [
      { role: "assistant", content: [{ type: "tool-call", toolCallId: id, toolName: name, input: JSON.parse(args) }] },
      { role: "tool", content: [{ type: "tool-result", toolCallId: id, toolName: name, output }] },
    ];
  });
  const request = {
    model: wrapLanguageModel({
      model: PROVIDERS[dialect]({ baseURL: `${url}/v1`, apiKey: API_KEY }, model),
      middleware,
    }),
    tools: Object.fromEntries(
      Object.entries(tools).map(([name, schema]) => [name, { inputSchema: jsonSchema(schema) }]),
    ),
    toolChoice: chosenTool && { type: "tool", toolName: chosenTool },
    messages,
    maxOutputTokens,
    maxRetries: 0,
  };
  const result = stream ? streamText(request) : await generateText(request).catch(asResultWithNoCall);
  const calls = (await result.toolCalls).filter(({ invalid }) => !invalid);
  return {
    text: await result.text,
    calls: calls.map(({ toolCallId, toolName, input }) => ({ id: toolCallId, name: toolName, args: input })),
  };
}
