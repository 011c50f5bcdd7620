import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import {
  KEEP_ALIVE_AFTER,
  LONGEST_HOLD,
  MAX_HELD_BYTES,
  MAX_READ_BYTES,
  WAIT_FOR_END,
} from "../../src/model-api/limits.js";
import { argsOf, chunked, eventsIn, inMemory, textOf } from "../helpers/model.js";
import { chatChunk, DIALECTS, render, STOP_EVENT } from "../helpers/model-replies.js";
import { HOPELESS, REPAIRABLE, VALID } from "../helpers/model-requests.js";

beforeEach(() => void vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "setInterval", "clearInterval"] }));
afterEach(() => void vi.useRealTimers());

const pass = (milliseconds = 0) => vi.advanceTimersByTimeAsync(milliseconds);
const never = ({ signal }) => new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));

/** A model whose first reply the test writes bit by bit. Its retry never comes. */
function slowModel(dialect, options = {}) {
  const outcomes = [];
  let controller: ReadableStreamDefaultController;
  const body = new ReadableStream({
    start(given) {
      controller = given;
    },
  });
  const onResult = ({ result }) => outcomes.push(result.outcome);
  const rig = inMemory({ dialect }, (count, init) => (count === 1 ? chunked(body) : never(init)), {
    onResult,
    ...options,
  });
  const seen = { text: "" };
  return {
    ...rig,
    outcomes,
    seen,
    async read() {
      for await (const chunk of (await rig.post()).body) seen.text += Buffer.from(chunk);
    },
    write(events) {
      controller.enqueue(Buffer.from(events.join("")));
      return pass();
    },
    end: () => controller.close(),
  };
}

const KEEP_ALIVES = {
  chat: { choices: [{ delta: {}, finish_reason: null }] },
  responses: { type: "keepalive" },
  messages: { type: "ping" },
  gemini: { candidates: [] },
  ollama: { message: { content: "" }, done: false },
};

describe.each(DIALECTS)("%s", (dialect) => {
  function partsOf(call) {
    const events = render(dialect, { reasoning: "Hm.", text: "Reading now.", calls: [call] }, true);
    const callAt = events.findIndex((event) => event.includes('"read"'));
    const stopAt = events.findIndex((event) => STOP_EVENT.test(event));
    return { events, live: events.slice(0, callAt), held: events.slice(callAt, stopAt), ending: events.slice(stopAt) };
  }
  const { events, live, held, ending } = partsOf(REPAIRABLE);

  test("text goes at once, and a held call is covered by a keep-alive every ten seconds", async () => {
    const { read, write, end, seen } = slowModel(dialect);
    const reading = read();
    await write([...live, ...held]);
    await pass(KEEP_ALIVE_AFTER - 1);
    expect(seen.text).toBe(live.join(""));
    await pass(KEEP_ALIVE_AFTER + 1);
    expect(eventsIn(seen.text).slice(live.length)).toMatchObject(Array(2).fill(KEEP_ALIVES[dialect]));
    await write(ending);
    end();
    await reading;
    expect(vi.getTimerCount()).toBe(0);
  });

  test("the official client takes the keep-alives", async () => {
    const { ask, write, end } = slowModel(dialect);
    const answer = ask();
    await write([...live, ...held]);
    await pass(3 * KEEP_ALIVE_AFTER);
    await write(ending);
    end();
    expect([argsOf(await answer), (await answer).text]).toEqual([[{ paths: ["a.md"] }], "Reading now."]);
  });

  test("after four minutes, what is held goes on as it is, even from the middle of an event", async () => {
    const { read, write, end, seen, outcomes, warnings } = slowModel(dialect);
    const [reading, rest] = [read(), ending.join("")];
    await write([...live, ...held, rest.slice(0, 9)]);
    await pass(LONGEST_HOLD - 1);
    expect(seen.text).not.toContain(held[0]);
    await pass(1 + KEEP_ALIVE_AFTER);
    await write([rest.slice(9)]);
    end();
    await reading;
    expect(seen.text.endsWith(held.join("") + rest)).toBe(true);
    expect([outcomes, warnings]).toEqual([["unchecked"], [expect.stringContaining("four minutes")]]);
  });

  test("a retry is covered by keep-alives, and given up at the same limit", async () => {
    const first = partsOf(HOPELESS);
    const { read, write, end, seen, sent } = slowModel(dialect);
    const reading = read();
    await write(first.events);
    end();
    await pass(KEEP_ALIVE_AFTER);
    expect(eventsIn(seen.text).slice(live.length)).toMatchObject([KEEP_ALIVES[dialect]]);
    await pass(LONGEST_HOLD - KEEP_ALIVE_AFTER);
    await reading;
    expect([seen.text.endsWith([...first.held, ...first.ending].join("")), sent.length]).toEqual([true, 2]);
  });

  test("a server that stays open after its stop reason does not hold the calls up", async () => {
    const { read, write, seen } = slowModel(dialect);
    read();
    await write([...live, ...held, ending[0]]);
    await pass(WAIT_FOR_END);
    expect(seen.text.replaceAll("\\", "")).toContain(VALID.args);
  });

  test("observe holds nothing, and still judges", async () => {
    const { read, write, end, seen, outcomes } = slowModel(dialect, { mode: "observe" });
    const reading = read();
    await write([...live, ...held]);
    await pass(LONGEST_HOLD);
    expect(seen.text).toBe([...live, ...held].join(""));
    await write(ending);
    end();
    await reading;
    expect([seen.text, outcomes]).toEqual([events.join(""), ["repaired"]]);
  });
});

