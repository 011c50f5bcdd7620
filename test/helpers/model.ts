// A scripted model behind the gateway or `repairFetch`.
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { startGateway } from "../../src/adapters/gateway/server.js";
import { repairMiddleware } from "../../src/ai-sdk/index.js";
import { repairFetch } from "../../src/fetch/index.js";
import { tryParseJson } from "../../src/json/values.js";
import { listen } from "../../src/net/loopback.js";
import { AI_SDK_DIALECTS, API_KEY, askAiSdk, askClient } from "./model-clients.js";
import { DIALECTS, render, streamTypeOf, toJson } from "./model-replies.js";
import type { Prompt } from "./model-requests.js";
import { requestFor } from "./model-requests.js";

export const SHELLS = ["gateway", "fetch"];
/** For `describe.each(...)("$dialect, stream $stream", (way) => ...)`. The shell is the gateway unless a way names one. */
export const FORMS = DIALECTS.flatMap((dialect) => [false, true].map((stream) => ({ dialect, stream })));
export const WAYS = SHELLS.flatMap((shell) => FORMS.map((form) => ({ shell, ...form })));
/** With the AI SDK's middleware, which has only `ask`. */
export const ALL_WAYS = [
  ...WAYS,
  ...FORMS.filter(({ dialect }) => AI_SDK_DIALECTS.includes(dialect)).map((form) => ({ shell: "ai-sdk", ...form })),
];

/**
 * Serves one entry of the script for each request, and the last one from then on. An entry is a `Reply`, a list of
 * events, the text of a whole reply, or a function that is given the server's response. `list` stands for the model
 * list that toolmend asks for after a first reply.
 */
export async function startModel(dialect, script) {
  const requests = [];
  const list = { requests: [], answer: (response) => response.writeHead(404).end() };
  const server = createServer(async (request, response) => {
    if (request.method === "GET" && /\/(?:models|api\/ps)(?:\?|$)/.test(request.url) && requests.length > 0) {
      list.requests.push({ path: request.url, headers: request.headers });
      return list.answer(response);
    }
    const bytes = await buffer(request);
    const [text, { url: path, method, headers }] = [String(bytes), request];
    const body = tryParseJson(text);
    const serial = requests.push({ path, method, headers, bytes, text, body });
    const entry = script[serial - 1] ?? script.at(-1);
    if (typeof entry === "function") return entry(response);
    const isWritten = typeof entry === "string" || Array.isArray(entry);
    const reply = isWritten ? entry : render(dialect, entry, body?.stream || path.includes(":stream"), serial);
    response.writeHead(200, { "content-type": Array.isArray(reply) ? streamTypeOf(dialect) : "application/json" });
    for (const part of [reply].flat()) response.write(part);
    response.end();
  });
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  return { url: await listen(server, 0), stop, requests, list };
}

export async function openGateway(upstream, options = {}) {
  const gateway = await startGateway((url) => ({ upstream: new URL(upstream), url }), { port: 0 }, options);
  onTestFinished(() => gateway.close());
  return gateway.origin;
}

/**
 * `ask` goes through the dialect's official client, and `post` through a bare `fetch`. `requests` are those that the
 * model got.
 */
export async function setUp({ shell = "gateway", dialect = "chat", stream = false }, script, given = {}) {
  const model = await startModel(dialect, script);
  const warnings = [];
  const options = { store: "off", onWarning: (message) => warnings.push(message), ...given };
  const route = await {
    gateway: async () => ({ url: await openGateway(model.url, options), fetch }),
    fetch: () => ({ url: model.url, fetch: repairFetch(options) }),
    "ai-sdk": () => ({ url: model.url, middleware: repairMiddleware(options) }),
  }[shell]();
  return {
    ...route,
    model,
    requests: model.requests,
    warnings,
    ask: (prompt: Prompt = {}) => (shell === "ai-sdk" ? askAiSdk : askClient)(dialect, route, { stream, ...prompt }),
    post(prompt: Prompt = {}, init = {}) {
      const { path, body } = requestFor(dialect, { stream, ...prompt });
      const headers = { authorization: `Bearer ${API_KEY}`, "content-type": "application/json", ...init.headers };
      return route.fetch(route.url + path, { method: "POST", body: toJson(body), ...init, headers });
    },
  };
}

/** A response with these chunks, with no socket in between to join or split them. */
export function chunked(chunks, stream = true) {
  const body =
    chunks instanceof ReadableStream ? chunks : ReadableStream.from(chunks.map((chunk) => Buffer.from(chunk)));
  return new Response(body, { headers: { "content-type": stream ? "text/event-stream" : "application/json" } });
}

/** Like `setUp`, but in memory: `respond(count, init)` gives each response. */
export function inMemory({ dialect, stream = true }, respond, options = {}) {
  const [sent, warnings] = [[], []];
  async function upstream(_input, init) {
    if (init.method === "GET") return new Response(null, { status: 404 });
    const response = await respond(sent.push(init.body), init);
    if (response.headers.get("content-type") === "text/event-stream")
      response.headers.set("content-type", streamTypeOf(dialect));
    return response;
  }
  const fetch = repairFetch({
    store: "off",
    onWarning: (message) => warnings.push(message),
    ...options,
    fetch: upstream,
  });
  const url = "http://127.0.0.1";
  return {
    sent,
    warnings,
    ask: (prompt: Prompt = {}) => askClient(dialect, { url, fetch }, { stream, ...prompt }),
    askDirectly: (prompt: Prompt = {}) => askClient(dialect, { url, fetch: upstream }, { stream, ...prompt }),
    post(prompt: Prompt = {}) {
      const { path, body } = requestFor(dialect, { stream, ...prompt });
      return fetch(url + path, { method: "POST", body: toJson(body) });
    },
  };
}

export const textOf = async (response) => (await response).text();
export const eventsIn = (text) => Array.from(text.matchAll(/^(?:data: )?(\{.*)$/gm), ([, json]) => JSON.parse(json));
export const argsOf = ({ calls }) => calls.map(({ args }) => args);
