// A scripted Chat Completions server that knows how each task of `toolmend check` is done.
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { TASKS } from "../../src/commands/check/tasks.js";
import { listen } from "../../src/net/loopback.js";

const ANSWER_TO_ALL = "A suffix; 42; stock keeping unit.";
const READS = {
  "read a file": [["read_file", { path: "port.txt" }]],
  "copy a file": [["read_file", { path: "motto.txt" }]],
  "follow a pointer": [
    ["read_file", { path: "index.txt" }],
    ["read_file", { path: "release.txt" }],
  ],
  "find an address": [["find_email", { name: "Ines" }]],
  "find and email": [["find_email", { name: "Tomas" }]],
  "look up an order": [["get_order", { order_id: "A-17" }]],
  "refund a total": [["get_order", { order_id: "B-23" }]],
  "compare two orders": [
    ["get_order", { order_id: "A-17" }],
    ["get_order", { order_id: "B-23" }],
  ],
};

/** The right reply: the task's next call, or else the last result in words. */
export function perfect({ messages }) {
  const task = TASKS.find(({ prompt }) => prompt === messages[0].content);
  const results = messages.filter(({ role, content }) => role === "tool" && !/^Error|not run/.test(content));
  const call = task && [...(READS[task.name] ?? []), ...(task.actions ?? [])][results.length];
  return call ? { call: [call[0], JSON.stringify(call[1])] } : { text: results.at(-1)?.content ?? ANSWER_TO_ALL };
}

/** A model that is right, but for what `spoil(name, argumentText, body)` makes of each call. */
export const spoiling = (spoil) => (body) => {
  const reply = perfect(body);
  return reply.call ? spoil(...reply.call, body) : reply;
};

export const tokensIn = (value) => Math.ceil(JSON.stringify(value ?? "").length / 4);

/** `model(body)` gives `{ text, call, tokens }`, `{ status, error, headers }` or a promise. `pages` answers GET. */
export async function startServer(model, pages = {}) {
  const requests = [];
  const allPages = { "/v1/models": { data: [{ id: "m", max_model_len: 32_768 }] }, ...pages };
  const server = createServer(async (request, response) => {
    const send = (status, json, headers = {}) =>
      response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(json));
    if (request.method === "GET") return send(allPages[request.url] ? 200 : 404, allPages[request.url] ?? {});
    const body = JSON.parse(await text(request));
    const id = `call_${requests.push({ path: request.url, headers: request.headers, body })}`;
    const { status, error, headers, call, text: content = "", tokens } = await model(body, request);
    if (status) return send(status, { error: { message: error } }, headers);
    const tool_calls = call && [{ index: 0, id, type: "function", function: { name: call[0], arguments: call[1] } }];
    const [message, finish_reason] = [{ role: "assistant", content, tool_calls }, call ? "tool_calls" : "stop"];
    const usage = { prompt_tokens: tokens ?? tokensIn([body.messages, body.tools]), completion_tokens: 9 };
    if (!body.stream) return send(200, { choices: [{ index: 0, message, finish_reason }], usage });
    const chunk = JSON.stringify({ choices: [{ index: 0, delta: message, finish_reason }] });
    response.writeHead(200, { "content-type": "text/event-stream" }).end(`data: ${chunk}\n\ndata: [DONE]\n\n`);
  });
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  return { url: `${await listen(server, 0)}/v1`, requests, stop };
}
