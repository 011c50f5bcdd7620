// Asks for one call through each dialect's official client, and gives the calls and the text that it reads.
import Anthropic from "@anthropic-ai/sdk";
import { Ollama } from "ollama";
import OpenAI from "openai";

const parameters = {
  type: "object",
  properties: { path: { type: "string" }, limit: { type: "integer" }, note: { type: "string" } },
  required: ["path"],
  additionalProperties: false,
};
const read = { name: "read", description: "Read a file", parameters };
const tools = [{ type: "function", function: read }];
const LIMIT = 60;

// llama.cpp closes a connection after a stream, which could fail the next request.
const defaultHeaders = { connection: "close" };
const settings = (baseURL, fetch) => ({
  baseURL,
  fetch,
  defaultHeaders,
  apiKey: "none",
  maxRetries: 0,
  timeout: 30_000,
});
const joined = (parts, key) => parts.map((part) => part[key] ?? "").join("");

async function listOf(reply, isStreamed) {
  const parts = [];
  for await (const part of isStreamed ? reply : [reply]) parts.push(part);
  return parts;
}

const CLIENTS = {
  async chat(origin, fetch, messages, common) {
    const { completions } = new OpenAI(settings(`${origin}/v1`, fetch)).chat;
    const body = { ...common, messages, tools, max_tokens: LIMIT };
    const reply = await (body.stream ? completions.stream(body).finalChatCompletion() : completions.create(body));
    const { content, tool_calls = [] } = reply.choices[0].message;
    return { text: content ?? "", calls: tool_calls.map(({ function: fn }) => [fn.name, JSON.parse(fn.arguments)]) };
  },
  // Like Codex, this goes by the closing event of each item. The SDK's stream helper cannot read llama.cpp's events.
  async responses(origin, fetch, input, { hosted = [], ...common }) {
    const body = {
      ...common,
      input,
      tools: [{ type: "function", ...read }, ...hosted],
      store: false,
      max_output_tokens: LIMIT,
    };
    const events = await listOf(await new OpenAI(settings(`${origin}/v1`, fetch)).responses.create(body), body.stream);
    const ofType = (wanted, list) => list.filter(({ type }) => type === wanted);
    if (body.stream && ofType("response.completed", events).length !== 1) throw new Error("the reply has no end");
    const items = body.stream ? ofType("response.output_item.done", events).map(({ item }) => item) : events[0].output;
    const parts = ofType("message", items).flatMap(({ content }) => content);
    return {
      text: body.stream ? joined(ofType("response.output_text.delta", events), "delta") : joined(parts, "text"),
      calls: ofType("function_call", items).map((call) => [call.name, JSON.parse(call.arguments)]),
    };
  },
  async messages(origin, fetch, messages, common) {
    const client = new Anthropic({ ...settings(origin, fetch), authToken: null }).messages;
    const body = { ...common, messages, tools: [{ name: "read", input_schema: parameters }], max_tokens: LIMIT };
    const { content } = await (body.stream ? client.stream(body).finalMessage() : client.create(body));
    const calls = content.filter(({ type }) => type === "tool_use").map(({ name, input }) => [name, input]);
    return { text: joined(content, "text"), calls };
  },
  async ollama(host, fetch, messages, common) {
    const reply = await new Ollama({ host, fetch }).chat({
      ...common,
      messages,
      tools,
      options: { num_predict: LIMIT },
    });
    const said = (await listOf(reply, common.stream)).map(({ message }) => message);
    const calls = said.flatMap(({ tool_calls = [] }) => tool_calls).map(({ function: fn }) => [fn.name, fn.arguments]);
    return { text: joined(said, "content"), calls };
  },
};

/** `more` are further fields of the request, such as `stream`. A call is `[name, arguments]`. */
export function ask(dialect, { origin, fetch = globalThis.fetch }, content, more) {
  return CLIENTS[dialect](origin, fetch, [{ role: "user", content }], { model: "puppet", temperature: 0, ...more });
}

/** Whether the client got the one call that the puppet meant, in a form that fits the schema, and no markup. */
export function isGoodCall({ text, calls }) {
  const [[name, { path, limit = 0, note: _note, ...others }] = ["", {}]] = calls;
  const fits = ["a.md", "retried.md"].includes(path) && Number.isInteger(limit) && Object.keys(others).length === 0;
  return calls.length === 1 && name === "read" && fits && !text.includes("<");
}
