import { describe, expect, test } from "vitest";
import { argsOf, eventsIn, FORMS, openGateway, setUp, startModel, textOf } from "../helpers/model.js";
import { line, ollamaLine, render, toJson } from "../helpers/model-replies.js";
import { HOPELESS, REPAIRABLE, VALID } from "../helpers/model-requests.js";

const dialect = "ollama";
const RIGHT = { paths: ["a.md"] };
const DONE = { done: true, done_reason: "stop" };
const wire = ({ name, args }) => ({ function: { name, arguments: JSON.parse(args) } });
const callsIn = (text) => eventsIn(text).flatMap(({ message }) => message?.tool_calls ?? []);

test.each([
  ["/v1", "/api/chat", "/api/chat"],
  ["/v1", "/api/tags", "/api/tags"],
  ["/v1", "/", "/"],
  ["/ollama/v1", "/api/show", "/ollama/api/show"],
  ["", "/api/chat", "/api/chat"],
  ["/api/v1", "/api/v1/chat/completions", "/api/v1/chat/completions"],
])("with the upstream at '%s', %s goes to %s", async (base, path, expected) => {
  const model = await startModel(dialect, [{}]);
  await textOf(fetch((await openGateway(model.url + base, { store: "off" })) + path));
  expect(model.requests).toMatchObject([{ path: expected }]);
});

test("an error of our own has Ollama's shape at its other paths too", async () => {
  const { url, model } = await setUp({ dialect }, [{}]);
  model.stop();
  expect(await (await fetch(`${url}/api/tags`)).json()).toEqual({ error: expect.stringContaining("cannot reach") });
});

describe("a stream", () => {
  const way = { dialect, stream: true };

  test("is what a request gets that does not say", async () => {
    const { post, requests } = await setUp(way, [
      render(dialect, { calls: [HOPELESS] }, true),
      render(dialect, { calls: [VALID] }, true),
    ]);
    expect(callsIn(await textOf(post({ extra: { stream: undefined } })))).toMatchObject([wire(VALID)]);
    expect(requests).toHaveLength(2);
  });

  test.each([
    ["lacks its last line break", (text) => text.trimEnd()],
    ["has blank lines and CRLF", (text) => text.replaceAll("\n", "\r\n\n")],
    ["is one line", () => toJson(ollamaLine({ tool_calls: [wire(REPAIRABLE)] }, DONE))],
  ])("is read if it is labelled as JSON and %s", async (_, reshape) => {
    const { post, warnings } = await setUp(way, [reshape(render(dialect, { calls: [REPAIRABLE] }, true).join(""))]);
    expect([callsIn(await textOf(post())), warnings]).toMatchObject([[wire(VALID)], []]);
  });

  test.each([line({ error: "runner crashed" }), '{"model":"m1","mess'])(
    "that ends in %s keeps its bytes",
    async (end) => {
      const events = [line(ollamaLine({ tool_calls: [wire(REPAIRABLE)] })), end];
      expect(await textOf((await setUp(way, [events])).post())).toBe(events.join(""));
    },
  );
});

describe.each(FORMS.filter((form) => form.dialect === dialect))("stream $stream", (way) => {
  test("a request that only loads the model goes on without a warning", async () => {
    const loaded = toJson(ollamaLine({}, { done: true, done_reason: "load" }));
    const { post, warnings } = await setUp(way, [loaded]);
    expect([await textOf(post({ extra: { messages: undefined } })), warnings]).toEqual([loaded, []]);
  });

  test("the hidden turn has the thinking, objects for arguments, and results that name their tool", async () => {
    const { ask, requests } = await setUp(way, [
      { reasoning: "Hm.", calls: [{ ...HOPELESS, id: undefined }] },
      { calls: [VALID] },
    ]);
    expect(argsOf(await ask())).toEqual([RIGHT]);
    expect(requests[1].body.messages.slice(1)).toMatchObject([
      { role: "assistant", thinking: "Hm.", tool_calls: [wire(HOPELESS)] },
      { role: "tool", tool_name: "read", content: expect.stringContaining("paths") },
    ]);
  });
});

test.each([
  ["name", { tool_name: "read" }],
  ["order", {}],
  ["order, when only the result has an id", { tool_call_id: "x" }],
])("a result finds a call that has no id by %s", async (_, fields) => {
  const step = [
    { role: "assistant", content: "", tool_calls: [wire(VALID)] },
    { role: "tool", content: "no such file", ...fields },
  ];
  const { post, requests } = await setUp({ dialect }, [{ text: "Ok" }]);
  await textOf(post({ extra: { messages: [{ role: "user", content: "go" }, ...step, ...step, ...step] } }));
  expect(requests[0].body.messages.at(-1).content).toMatch(/^no such file\n\n.*same call/);
});
