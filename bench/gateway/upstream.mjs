// A Chat Completions server that answers at once with 200 events, the last of them a call.
// It ignores the request but for its header `x-reply`: `faulty` for a call to repair, `wait` to stop before the end,
// `large` or `large-faulty` for a call of 50 KB, `slow` or `slow-faulty` for an event every 5 ms.
// Its argument, if any, is its port.
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { setTimeout as delay } from "node:timers/promises";

const EVENTS = 200;
const chunk = (delta, finish_reason = null, more = {}) =>
  `data: ${JSON.stringify({ id: "chatcmpl-1", object: "chat.completion.chunk", created: 1, model: "m", choices: [{ index: 0, delta, finish_reason }], ...more })}\n\n`;

function events(args) {
  const call = [
    chunk({
      tool_calls: [
        { index: 0, id: "call_0123456789abcdef", type: "function", function: { name: "tool_7", arguments: "" } },
      ],
    }),
    ...args.match(/.{1,4}/g).map((piece) => chunk({ tool_calls: [{ index: 0, function: { arguments: piece } }] })),
  ];
  const end = [
    chunk({}, "tool_calls", { usage: { prompt_tokens: 50_000, completion_tokens: EVENTS } }),
    "data: [DONE]\n\n",
  ];
  const text = Array.from({ length: EVENTS - 1 - call.length - end.length }, () => chunk({ content: "word " }));
  return { start: [chunk({ role: "assistant" }), ...text, ...call], end };
}

const [valid, faulty] = ['{"path":"src/main.ts","limit":20}', '{"path":"src/main.ts","limit":"20",}'].map(events);
const waiting = [];
let serial = 0;

/** Each has an id and arguments of its own, and none is ever answered. */
function largeCall(isFaulty) {
  const args = `{"content":"${String(++serial).padEnd(50_000, " word")}","limit":${isFaulty ? '"20"' : 20}}`;
  const call = {
    index: 0,
    id: `call_${randomUUID()}`,
    type: "function",
    function: { name: "write", arguments: args },
  };
  return { start: [chunk({ role: "assistant", tool_calls: [call] })], end: valid.end };
}

const server = createServer({ noDelay: true, keepAliveTimeout: 120_000 }, (request, response) => {
  request.resume().on("end", async () => {
    if (request.url === "/go") {
      for (const finish of waiting.splice(0)) finish();
      return response.end();
    }
    if (request.method !== "POST") return response.writeHead(404).end();
    const wanted = request.headers["x-reply"] ?? "";
    const usual = wanted.endsWith("faulty") ? faulty : valid;
    const { start, end } = wanted.startsWith("large") ? largeCall(wanted.endsWith("faulty")) : usual;
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of start) {
      response.write(event);
      if (wanted.startsWith("slow")) await delay(5);
    }
    const finish = () => {
      for (const event of end) response.write(event);
      response.end();
    };
    if (wanted === "wait") waiting.push(finish);
    else finish();
  });
}).listen(process.argv[2] ?? 0, "127.0.0.1", () =>
  console.error(`listening on http://127.0.0.1:${server.address().port} `),
);
