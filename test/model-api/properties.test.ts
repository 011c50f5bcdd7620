import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { chunked, inMemory, textOf } from "../helpers/model.js";
import { errorEvent } from "../helpers/model-failures.js";
import { DIALECTS, render, STOP_EVENT, streamTypeOf } from "../helpers/model-replies.js";
import { call, HOPELESS, REPAIRABLE, VALID } from "../helpers/model-requests.js";

const check = (property) => fc.assert(property, { seed: 20261225, numRuns: 40 });

const words = fc.string({ unit: fc.constantFrom(...'ab {}:,"\\\n\ré€🌱\u2028'), maxLength: 12 });
const validCall = words.map((content) => call("write", { path: "a.md", content }));
const faultyCall = fc.oneof(
  fc.constantFrom(REPAIRABLE, HOPELESS, call("nothing", {}), call("lookup", '{"id":12345678901234567891,"tags":"a"}')),
  words.map((content) => call("Write", { Path: "a.md", content })),
);
const brokenCall = fc.constantFrom("{'paths': ['a']}", '{"paths":["a', "").map((text) => call("read", text));
const replies = (calls) =>
  fc.record({
    text: words,
    reasoning: words,
    calls: fc.array(calls, { maxLength: 3 }),
    piece: fc.integer({ min: 1, max: 30 }),
  });
const eventFramings = fc.record({
  lineEnd: fc.constantFrom("\n", "\r\n", "\r"),
  start: fc.constantFrom("", "\ufeff", ": hello\n\n"),
  sizes: fc.array(fc.oneof(fc.integer({ min: 1, max: 4 }), fc.integer({ min: 30, max: 400 })), { maxLength: 6 }),
});

// JSON lines have no comments, and a carriage return alone ends none.
const lineFramings = eventFramings.filter(({ lineEnd, start }) => lineEnd !== "\r" && !start.startsWith(":"));

function framed(events, { lineEnd, start, sizes }) {
  const bytes = Buffer.from((start + events.join("")).replaceAll("\n", lineEnd));
  const [chunks, steps] = [[], [...sizes, 61]];
  for (let at = 0; at < bytes.length; at += chunks.at(-1).length)
    chunks.push(bytes.subarray(at, at + steps[chunks.length % steps.length]));
  return chunks;
}

const bytesOf = async (response) => Buffer.from(await (await response).arrayBuffer());

