import { describe, expect, test } from "vitest";
import { argsOf, eventsIn, SHELLS, setUp, textOf } from "../helpers/model.js";
import { event, render, toJson } from "../helpers/model-replies.js";
import { call, HOPELESS, REPAIRABLE, TOOLS, VALID } from "../helpers/model-requests.js";
import { closed, integer } from "../helpers/schemas.js";

const dialect = "responses";
const RIGHT = { paths: ["a.md"] };
const READ = { type: "function", name: "read", parameters: TOOLS.read };
const item = ({ name, args }, id = "x") => ({
  type: "function_call",
  id: `fc_${id}`,
  call_id: id,
  name,
  arguments: args,
});
const CREATED = event("response.created", { response: { id: "r", output: [] } });
const itemEvent = (phase, output_index, item) => event(`response.output_item.${phase}`, { output_index, item });
const completed = (output) => event("response.completed", { response: { id: "r", status: "completed", output } });
/** What Codex runs. */
const doneItems = (text) =>
  eventsIn(text).flatMap(({ type, item }) => (type === "response.output_item.done" ? item : []));

describe.each(SHELLS.flatMap((shell) => [false, true].map((stream) => ({ shell, stream, dialect }))))(
  "$shell, stream $stream",
  (way) => {
    const replyOf = (...output) =>
      way.stream
        ? [
            CREATED,
            ...output.flatMap((one, index) => [itemEvent("added", index, one), itemEvent("done", index, one)]),
            completed(output),
          ]
        : toJson({ id: "r", status: "completed", output });

    test("a call is checked against the tool of its own namespace", async () => {
      const moreTools = [
        { type: "namespace", name: "files", tools: [READ] },
        { type: "namespace", name: "mail", tools: [{ ...READ, parameters: closed({ paths: integer }) }] },
      ];
      const calls = ["files", "mail"].map((namespace) => call("read", { paths: "7" }, { more: { namespace } }));
      const { ask } = await setUp(way, [{ calls: [...calls, call("files__read", RIGHT)] }]);
      expect((await ask({ tools: {}, moreTools })).raw.output).toMatchObject([
        { namespace: "files", name: "read", arguments: '{"paths":["7"]}' },
        { namespace: "mail", name: "read", arguments: '{"paths":7}' },
        { namespace: "files", name: "read", arguments: VALID.args },
      ]);
    });

    test.each(["tool_search_output", "additional_tools"])("tools are found in the input's %s", async (type) => {
      const { ask } = await setUp(way, [{ calls: [REPAIRABLE] }]);
      expect(argsOf(await ask({ extra: { tools: undefined, input: [{ type, tools: [READ] }] } }))).toEqual([RIGHT]);
    });

    test("a tool that the server loads within the reply is known at once", async () => {
      const { ask } = await setUp(way, [
        replyOf({ type: "tool_search_output", execution: "server", tools: [READ] }, item(REPAIRABLE)),
      ]);
      expect(argsOf(await ask({ tools: {}, moreTools: [{ type: "tool_search" }] }))).toEqual([RIGHT]);
    });

    describe("a tool that tool search has loaded keeps its namespace", () => {
      const prompt = { tools: {}, moreTools: [{ type: "tool_search" }] };
      const search = { type: "tool_search_call", id: "ts", execution: "server" };
      const found = { type: "tool_search_output", id: "tso", execution: "server", tools: [READ] };
      const loaded = (sent, namespace = "read") => ({ ...item(sent), namespace });
      const right = { name: "read", namespace: "read", arguments: VALID.args };

      test.each(["read", "functions"])("when its call is valid in %s, which is checked", async (namespace) => {
        const [reply, outcomes] = [replyOf(loaded(VALID, namespace)), []];
        const { post } = await setUp(way, [reply], { onResult: ({ result }) => outcomes.push(result.outcome) });
        for (const moreTools of [[], prompt.moreTools])
          expect(await textOf(post({ moreTools }))).toBe([reply].flat().join(""));
        expect(outcomes).toEqual(["valid", "valid"]);
      });

      test.each([REPAIRABLE, call("Read", RIGHT)])("when $name $args is repaired", async (sent) => {
        const { ask } = await setUp(way, [replyOf(search, found, loaded(sent))]);
        expect((await ask(prompt)).raw.output).toMatchObject([search, found, right]);
      });

      test("when it is asked for again", async () => {
        const script = [replyOf(search, found, loaded(HOPELESS)), replyOf(loaded(REPAIRABLE))];
        const { ask, requests } = await setUp(way, script);
        expect((await ask(prompt)).raw.output).toMatchObject([search, found, right]);
        expect(requests[1].body.input.at(-2)).toMatchObject({ name: "read", namespace: "read" });
      });

      test("and its search, when the retry loads it", async () => {
        const script = [replyOf(item(call("write", {}))), replyOf(search, found, loaded(VALID))];
        const { ask } = await setUp(way, script);
        const { raw } = await ask({ ...prompt, tools: { write: TOOLS.write } });
        expect(raw.output).toMatchObject([search, found, right]);
      });
    });

    test("free-text and provider items stay, in their order", async () => {
      const others = [
        { type: "web_search_call", id: "ws" },
        { type: "custom_tool_call", call_id: "p", name: "patch", input: "{'a" },
      ];
      const { ask } = await setUp(way, [replyOf(others[0], item(REPAIRABLE), others[1])]);
      const { raw } = await ask({ moreTools: [{ type: "web_search" }, { type: "custom", name: "patch" }] });
      expect(raw.output).toMatchObject([others[0], { arguments: VALID.args }, others[1]]);
    });

    test("there is no retry beside an item that only the client can answer", async () => {
      const { ask, requests } = await setUp(way, [replyOf({ type: "shell_call", call_id: "s" }, item(HOPELESS))]);
      expect([argsOf(await ask()), requests.length]).toEqual([[{ head: 1 }], 1]);
    });

    test.each([
      { store: undefined },
      { previous_response_id: "r0" },
      { conversation: "c" },
      { input: [{ type: "item_reference", id: "i" }] },
    ])("where the server keeps the history, calls are repaired and never asked for again: %o", async (extra) => {
      const { ask, requests } = await setUp(way, [{ calls: [REPAIRABLE, HOPELESS] }]);
      expect([argsOf(await ask({ extra })), requests.length]).toEqual([[RIGHT, { head: 1 }], 1]);
    });

    test("a reply that says `store: false` is asked for again, unless the request refers to the server", async () => {
      const unstored = (reply) => {
        const sent = render(dialect, reply, way.stream);
        const mark = (text) => text.replace('"object":"response"', '"store":false,$&');
        return way.stream ? [mark(sent[0]), ...sent.slice(1)] : mark(sent);
      };
      const leak = { text: `<tool_call>{"name":"read","arguments":${VALID.args}}</tool_call>` };
      for (const first of [{ calls: [HOPELESS] }, leak]) {
        const script = [unstored(first), { calls: [VALID] }];
        expect(argsOf(await (await setUp(way, script)).ask({ extra: { store: undefined } }))).toEqual([RIGHT]);
        expect(argsOf(await (await setUp(way, script)).ask({ extra: { conversation: "c" } }))).not.toEqual([RIGHT]);
      }
    });

    test("a retry's call comes with its reasoning, and reasoning with no content is not sent back", async () => {
      const { ask, requests } = await setUp(way, [
        replyOf({ type: "reasoning", id: "rs_0", summary: [] }, item(HOPELESS)),
        { reasoning: "Ah.", signature: "sealed", calls: [VALID] },
      ]);
      expect((await ask({ extra: { input: "go" } })).raw.output).toMatchObject([
        { id: "rs_0" },
        { encrypted_content: "sealed" },
        { arguments: VALID.args },
      ]);
      expect(requests[1].body.input).toMatchObject([
        { content: "go" },
        { call_id: "x" },
        { type: "function_call_output" },
      ]);
      expect(requests[1].text).not.toMatch(/rs_0|fc_x/);
    });
  },
);

