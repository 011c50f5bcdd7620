import { describe, expect, test } from "vitest";
import { argsOf, FORMS, setUp, textOf } from "../helpers/model.js";
import { data, event, geminiChunk, render, toJson } from "../helpers/model-replies.js";
import { call, HOPELESS, REPAIRABLE, TOOLS, VALID } from "../helpers/model-requests.js";

const RIGHT = { paths: ["a.md"] };
const formsOf = (name) => FORMS.filter(({ dialect }) => dialect === name);

describe.each(formsOf("messages"))("Messages, stream $stream", (way) => {
  test("tools with no schema, and those that the provider runs, are left alone", async () => {
    const search = call("read", { paths: "theirs" }, { more: { type: "server_tool_use" } });
    const { ask, requests } = await setUp(way, [{ calls: [search, call("bash", { command: 5 }), REPAIRABLE] }]);
    const { raw } = await ask({ moreTools: [{ type: "bash_20250124", name: "bash" }] });
    expect([raw.content.map(({ input }) => input), requests.length]).toEqual([
      [{ paths: "theirs" }, { command: 5 }, RIGHT],
      1,
    ]);
  });

  test("a deferred tool is repaired, and an unknown name may then be a real one", async () => {
    const { ask, requests } = await setUp(way, [{ calls: [REPAIRABLE, call("mcp__mail__read", { paths: "inbox" })] }]);
    const answer = await ask({
      tools: {},
      moreTools: [{ name: "read", input_schema: TOOLS.read, defer_loading: true }],
    });
    expect([argsOf(answer), answer.calls[1].name, requests.length]).toEqual([
      [RIGHT, { paths: "inbox" }],
      "mcp__mail__read",
      1,
    ]);
  });

  test("a tool may be defined among the messages", async () => {
    const content = [{ type: "tool_addition", tool: { definition: { name: "read", input_schema: TOOLS.read } } }];
    const { ask } = await setUp(way, [{ calls: [REPAIRABLE] }]);
    expect(argsOf(await ask({ tools: {}, extra: { messages: [{ role: "system", content }] } }))).toEqual([RIGHT]);
  });

  test.each(["refusal", "pause_turn", "schema_enforcement_failed"])(
    "a reply that stops for %s goes on as it is",
    async (reason) => {
      const stopped = (text) => text.replace('"stop_reason":"tool_use"', `"stop_reason":"${reason}"`);
      const written = render("messages", { calls: [REPAIRABLE] }, way.stream);
      const reply = way.stream ? written.map(stopped) : stopped(written);
      expect(await textOf((await setUp(way, [reply])).post())).toBe([reply].flat().join(""));
    },
  );
});

test("Messages: a stream with an error, or a gap in its blocks, goes on as it is", async () => {
  const events = render("messages", { calls: [REPAIRABLE] }, true);
  const failing = [...events.slice(0, -2), event("ping"), event("error", { error: { type: "overloaded_error" } })];
  const gapped = events.map((text) => text.replace('"index":0', '"index":1'));
  const { post, warnings } = await setUp({ dialect: "messages", stream: true }, [failing, gapped]);
  expect([await textOf(post()), await textOf(post())]).toEqual([failing.join(""), gapped.join("")]);
  expect(warnings).toEqual([expect.stringContaining("in order")]);
});

describe.each(formsOf("gemini"))("Gemini, stream $stream", (way) => {
  const signed = (one, thoughtSignature) => ({ ...one, more: { thoughtSignature } });
  const callParts = ({ raw }) =>
    raw.flatMap(({ candidates }) => candidates[0].content.parts).filter((part) => part.functionCall);

  test("a call's signature goes into the hidden turn, and the client gets the retry's", async () => {
    const { ask, requests } = await setUp(way, [
      { calls: [signed(HOPELESS, "one")] },
      { calls: [signed(REPAIRABLE, "two")] },
    ]);
    expect(callParts(await ask())).toMatchObject([{ thoughtSignature: "two", functionCall: { args: RIGHT } }]);
    expect(requests[1].body.contents[1].parts).toMatchObject([{ thoughtSignature: "one" }]);
  });

  test("a call before a withheld one keeps its signature", async () => {
    const { ask } = await setUp(way, [{ calls: [signed(VALID, "one"), HOPELESS] }], { mode: "strict", retries: 0 });
    expect(callParts(await ask())).toMatchObject([{ thoughtSignature: "one", functionCall: { args: RIGHT } }]);
  });

  test("Gemini's own schema form is read, beside a tool that the provider runs", async () => {
    const parameters = { type: "OBJECT", properties: { paths: { type: "ARRAY", items: { type: "STRING" } } } };
    const { ask } = await setUp(way, [{ calls: [{ ...REPAIRABLE, id: undefined }] }]);
    const { calls } = await ask({
      extra: { tools: [{ googleSearch: {} }, { functionDeclarations: [{ name: "read", parameters }] }] },
    });
    expect(calls).toEqual([{ name: "read", args: RIGHT }]);
  });

  test("several candidates are each repaired, and none is asked for again", async () => {
    const candidates = [{ head: 1 }, { paths: "a.md" }].map((args, index) => ({
      ...geminiChunk([{ functionCall: { name: "read", args } }], "STOP").candidates[0],
      index,
    }));
    const { ask, requests } = await setUp(way, [way.stream ? [data({ candidates })] : toJson({ candidates })]);
    const [{ candidates: got }] = (await ask()).raw;
    expect([got.map(({ content }) => content.parts[0].functionCall.args), requests.length]).toEqual([
      [{ head: 1 }, RIGHT],
      1,
    ]);
  });

  test("a blocked prompt or a malformed call passes with no warning", async () => {
    const bodies = [{ promptFeedback: { blockReason: "OTHER" } }, geminiChunk([], "MALFORMED_FUNCTION_CALL")];
    const replies = bodies.map((body) => (way.stream ? [data(body)] : toJson(body)));
    const { post, warnings } = await setUp(way, replies);
    expect([await textOf(post()), await textOf(post()), ...warnings]).toEqual(replies.flat());
  });
});

test("Gemini: a call in pieces is put together, and left alone if its end is missing", async () => {
  const pieces = [
    { name: "read", willContinue: true },
    { partialArgs: [{ jsonPath: "$.paths[0]", stringValue: "a." }], willContinue: true },
    {
      partialArgs: [
        { jsonPath: "$.paths[0]", stringValue: "md" },
        { jsonPath: "$.head", stringValue: "3" },
      ],
      willContinue: true,
    },
    {},
  ].map((functionCall) => data(geminiChunk([{ functionCall }])));
  const stop = data(geminiChunk([], "STOP"));
  const unfinished = [...pieces.slice(0, -1), stop];
  const { ask, post } = await setUp({ dialect: "gemini", stream: true }, [[...pieces, stop], unfinished]);
  expect(argsOf(await ask())).toEqual([{ ...RIGHT, head: 3 }]);
  expect(await textOf(post())).toBe(unfinished.join(""));
});
