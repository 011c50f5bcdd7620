// Replays what real Ollama and llama.cpp servers sent. scripts/capture-servers.mjs writes the fixture.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { ask, isGoodCall } from "../../bench/servers/clients.mjs";
import { repairFetch } from "../../src/fetch/index.js";

const CAPTURES = readFileSync("fixtures/servers.jsonl", "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const FORMS = CAPTURES.filter(({ reply }) => reply === "valid");
const callTo = (path) => [["read", { path }]];

/** The server answers with `first`, and with `next` once it is asked again. */
function replay({ server, dialect, stream }, first, { next = "retried", hosted, ...options } = {}) {
  const [requests, sent, received, warnings] = [[], [], [], []];
  async function upstream(_input, init) {
    if (init.method !== "POST") return new Response(null, { status: 404 });
    const asked = JSON.parse(init.body);
    const reply = sent.length === 0 ? first : next;
    const { status, type, body } = CAPTURES.findLast(
      (one) =>
        [one.server, one.dialect, one.reply].join() === [server, dialect, reply].join() &&
        one.stream === (asked.stream ?? dialect === "ollama") &&
        (asked.logprobs || !one.logprobs),
    );
    requests.push(asked);
    sent.push(body);
    return new Response(body, { status, headers: { "content-type": type } });
  }
  const mending = repairFetch({ fetch: upstream, store: "off", onWarning: (text) => warnings.push(text), ...options });
  async function fetch(input, init) {
    const response = await mending(input, init);
    received.push(await response.clone().text());
    return response;
  }
  const askAgain = () => ask(dialect, { origin: "http://127.0.0.1", fetch }, "go", { stream, hosted });
  return { answer: askAgain(), askAgain, requests, sent, received, warnings };
}

describe.each(FORMS)("$server, $dialect, stream $stream", (form) => {
  const has = (wanted) =>
    CAPTURES.some(
      ({ server, dialect, reply }) => server === form.server && dialect === form.dialect && reply === wanted,
    );

  test("a clean reply is checked, and keeps its bytes", async () => {
    const outcomes = [];
    const onResult = ({ result }) => outcomes.push(result.outcome);
    const { answer, sent, received, warnings } = replay(form, "valid", { onResult });
    expect(isGoodCall(await answer)).toBe(true);
    expect([received, outcomes, warnings]).toEqual([sent, ["valid"], []]);
  });

  test.each(["link", "leak"])("the %s is repaired with no second request", async (reply) => {
    const { answer, sent, warnings } = replay(form, reply);
    expect(await answer).toEqual({ calls: callTo("a.md"), text: expect.stringMatching(/^(?:Reading\.\n)?$/) });
    expect([sent.length, warnings]).toEqual([1, []]);
  });

  test("a call that a retry gives takes the place of one that is refused", async () => {
    const perTool = { read: { forbiddenText: { path: ["a.md"] } } };
    expect((await replay(form, "link", { perTool }).answer).calls).toEqual(callTo("retried.md"));
  });

  test("an overflow reaches the client as it came", async () => {
    const { answer, sent, received } = replay(form, "overflow");
    await answer.catch(() => {});
    expect([received, sent.length]).toEqual([sent, 1]);
  });

  describe.each(["empty", "comma", "unclosed"].filter(has))("the failed reply '%s'", (reply) => {
    test("is rescued", async () => {
      expect((await replay(form, reply).answer).calls).toEqual(callTo("retried.md"));
    });

    test("keeps its bytes if the retry is empty", async () => {
      const { answer, sent, received } = replay(form, reply, { next: "empty" });
      await answer.catch(() => {});
      expect([received, sent.length]).toEqual([[sent[0]], 2]);
    });
  });
});

test.each(CAPTURES.filter(({ logprobs }) => logprobs))(
  "$dialect, stream $stream: a call that Ollama swallows every time is read from its logprobs",
  async (form) => {
    const { answer, received } = replay(form, "comma", { next: "comma" });
    expect((await answer).calls).toEqual(callTo("a.md"));
    expect(received[0]).not.toContain('"logprob"');
  },
);

describe.each(CAPTURES.filter(({ reply }) => reply === "nameless"))("a tool with no name, stream $stream", (form) => {
  const hosted = [{ type: "web_search" }, { type: "tool_search", execution: "client" }];

  test.each([
    ["is left out once it has cost a call its name", "nameless", {}, [3, 1, 1]],
    ["stays in observe mode", "nameless", { mode: "observe" }, [3, 3]],
    ["stays while calls keep their names", "valid", {}, [3, 3]],
    ["stays for a server that does not take it for a function", "empty", {}, [3, 3, 3]],
  ])("%s", async (_, first, options, counts) => {
    const { answer, askAgain, requests } = replay(form, first, { hosted, ...options });
    await answer;
    await askAgain();
    expect(requests.map(({ tools }) => tools.length)).toEqual(counts);
  });
});
