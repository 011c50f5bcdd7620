// The gateway's memory, with many streams at once and over many requests.
import { CHAT, chatRequest, SMALL_REQUEST, USUAL_BYTES, WRITE_REQUEST } from "../gateway/requests.mjs";
import { post, withFreshGateways } from "../gateway/servers.mjs";
import { megabytes, target } from "../report.mjs";
import { median } from "../timing.mjs";

async function manyStreams(gateway, upstream) {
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

export function measure() {
  return withFreshGateways([
    manyStreams,
    (gateway) => staysFlat(gateway, "requests", 100_000, SMALL_REQUEST, (lane) => (lane === 0 ? "faulty" : "valid")),
    largeRepairs,
    (gateway) => staysFlat(gateway, "valid calls of 50 KB that are never answered", 5000, WRITE_REQUEST, () => "large"),
  ]);
}