test("a choice that starts after another has ended is waited for", async () => {
  const calling = (index) =>
    chatChunk(
      { tool_calls: [{ index: 0, id: "x", function: { name: "read", arguments: REPAIRABLE.args } }] },
      null,
      index,
    );
  const { read, write, end, outcomes } = slowModel("chat");
  const reading = read();
  await write([calling(0), chatChunk({}, "tool_calls", 0), calling(1)]);
  await pass(2 * WAIT_FOR_END);
  await write([chatChunk({}, "tool_calls", 1)]);
  end();
  await reading;
  expect(outcomes).toEqual(["repaired", "repaired"]);
});

describe("bounds", () => {
  test("a client that does not read holds the upstream back", async () => {
    let pulled = 0;
    const body = new ReadableStream({
      pull: (controller) =>
        ++pulled > 100 ? controller.close() : controller.enqueue(Buffer.from(chatChunk({ content: "a" }))),
    });
    const response = await inMemory({ dialect: "chat" }, () => chunked(body)).post();
    await pass();
    expect(pulled).toBeLessThan(10);
    expect(eventsIn(await response.text())).toHaveLength(100);
  });

  const MEBIBYTE = "x".repeat(2 ** 20);
  const over = (limit, chunk) => Array(limit / MEBIBYTE.length + 1).fill(chunk);
  const events = render("chat", { calls: [REPAIRABLE] }, true);
  const whole = render("chat", { calls: [REPAIRABLE] }, false);

  test.each([
    [
      "held events",
      true,
      () => [...events.slice(0, 2), ...over(MAX_HELD_BYTES, `: ${MEBIBYTE}\n\n`), ...events.slice(2)],
    ],
    [
      "an event with no end",
      true,
      () => [...events.slice(0, 2), ": ", ...over(MAX_HELD_BYTES, MEBIBYTE), "\n\n", ...events.slice(2)],
    ],
    ["all that is read", true, () => [...over(MAX_READ_BYTES, `: ${MEBIBYTE}\n\n`), ...events]],
    ["a whole reply", false, () => ['{"x":"', ...over(MAX_HELD_BYTES, MEBIBYTE), `",${whole.slice(1)}`]],
  ])("past the limit on %s, a reply goes on as it is", async (_, stream, make) => {
    const chunks = make();
    const { post, warnings } = inMemory({ dialect: "chat", stream }, () => chunked(chunks, stream));
    expect((await textOf(post())) === chunks.join("")).toBe(true);
    expect(warnings).toEqual([expect.stringMatching(/too large|larger than/)]);
  });

  test("a retry past the limit is given up", async () => {
    const replies = [
      render("chat", { calls: [HOPELESS] }, true),
      [...over(MAX_HELD_BYTES, `: ${MEBIBYTE}\n\n`), ...events],
    ];
    expect(await textOf(inMemory({ dialect: "chat" }, (count) => chunked(replies[count - 1])).post())).toBe(
      replies[0].join(""),
    );
  });
});
