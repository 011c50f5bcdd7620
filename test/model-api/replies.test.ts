import { describe, expect, test } from "vitest";
import { argsOf, FORMS, setUp, textOf, WAYS } from "../helpers/model.js";
import { render, STOP_EVENT } from "../helpers/model-replies.js";
import { call, HOPELESS, historyIn, REPAIRABLE, resultsIn, VALID } from "../helpers/model-requests.js";
import { closed, integer, list, string } from "../helpers/schemas.js";

const RIGHT = { paths: ["a.md"] };
const FORBIDDEN = call("write", { path: "a.md", content: "rest unchanged" });
const perTool = { write: { forbiddenText: { content: ["rest unchanged"] } } };
const NO_CALL = { chat: "stop", responses: "completed", messages: "end_turn", gemini: "STOP", ollama: "stop" };

describe.each(WAYS)("$shell, $dialect, stream $stream", (way) => {
  test("clean traffic keeps its bytes in both directions", async () => {
    const reply = { reasoning: "Hm.", signature: "sig", text: "Grüße 🌱", calls: [call("read", '{ "paths": ["a"] }')] };
    const { post, requests, warnings } = await setUp(way, [reply]);
    const body = `{ "model": "m1", "stream": ${way.stream}, "seed": 1.0, "messages": [], "contents": [], "x": "\\u00e9" }`;
    const expected = (serial) => [render(way.dialect, reply, way.stream, serial)].flat().join("");
    expect([await textOf(post({}, { body })), await textOf(post())]).toEqual([expected(1), expected(2)]);
    expect([requests[0].text, warnings]).toEqual([body, []]);
  });

  test("parallel calls are repaired in place, with no note, and signed reasoning stays", async () => {
    const calls = [VALID, call("functions.Read", { paths: "b.md", head: "3" }), REPAIRABLE];
    const { ask, requests, warnings } = await setUp(way, [
      { reasoning: "Hm.", signature: "sig-1", text: "Reading.", calls },
    ]);
    const answer = await ask();
    expect(answer).toMatchObject({ text: "Reading.", usage: [10, 5] });
    expect(answer.calls).toEqual([
      { id: "call_1_0", name: "read", args: RIGHT },
      { id: "call_1_1", name: "read", args: { paths: ["b.md"], head: 3 } },
      { id: "call_1_2", name: "read", args: RIGHT },
    ]);
    expect(JSON.stringify(answer.raw)).toContain(way.dialect === "ollama" ? "Hm." : "sig-1");
    expect([requests.length, warnings]).toEqual([1, []]);
  });

  test("a call beyond repair is asked for again, out of the client's sight", async () => {
    const { ask, requests } = await setUp(way, [
      { reasoning: "Let me see.", text: "First.", calls: [VALID, HOPELESS] },
      { text: "Sorry.", calls: [VALID, REPAIRABLE], promptTokens: 40, outputTokens: 7 },
    ]);
    const answer = await ask();
    expect(answer).toMatchObject({
      text: "First.",
      usage: [10, 12],
      calls: [
        { id: "call_2_0", args: RIGHT },
        { id: "call_2_1", args: RIGHT },
      ],
    });
    expect(JSON.stringify(answer.raw)).not.toMatch(/call_1_|Sorry/);
    const [first, retry] = requests;
    expect(resultsIn(retry.body)).toEqual([
      expect.stringContaining("None of them ran"),
      expect.stringMatching(/`paths`.*None of the calls in this reply ran/s),
    ]);
    expect(JSON.stringify(historyIn(retry.body)).replace(/","thought":true\},\{"text":"/g, "")).toContain(
      "Let me see.",
    );
    expect([retry.path, retry.body.tools, historyIn(retry.body)[0]]).toEqual([
      first.path,
      first.body.tools,
      historyIn(first.body)[0],
    ]);
    for (const name of ["authorization", "x-api-key", "x-goog-api-key"])
      expect(retry.headers[name]).toBe(first.headers[name]);
  });

  test("a call that would do damage is withheld with those after it, and the text says why", async () => {
    const { ask } = await setUp(way, [{ text: "Writing.", calls: [VALID, FORBIDDEN, VALID] }], { perTool, retries: 0 });
    expect(await ask()).toMatchObject({
      text: expect.stringMatching(/^Writing\.\n\n\[toolmend\] .*`write`.*rest unchanged.*`read`.*an earlier call/s),
      calls: [{ id: "call_1_0", args: RIGHT }],
    });
  });
});