describe.each(DIALECTS)("%s", (dialect) => {
  const framings = dialect === "ollama" ? lineFramings : eventFramings;

  test("clean traffic keeps its bytes, however it is chunked", () =>
    check(
      fc.asyncProperty(replies(validCall), framings, async (reply, framing) => {
        const whole = framed([render(dialect, reply, false)], { ...framing, start: framing.start.replace(/:.*/, "") });
        for (const [stream, chunks] of [
          [true, framed(render(dialect, reply, true), framing)],
          [false, whole],
        ]) {
          const outcomes = [];
          const { post, warnings } = inMemory({ dialect, stream }, () => chunked(chunks, stream), {
            onResult: ({ result }) => outcomes.push(result.outcome),
          });
          expect((await bytesOf(post())).toString("latin1")).toBe(Buffer.concat(chunks).toString("latin1"));
          // The bytes would also stay if we had failed to read them.
          expect(outcomes).toEqual(reply.calls.map(() => "valid"));
          expect(warnings).toEqual([]);
        }
      }),
    ));

  test("a stream gives the same calls as the whole reply", () => {
    const hasTextArguments = dialect === "chat" || dialect === "responses";
    const attempts = replies(fc.oneof(validCall, faultyCall, ...(hasTextArguments ? [brokenCall] : [])));
    return check(
      fc.asyncProperty(
        attempts,
        attempts,
        framings,
        fc.constantFrom("repair", "strict"),
        async (first, retry, framing, mode) => {
          const written = (count, stream) => render(dialect, count === 1 ? first : retry, stream, count);
          const whole = inMemory({ dialect, stream: false }, (count) => chunked([written(count, false)], false), {
            mode,
          });
          const streamed = inMemory({ dialect }, (count) => chunked(framed(written(count, true), framing)), { mode });
          // Not every client reads every framing, so it is evened out for them.
          const evened = (await textOf(streamed.post())).replace(/\r\n?/g, "\n").replace(/^: hello\n\n/, "");
          const [expected, got] = [
            await whole.ask(),
            await inMemory({ dialect }, () => chunked([evened])).askDirectly(),
          ];
          for (const part of ["calls", "text", "stop", "usage"]) expect(got[part], part).toEqual(expected[part]);
        },
      ),
    );
  });

  /** The client gets the very bytes that it would have got without us, so it runs no other call. */
  async function expectUntouchedWhenCut(reply, framing, places) {
    const events = render(dialect, reply, true);
    const stopAt = events.findIndex((event) => STOP_EVENT.test(event));
    const bytes = Buffer.concat(framed(events.slice(0, stopAt + 1), framing));
    let chunks = [];
    const { post, sent } = inMemory({ dialect }, () => chunked(chunks));
    const cuts = places(bytes.lastIndexOf("}"));
    for (const cut of cuts) {
      chunks = [bytes.subarray(0, cut)];
      expect((await bytesOf(post())).toString("latin1")).toBe(chunks[0].toString("latin1"));
    }
    // It may be asked for once more, and is then cut in the same place.
    expect(sent.length).toBeLessThanOrEqual(2 * cuts.length);
  }

  test("a stream cut before its stop reason yields no call of our making", () =>
    check(
      fc.asyncProperty(
        replies(fc.oneof(validCall, faultyCall)),
        framings,
        fc.array(fc.nat(), { minLength: 4, maxLength: 4 }),
        (reply, framing, cuts) =>
          expectUntouchedWhenCut(reply, framing, (length) => [length, ...cuts.map((cut) => cut % length)]),
      ),
    ));

  test("nor does one cut at each of its bytes in turn", () =>
    expectUntouchedWhenCut(
      { calls: [REPAIRABLE], piece: VALID.args.length },
      { lineEnd: "\n", start: "", sizes: [] },
      (length) => [...Array(length).keys()],
    ));

  test("a stream that fails at any event ends in the second reply's call alone, or keeps its bytes", async () => {
    const replies = [
      { reasoning: "Let me see.", calls: [call("write", { path: "b", content: "c" }), REPAIRABLE] },
      { reasoning: "Hm.", text: "Reading it.", calls: [REPAIRABLE] },
      { text: '\n<tool_call>{"name":"write","arguments":{"path":"b","content":"c"}}</tool_call>' },
    ];
    let rescues = 0;
    for (const events of replies.map((reply) => render(dialect, { ...reply, piece: 12 }, true)))
      for (let length = 0; length <= events.findIndex((event) => STOP_EVENT.test(event)); length++)
        for (const ending of ["", "Provider disconnected", "XML syntax error on line 1"]) {
          const first = events.slice(0, length).join("") + (ending && errorEvent(dialect, ending));
          const respond = (count, { body }) => {
            const isStreamed = count === 1 || (JSON.parse(body).stream ?? dialect === "gemini");
            const text = count === 1 ? first : [render(dialect, { calls: [VALID] }, isStreamed, 2)].flat().join("");
            return new Response(text, {
              headers: { "content-type": isStreamed ? streamTypeOf(dialect) : "application/json" },
            });
          };
          const got = await textOf(inMemory({ dialect }, respond).post());
          if (got === first) continue;
          const headers = { "content-type": streamTypeOf(dialect) };
          const answer = await inMemory({ dialect }, () => new Response(got, { headers })).askDirectly();
          expect(answer.calls, first).toMatchObject([{ name: "read", args: { paths: ["a.md"] } }]);
          expect("Reading it.".startsWith(answer.text.trim()), first).toBe(true);
          rescues++;
        }
    expect(rescues).toBeGreaterThan(20);
  });
});
