// Stands in front of a model server, and answers a request that it has seen before with the same reply. All contestants
// so share each first reply, and only what they ask on their own account costs inference.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { canonicalJson, tryParseJson } from "../../dist/json/values.js";
import { listen } from "../../dist/net/loopback.js";

export const MAX_OUTPUT_TOKENS = 128;
/** llama.cpp closes a connection that it has said it would keep. */
const HEADERS = { "content-type": "application/json", connection: "close" };
const NOTHING = { requests: 0, promptTokens: 0, outputTokens: 0 };

/** What of a request can change the model's words, at temperature 0 and with our limit on output. */
function essentials(path, { model, messages, tools, tool_choice, response_format, format, stream }) {
  const limits = path.startsWith("/api/")
    ? { format, options: { temperature: 0, num_predict: MAX_OUTPUT_TOKENS } }
    : { response_format, temperature: 0, max_tokens: MAX_OUTPUT_TOKENS };
  const choice = tool_choice === "auto" ? undefined : tool_choice;
  return { model, messages, tools, tool_choice: choice, stream: stream === true, ...limits };
}

/** Ids and the spacing of arguments differ between contestants, and the chat template shows neither. */
function fingerprint(path, request) {
  const messages = request.messages.map(({ role, content, tool_calls }) => ({
    role,
    content: content ?? "",
    calls: tool_calls?.map(({ function: call }) => [call.name, tryParseJson(call.arguments) ?? call.arguments]),
  }));
  return createHash("sha256")
    .update(path + canonicalJson({ ...request, messages }))
    .digest("hex");
}

function withoutLogprobs(body) {
  const reply = JSON.parse(body);
  for (const holder of [reply, ...(reply.choices ?? [])]) delete holder.logprobs;
  return JSON.stringify(reply);
}

function tokensIn(body) {
  const count = (names) => Number(new RegExp(`"(?:${names})":(\\d+)`).exec(body)?.[1] ?? 0);
  return { prompt: count("prompt_tokens|prompt_eval_count"), output: count("completion_tokens|eval_count") };
}

/** `takeCost` gives what the requests since its last call would have cost without the recording. */
export async function startRecordingProxy(upstream, folder, { recordsLogprobs = false } = {}) {
  mkdirSync(folder, { recursive: true });
  const spent = { ...NOTHING };
  const scripted = [];

  async function forward(path, method, body) {
    const response = await fetch(upstream + path, { method, body, headers: HEADERS });
    return { status: response.status, type: response.headers.get("content-type"), body: await response.text() };
  }

  async function generate(path, asked) {
    if (scripted.length > 0)
      return { status: 200, type: HEADERS["content-type"], body: JSON.stringify(scripted.pop()) };
    const request = essentials(path, asked);
    // Recorded for all and shown only to those who ask, since asking does not change the reply.
    const isStripped = recordsLogprobs && !request.stream && !asked.logprobs;
    if (isStripped || asked.logprobs) request.logprobs = true;
    const file = join(folder, `${fingerprint(path, request)}.json`);
    if (!existsSync(file))
      writeFileSync(file, JSON.stringify({ request, ...(await forward(path, "POST", JSON.stringify(request))) }));
    const reply = JSON.parse(readFileSync(file, "utf8"));
    const { prompt, output } = tokensIn(reply.body);
    spent.requests++;
    spent.promptTokens += prompt;
    spent.outputTokens += output;
    return isStripped && reply.status === 200 ? { ...reply, body: withoutLogprobs(reply.body) } : reply;
  }

  const server = createServer(async (request, response) => {
    const { url, method } = request;
    const sent = await text(request);
    const { status, type, body } = /\/chat(?:\/completions)?$/.test(url)
      ? await generate(url, JSON.parse(sent))
      : await forward(url, method, sent || undefined);
    response.writeHead(status, { "content-type": type ?? "text/plain" }).end(body);
  });
  function takeCost() {
    const cost = { ...spent };
    Object.assign(spent, NOTHING);
    return cost;
  }
  return {
    origin: await listen(server, 0),
    takeCost,
    answerNextWith: (reply) => scripted.push(reply),
    close: () => server.close().closeAllConnections(),
  };
}
