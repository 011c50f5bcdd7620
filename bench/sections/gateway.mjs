import { CHAT, chatRequest, faultyRequest, messagesRequest, SMALL_REQUEST, USUAL_BYTES } from "../gateway/requests.mjs";
import { post, startBareRelay, startRouter, withFreshGateways } from "../gateway/servers.mjs";
import { table, target, times } from "../report.mjs";
import { median } from "../timing.mjs";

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

async function latency(gateway, upstream, folder) {
  const body = chatRequest(USUAL_BYTES);
  const repaired = Buffer.concat(await post(gateway.origin + CHAT, body, { "x-reply": "faulty" })).toString();
  if (!repaired.includes('limit\\":20}')) throw new Error("the gateway did not repair the call");
  const relay = await startBareRelay(upstream);
  const [bare, valid, faulty] = await timeInTurn(
    [
      [relay.origin + CHAT, body],
      [gateway.origin + CHAT, body],
      [gateway.origin + CHAT, body, { "x-reply": "faulty" }],
    ],
    1000,
    500,
  ).finally(relay.close);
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
  target("the gateway takes at most 1.6 times as long as the relay", valid <= 1.6 * bare);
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

/** The longest gap in a stream of an event every 5 ms, while this request is handled beside it. */
async function pauseBeside({ origin }, body) {
  const arrivals = [];
  let large;
  await post(origin + CHAT, SMALL_REQUEST, { "x-reply": "slow" }, (chunk) => {
    large ??= post(origin + CHAT, body);
    // From its call on, a stream is held on purpose.
    if (chunk.includes("word") && !chunk.includes("tool_calls")) arrivals.push(performance.now());
  });
  await large;
  return Math.max(...arrivals.slice(1).map((time, index) => time - arrivals[index]));
}

async function pauses(gateway, upstream) {
  const relay = await startBareRelay(upstream);
  const histories = {
    "600 calls with long results": chatRequest(2e6),
    "8,000 short calls, all faulty": faultyRequest(2e6),
  };
  const rows = [];
  for (const [name, body] of Object.entries(histories)) {
    const longest = [0, 0];
    for (let round = 0; round < 5; round++)
      for (const [at, server] of [relay, gateway].entries())
        longest[at] = Math.max(longest[at], Math.ceil(await pauseBeside(server, body)));
    rows.push([name, ...longest]);
  }
  await relay.close();
  table(
    "The longest pause of a stream beside a request of 2 MB, in ms",
    ["Its history", "A bare relay", "toolmend"],
    rows,
  );
  target(
    "no other stream pauses for more than 100 ms",
    rows.every((row) => row.at(-1) <= 100),
  );
}

export function measure(folder) {
  return withFreshGateways([(gateway, upstream) => latency(gateway, upstream, folder), growth, pauses]);
}
