import { chatRequest, messagesRequest, SMALL_REQUEST, WRITE_REQUEST } from "../gateway/requests.mjs";
import { post, startBareRelay, startGateway, startRouter, startUpstream } from "../gateway/servers.mjs";
import { megabytes, table, target, times } from "../report.mjs";
import { median } from "../timing.mjs";

const CHAT = "/v1/chat/completions";
const USUAL_BYTES = 200_000;

/** The median milliseconds of each request, sent in turn. */
async function timeInTurn(requests, rounds, warmUp) {
  const samples = requests.map(() => []);
  for (let round = -warmUp; round < rounds; round++) {
    for (const [index, [url, body, headers]] of requests.entries()) {
      const start = performance.now();
      await post(url, body, headers);
      if (round >= 0) samples[index].push(performance.now() - start);
    }
  }
  return samples.map(median);
}

async function latency(upstream, relay, gateway, folder) {
  const body = chatRequest(USUAL_BYTES);
  const repaired = Buffer.concat(await post(gateway.origin + CHAT, body, { "x-reply": "faulty" })).toString();
  if (!repaired.includes('limit\\":20}')) throw new Error("the gateway did not repair the call");
  const [bare, valid, faulty] = await timeInTurn(
    [
      [relay.origin + CHAT, body],
      [gateway.origin + CHAT, body],
      [gateway.origin + CHAT, body, { "x-reply": "faulty" }],
    ],
    1000,
    500,
  );
  const router = await startRouter(upstream, folder);
  // Apart from the others, since its work would still be going on when their turn came.
  const [routed] = await timeInTurn([[`${router.origin}/v1/messages`, messagesRequest(USUAL_BYTES)]], 60, 20).finally(
    router.close,
  );
  const row = (name, time) => [name, `${time.toFixed(2)} ms`, times(time / bare)];
  table(
    `A request of ${Math.round(body.length / 1000)} KB with 40 tools, and a reply of 200 events`,
    ["Through", "Median", "÷ the relay"],
    [
      row("A bare Node relay", bare),
      row("toolmend, a valid call", valid),
      row("toolmend, a call to repair", faulty),
      row("claude-code-router", routed),
    ],
  );
  target("the gateway takes at most twice as long as the relay", valid <= 2 * bare);
  target("the gateway is faster than claude-code-router", faulty < routed);
}

async function growth(gateway) {
  const [small, large] = await timeInTurn(
    [2e6, 20e6].map((bytes) => [gateway.origin + CHAT, chatRequest(bytes)]),
    7,
    2,
  );
  target(
    `time grows linearly: ${small.toFixed(0)} ms for 2 MB, ${large.toFixed(0)} ms for 20 MB, ${times(large / small)}`,
    large / small < 20,
  );
}

async function manyStreams(upstream, gateway) {
  const body = chatRequest(USUAL_BYTES);
  const replies = [];
  let peak = 0;
  const watch = setInterval(() => {
    peak = Math.max(peak, gateway.residentBytes());
  }, 100);
  const started = Array.from(
    { length: 500 },
    () => new Promise((begun) => replies.push(post(gateway.origin + CHAT, body, { "x-reply": "wait" }, begun))),
  );
  await Promise.all(started);
  peak = Math.max(peak, gateway.residentBytes());
  await post(`${upstream.origin}/go`, Buffer.alloc(0));
  await Promise.all(replies);
  clearInterval(watch);
  target(`500 such streams at once stay under 300 MB: ${megabytes(peak)}`, peak < 300e6);
}

/** `replyFor(lane)` says what the upstream answers in each of ten lanes. */
async function staysFlat(gateway, what, requests, body, replyFor) {
  const sizes = [];
  for (let tenth = 0; tenth < 10; tenth++) {
    const lanes = Array.from({ length: 10 }, async (_, lane) => {
      for (let count = 0; count < requests / 100; count++)
        await post(gateway.origin + CHAT, body, { "x-reply": replyFor(lane) });
    });
    await Promise.all(lanes);
    sizes.push(gateway.residentBytes());
  }
  const [early, late] = [sizes.slice(1, 5), sizes.slice(6)].map(median);
  target(
    `memory is flat over ${requests.toLocaleString("en")} ${what}: ${megabytes(early)} in the first half, ${megabytes(late)} in the second`,
    late < 1.15 * early,
  );
}

async function largeRepairs(gateway) {
  const reply = Buffer.concat(await post(gateway.origin + CHAT, WRITE_REQUEST, { "x-reply": "large-faulty" }));
  if (!reply.includes('limit\\":20}')) throw new Error("the gateway did not repair the large call");
  await staysFlat(gateway, "repaired calls of 50 KB", 5000, WRITE_REQUEST, () => "large-faulty");
}

export async function measure(folder) {
  const upstream = await startUpstream();
  const relay = await startBareRelay(upstream);
  const parts = [
    (gateway) => latency(upstream, relay, gateway, folder),
    growth,
    (gateway) => manyStreams(upstream, gateway),
    (gateway) => staysFlat(gateway, "requests", 100_000, SMALL_REQUEST, (lane) => (lane === 0 ? "faulty" : "valid")),
    largeRepairs,
    (gateway) => staysFlat(gateway, "valid calls of 50 KB that are never answered", 5000, WRITE_REQUEST, () => "large"),
  ];
  try {
    // Each part gets a fresh process, so that one's memory is not the next one's.
    for (const part of parts) {
      const gateway = await startGateway(upstream);
      await part(gateway).finally(gateway.close);
    }
  } finally {
    await Promise.all([upstream.close(), relay.close()]);
  }
}