describe("a stream", () => {
  const through = async (script, options = {}) => {
    const { post, warnings } = await setUp({ dialect, stream: true }, script, options);
    return { text: await textOf(post()), warnings };
  };

  test("has the same call in all four places, and no gap in its numbers", async () => {
    const { text } = await through([{ text: "Hi", calls: [HOPELESS, HOPELESS] }, { calls: [REPAIRABLE] }]);
    const events = eventsIn(text);
    const [delta, done, itemDone, last] = events.slice(-4);
    expect([delta.delta, done.arguments, itemDone.item.arguments, last.response.output[1].arguments]).toEqual(
      Array(4).fill(VALID.args),
    );
    expect([itemDone.output_index, events.map(({ sequence_number }) => sequence_number)]).toEqual([
      1,
      [...events.keys()],
    ]);
  });

  test.each([
    ["in its closing event alone", [CREATED, itemEvent("done", 0, item(REPAIRABLE)), completed([item(REPAIRABLE)])]],
    ["in the last event alone", [CREATED, completed([item(REPAIRABLE)])]],
    ["that the last event leaves out", [...render(dialect, { calls: [REPAIRABLE] }, true).slice(0, -1), completed([])]],
  ])("repairs a call %s", async (_, events) => {
    expect(doneItems((await through([events])).text)).toMatchObject([{ arguments: VALID.args }]);
  });

  test("withholds a call that never had an opening event", async () => {
    const { text } = await through([[CREATED, itemEvent("done", 0, item(HOPELESS)), completed([])]], {
      mode: "strict",
    });
    expect(doneItems(text)).toMatchObject([{ type: "message" }]);
  });

  test.each([
    ["start at 1", [1, 2]],
    ["are missing", [undefined, undefined]],
    ["are all 0", [0, 0]],
  ])("whose positions %s has each call repaired, and none lost or doubled", async (_, positions) => {
    const items = [item(REPAIRABLE, "x"), item(REPAIRABLE, "y")];
    for (const phases of [["added", "done"], ["done"]]) {
      const events = [
        CREATED,
        ...items.flatMap((one, at) => phases.map((phase) => itemEvent(phase, positions[at], one))),
        completed(items),
      ];
      const { text, warnings } = await through([events]);
      expect([doneItems(text), warnings]).toMatchObject([[item(VALID, "x"), item(VALID, "y")], []]);
    }
  });

  test.each([
    ["begins twice", [itemEvent("added", 0, item(REPAIRABLE)), itemEvent("added", 0, item(REPAIRABLE))]],
    ["ends under another id", [itemEvent("added", 0, item(REPAIRABLE)), itemEvent("done", 0, item(REPAIRABLE, "y"))]],
  ])("in which a call %s goes on as it is", async (words, middle) => {
    const events = [CREATED, ...middle, completed([item(REPAIRABLE)])];
    expect(await through([events])).toEqual({ text: events.join(""), warnings: [expect.stringContaining(words)] });
  });

  test.each([
    ["a new id in each event", (serial) => `id_${serial}`],
    ["one id for all items", () => "same"],
  ])("with %s is placed by its numbers", async (_, idAt) => {
    const sent = render(dialect, { text: "Hi", calls: [REPAIRABLE, VALID] }, true);
    const events = sent.map((text, serial) => text.replace(/"(item_id|id)":"\w+"/g, `"$1":"${idAt(serial)}"`));
    expect(doneItems((await through([events])).text)).toMatchObject([
      { content: [{ text: "Hi" }] },
      { call_id: "call_1_0", arguments: VALID.args },
      { call_id: "call_1_1", arguments: VALID.args },
    ]);
  });

  test("in which a tool search changes its call's id is still checked", async () => {
    const search = (call_id) => ({ type: "tool_search_call", id: "ts", call_id, execution: "server" });
    const { text, warnings } = await through([
      [
        CREATED,
        itemEvent("added", 0, search("a")),
        itemEvent("done", 0, search("b")),
        itemEvent("done", 1, item(REPAIRABLE)),
        completed([search("b"), item(REPAIRABLE)]),
      ],
    ]);
    expect([doneItems(text), warnings]).toMatchObject([[search("b"), item(VALID)], []]);
  });

  test.each([event("response.failed", { response: { status: "failed" } }), event("error", { message: "no" })])(
    "that fails goes on as it is",
    async (ending) => {
      const events = [...render(dialect, { calls: [REPAIRABLE] }, true).slice(0, -1), ending];
      expect((await through([events])).text).toBe(events.join(""));
    },
  );
});