describe.each(FORMS)("$dialect, stream $stream", (way) => {
  const asWritten = (reply) => [render(way.dialect, reply, way.stream)].flat().join("");

  test("the faulty form is gone from every place that repeats a call", async () => {
    const { post } = await setUp(way, [{ calls: [call("functions.Read", { paths: "a.md", head: "73" })], piece: 99 }]);
    const text = await textOf(post());
    expect(text).toMatch(/"head\\?":73/);
    expect(text).not.toMatch(/Read|"73/);
  });

  test("a retry's own text is passed on if it makes no call", async () => {
    const { ask } = await setUp(way, [{ text: "First.", calls: [HOPELESS] }, { text: "Which file?" }]);
    expect(await ask()).toMatchObject({ text: "First.\n\nWhich file?", calls: [], stop: NO_CALL[way.dialect] });
  });

  test.each([
    ["is faulty too", { calls: [call("read", { head: 2 })] }, 10],
    ["is cut off", { calls: [VALID], cut: true }, 10],
    ["is empty", {}, 10],
    ["is an error", (response) => response.writeHead(500).end("{}"), 5],
    [
      "ends before its stop reason",
      render(way.dialect, { calls: [VALID] }, true, 2).filter(
        (event) => !STOP_EVENT.test(event) && !event.includes("[DONE]"),
      ),
      expect.any(Number),
    ],
    ["is unreadable", "<html>", 5],
    ["breaks off", (response) => response.destroy(), 5],
  ])("the first reply is handed over if the retry %s", async (_, retry, output) => {
    const { ask, requests } = await setUp(way, [{ text: "First.", calls: [HOPELESS] }, retry]);
    expect(await ask()).toMatchObject({
      text: "First.",
      calls: [{ id: "call_1_0", args: { head: 1 } }],
      usage: [10, output],
    });
    expect(requests).toHaveLength(2);
  });

  test("each further retry sees all the failures before it", async () => {
    const { ask, requests } = await setUp(
      way,
      [{ calls: [HOPELESS] }, { calls: [call("nothing", {})] }, { calls: [VALID] }],
      { retries: 3 },
    );
    expect(await ask()).toMatchObject({ calls: [{ id: "call_3_0" }], usage: [10, 15] });
    expect(resultsIn(requests.at(-1).body)).toEqual([
      expect.stringContaining("`paths`"),
      expect.stringContaining("no tool named"),
    ]);
  });

  test.each([
    ["retries are off", { calls: [HOPELESS] }, {}, { retries: 0 }],
    ["the token limit cut it off", { calls: [HOPELESS], cut: true }],
    ["its fault is tolerated", { calls: [call("read", { ...RIGHT, reason: "to see" })] }],
    ...(way.dialect === "ollama"
      ? []
      : [["its reasoning is signed", { reasoning: "Hm.", signature: "sig", calls: [HOPELESS] }]]),
    [
      "the tool list may be incomplete",
      { calls: [call("mcp__files__read", { paths: "a" })] },
      { tools: { tool_search: {}, read: {} } },
    ],
    ["no tools are listed", { calls: [HOPELESS] }, { tools: {} }],
    ["the mode is observe", { calls: [REPAIRABLE, HOPELESS, FORBIDDEN] }, {}, { mode: "observe", perTool }],
  ])("a reply goes on as written, with no retry, if %s", async (_, reply, prompt = {}, options = {}) => {
    const { post, requests } = await setUp(way, [reply], options);
    expect(await textOf(post(prompt))).toBe(asWritten(reply));
    expect(requests).toHaveLength(1);
  });

  test("strict withholds every faulty call, and the reply ends as one without calls", async () => {
    const { ask, requests } = await setUp(way, [{ calls: [HOPELESS, call("read", { ...RIGHT, reason: "to see" })] }], {
      mode: "strict",
    });
    expect(await ask()).toMatchObject({
      text: expect.stringMatching(/^\[toolmend\].*`paths`.*\[toolmend\].*reason/s),
      calls: [],
      stop: NO_CALL[way.dialect],
    });
    expect(requests).toHaveLength(2);
  });

  test("leaked markup is withheld after a failed retry, though the schema takes it", async () => {
    const leaked = call("read", { paths: ["a.md"], note: 'see</parameter>\n<parameter name="head">3' });
    const { ask } = await setUp(way, [{ calls: [leaked] }]);
    const tools = { read: closed({ paths: list(string), note: string, "head?": integer }) };
    expect(await ask({ tools })).toMatchObject({ text: expect.stringContaining("[toolmend]"), calls: [] });
  });

  test.each([
    [1, "repair", 2],
    [0, "repair", 1],
    [0, "strict", 1],
  ])("with %i retries in mode %s, a call that is only suspected reaches the client", async (retries, mode, asked) => {
    const args = { paths: ["a.md"], note: 'see", "head": 3' };
    const { ask, requests } = await setUp(way, [{ calls: [call("read", args)] }], { retries, mode });
    const tools = { read: closed({ paths: list(string), note: string, "head?": integer }) };
    expect(argsOf(await ask({ tools }))).toEqual([args]);
    expect(requests).toHaveLength(asked);
  });

  if (!["gemini", "ollama"].includes(way.dialect) && (way.stream || way.dialect !== "messages")) {
    test("broken JSON is repaired, unless the token limit broke it", async () => {
      const calls = [call("read", '{"head":1,"paths":["a.md"]')];
      const { ask, post } = await setUp(way, [{ calls, cut: true }, { calls }]);
      expect(await textOf(post())).toBe(asWritten({ calls, cut: true }));
      expect(argsOf(await ask())).toEqual([{ ...RIGHT, head: 1 }]);
    });

    test("the hidden turn holds no arguments that a server would refuse", async () => {
      const { ask, requests } = await setUp(way, [{ calls: [call("read", "the usual files")] }, { calls: [VALID] }]);
      expect(argsOf(await ask())).toEqual([RIGHT]);
      expect(requests[1].text).toMatch(/"arguments":"\{\}"|"input":\{\}/);
      expect(resultsIn(requests[1].body)[0]).toContain("As they were written: the usual files");
    });
  }
});
