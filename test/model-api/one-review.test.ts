// The gateway, `repairFetch` and the AI SDK's middleware judge a turn and walk a history alike.
import { describe, expect, test } from "vitest";
import { ALL_WAYS, argsOf, setUp } from "../helpers/model.js";
import { call, REPAIRABLE, VALID } from "../helpers/model-requests.js";
import { pairs, storedCalls } from "../helpers/store.js";

const RIGHT = { paths: ["a.md"] };
const LEAK = '<tool_call>\n{"name":"read","arguments":{"paths":["a.md"]}}\n</tool_call>';

describe.each(ALL_WAYS)("$shell, $dialect, stream $stream", (way) => {
  /** What the client would run, and what was counted. */
  async function review(reply, prompt = {}) {
    const results = [];
    const options = { textCalls: "marked", onResult: ({ result }) => results.push(result) };
    const { ask } = await setUp(way, [reply], way.shell === "ai-sdk" ? options : { ...options, retries: 0 });
    return { answer: await ask(prompt), results };
  }

  test("each call is judged once, and a faulty one is repaired", async () => {
    const { answer, results } = await review({ text: "Reading.", calls: [VALID, call("Read", { paths: "a.md" })] });
    expect(answer).toMatchObject({ text: "Reading.", calls: [{ args: RIGHT }, { name: "read", args: RIGHT }] });
    expect(results.map(({ outcome }) => outcome)).toEqual(["valid", "repaired"]);
  });

  test("no call runs after one that would do damage", async () => {
    const forbidden = call("write", { path: "a.md", content: "rest unchanged" });
    const perTool = { write: { forbiddenText: { content: ["rest unchanged"] } } };
    const { ask } = await setUp(way, [{ calls: [VALID, forbidden, call("read", { paths: ["b.md"] })] }], { perTool });
    expect(argsOf(await ask())).toEqual([RIGHT]);
  });

  test("a leaked call is recovered", async () => {
    expect((await review({ text: `Reading.\n${LEAK}` })).answer).toMatchObject({
      text: "Reading.\n",
      calls: [{ args: RIGHT }],
    });
  });

  test.each([
    ["marked", LEAK],
    ["all", '{"name":"read","arguments":{"paths":["a.md"]}}'],
  ])("under %s, an echo of an earlier result stays text, with no retry", async (textCalls, text) => {
    const { ask, requests, warnings } = await setUp(way, [{ text }], { textCalls });
    const history = (result) => [{ ...VALID, result }, "Go on.", { ...VALID, result: "Fine." }];
    expect(await ask({ history: history(JSON.stringify({ page: `Hi.\n${text}` })) })).toMatchObject({
      text,
      calls: [],
    });
    expect([requests.length, warnings]).toEqual([1, []]);
    expect(argsOf(await ask({ history: history("Next, read the paths a.md.") }))).toEqual([RIGHT]);
  });

  test.skipIf(way.dialect === "ollama")("a leaked call stays text if tool_choice rules it out", async () => {
    expect((await review({ text: LEAK }, { chosenTool: "write" })).answer).toMatchObject({ text: LEAK, calls: [] });
    expect(argsOf((await review({ text: LEAK }, { chosenTool: "read" })).answer)).toEqual([RIGHT]);
  });

  test("a reply that used up its tokens is cut off, whatever its stop reason says", async () => {
    const atLimit = async (reply) => review({ ...reply, outputTokens: 50 }, { maxOutputTokens: 50 });
    const { answer, results } = await atLimit({ calls: [REPAIRABLE] });
    expect(argsOf(answer)).not.toContainEqual(RIGHT);
    expect(results).toMatchObject([{ outcome: "rejected", problems: [{ code: "truncated" }] }]);
    expect((await atLimit({ text: LEAK })).answer.calls).toEqual([]);
  });

  test("a failing loop is named in the result that completes it", async () => {
    const { ask, requests } = await setUp(way, [{ text: "Done." }]);
    await ask({ history: Array(3).fill({ ...VALID, result: "Error: locked", isError: true }) });
    expect(requests[0].text.match(/same call has now/g)).toHaveLength(1);
  });

  test("a result goes to its own call, though two conversations use one id", async () => {
    const { ask } = await setUp(way, [{ calls: [{ ...VALID, id: "call_0" }] }], { store: "calls" });
    await ask({ model: "m1", history: ["first task"] });
    const [{ id }] = (await ask({ model: "m2", history: ["second task"] })).calls;
    await ask({ model: "m2", history: ["second task", { ...VALID, id, result: "Error: locked", isError: true }] });
    expect(pairs().filter(({ toolErrors }) => toolErrors > 0)).toMatchObject([{ model: "m2", toolErrors: 1 }]);
    expect(storedCalls()).toMatchObject([{ model: "m2", error: "Error: locked" }]);
  });
});
