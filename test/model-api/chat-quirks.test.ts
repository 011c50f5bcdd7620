import { describe, expect, test } from "vitest";
import { argsOf, eventsIn, SHELLS, setUp, textOf } from "../helpers/model.js";
import { chatChunk, data, render, toJson } from "../helpers/model-replies.js";
import { call, HOPELESS, REPAIRABLE, VALID } from "../helpers/model-requests.js";
import { open, string } from "../helpers/schemas.js";

const DONE = "data: [DONE]\n\n";
const piece = (index, id, name, args, more = {}) => ({ index, id, function: { name, arguments: args }, ...more });
const streamOf = (fragments, reason = "tool_calls") => [
  ...fragments.map((fragment) => chatChunk({ tool_calls: [fragment] })),
  chatChunk({}, reason),
  DONE,
];
const _ = undefined;

/** Two calls, of which the first has `a` for its paths, split as each kind of server does. */
const quirks = (a) => {
  const [first, second] = [`{"paths":${a}}`, '{"paths":["b"]}'];
  const [head, tail] = [first.slice(0, 9), first.slice(9)];
  const last = piece(1, "y", "read", second);
  return {
    "no index": streamOf([piece(_, "x", "read", head), piece(_, _, _, tail), piece(_, "y", "read", second)]),
    "stop despite calls": streamOf([piece(0, "x", "read", first), last], "stop"),
    "every call at index 0": streamOf([piece(0, "x", "read", first), piece(0, "y", "read", second)]),
    "a new id on each fragment": streamOf([piece(0, "x", "read", head), piece(0, "z", _, tail), last]),
    "the name in every fragment": streamOf([piece(0, "x", "read", head), piece(0, _, "read", tail), last]),
    "the name and a new id in every fragment": streamOf([
      piece(0, "x", "read", head),
      piece(0, "z", "read", tail),
      last,
    ]),
    "the name after the arguments": streamOf([piece(0, "x", _, first), piece(0, _, "read", _), last]),
    "arguments as an object": streamOf([piece(0, "x", "read", JSON.parse(first)), last]),
    "interleaved calls": streamOf([piece(0, "x", "read", head), last, piece(0, _, _, tail)]),
    "an index that starts at 1": streamOf([piece(1, "x", "read", first), piece(2, "y", "read", second)]),
    "comment lines": streamOf([piece(0, "x", "read", first), last]).flatMap((event) => [": PROCESSING\n\n", event]),
    "everything in one chunk": [chatChunk({ tool_calls: [piece(0, "x", "read", first), last] }, "tool_calls")],
  };
};

/** These would break a strict client, so they are put right even when the calls are valid. */
const FAULTY = /no index|stop despite|at index 0|the name/;

describe.each(SHELLS)("%s", (shell) => {
  const way = { shell, stream: true };

  test.each(Object.keys(quirks("[]")))("%s", async (quirk) => {
    const clean = quirks('["a"]')[quirk];
    const { ask, post, requests, warnings } = await setUp(way, [clean, quirks('"a"')[quirk]]);
    const text = await textOf(post());
    if (FAULTY.test(quirk))
      expect(eventsIn(text).map(({ choices }) => choices[0])).toMatchObject([
        { delta: { tool_calls: [piece(0, "x", "read", '{"paths":["a"]}')] } },
        { delta: { tool_calls: [piece(1, "y", "read", '{"paths":["b"]}')] } },
        { finish_reason: "tool_calls" },
      ]);
    else expect(text).toBe(clean.join(""));
    expect(await ask()).toMatchObject({
      stop: "tool_calls",
      calls: [
        { id: "x", name: "read", args: { paths: ["a"] } },
        { id: "y", name: "read", args: { paths: ["b"] } },
      ],
    });
    expect([requests.length, warnings]).toEqual([2, []]);
  });

  test.each([
    ["named once", _, _],
    ["named each time", "x", "read"],
    ["named each time, with no id", _, "read"],
  ])("cumulative arguments, %s, are sent once", async (_title, id, name) => {
    const fragments = ['{"paths"', '{"paths":["a"', '{"paths":["a"]}'].map((text, at) =>
      at ? piece(0, id, name, text) : piece(0, "x", "read", text),
    );
    const { ask, requests } = await setUp(way, [streamOf(fragments)]);
    expect([argsOf(await ask()), requests.length]).toEqual([[{ paths: ["a"] }], 1]);
  });

  test("fragments that only look cumulative are joined", async () => {
    const events = streamOf([piece(0, "x", "nest", '{"a":'), piece(0, _, _, '{"a":1}}')]);
    expect(await textOf((await setUp(way, [events])).post({ tools: { nest: open({ a: {} }) } }))).toBe(events.join(""));
  });

  test("a signature in a fragment of its own stays with its call, also in the hidden turn", async () => {
    const extra_content = { google: { thought_signature: "sig" } };
    const signed = ({ args }) => streamOf([piece(_, "x", "read", args), { extra_content }], "stop");
    const { ask, requests } = await setUp(way, [signed(HOPELESS), signed(REPAIRABLE)]);
    expect((await ask()).raw.choices[0].message.tool_calls).toMatchObject([
      { extra_content, function: { arguments: VALID.args } },
    ]);
    expect(requests[1].body.messages[1].tool_calls).toMatchObject([{ extra_content }]);
  });

  test("an error after the 200 passes as it is, behind the calls before it", async () => {
    const events = [
      chatChunk({ tool_calls: [piece(0, "x", "read", REPAIRABLE.args)] }),
      data({ error: { message: "overloaded" } }),
    ];
    const { ask, post } = await setUp(way, [events]);
    expect(await textOf(post())).toBe(events.join(""));
    await expect(ask()).rejects.toThrow("overloaded");
  });

  test("a whole reply after blank lines is repaired", async () => {
    const padded = (response) => {
      response.writeHead(200, { "content-type": "application/json" }).write("\n\n");
      response.end(render("chat", { calls: [REPAIRABLE] }, false));
    };
    expect(argsOf(await (await setUp({ shell }, [padded])).ask())).toEqual([{ paths: ["a.md"] }]);
  });

  test("Groq's own refusal of a call passes as it is, if a retry meets it again", async () => {
    const error = {
      code: "tool_use_failed",
      message: "Failed to call a function",
      failed_generation: "<function=read>",
    };
    const { ask, requests } = await setUp(way, [(response) => response.writeHead(400).end(toJson({ error }))]);
    await expect(ask()).rejects.toMatchObject({ status: 400, error });
    expect(requests).toHaveLength(2);
  });
});

describe.each([false, true])("stream %s", (stream) => {
  const replyOf = (...messages) =>
    stream
      ? [
          ...messages.map((delta, index) => chatChunk({ role: "assistant", ...delta }, null, index)),
          ...messages.map((_delta, index) => chatChunk({}, "tool_calls", index)),
          DONE,
        ]
      : toJson({ choices: messages.map((message, index) => ({ index, message, finish_reason: "tool_calls" })) });
  const calling = ({ name, args }, more = {}) => ({
    tool_calls: [piece(0, "x", name, args, { type: "function" })],
    ...more,
  });

  test("`tool_calls` at the token limit counts as cut off", async () => {
    const reply = { calls: [call("read", '{"head":1,"paths":["a.md"]')], outputTokens: 50 };
    const { ask, requests } = await setUp({ stream }, [reply]);
    expect(argsOf(await ask({ extra: { max_tokens: 50 } }))).toEqual([reply.calls[0].args]);
    expect(argsOf(await ask({ extra: { max_tokens: 51 } }))).toEqual([{ head: 1, paths: ["a.md"] }]);
    expect(requests).toHaveLength(2);
  });

  test("`{}` for a cut-off call is not taken for a valid one", async () => {
    const { ask } = await setUp({ stream }, [{ calls: [call("list", {})], outputTokens: 50 }], { mode: "strict" });
    const answer = await ask({ tools: { list: open({ "path?": string }) }, extra: { max_completion_tokens: 50 } });
    expect(answer).toMatchObject({ calls: [], text: expect.stringContaining("token limit") });
  });

  test.each([
    { reasoning: "Hm." },
    { reasoning_content: "Hm.", reasoning: "Hm." },
    { reasoning: "Hm.", reasoning_details: [{ type: "reasoning.text", text: "Hm." }] },
  ])("the hidden turn has the reasoning under the server's own keys, and no others: %j", async (fields) => {
    const { ask, requests } = await setUp({ stream }, [
      replyOf(calling(HOPELESS, { ...fields, annotations: [] })),
      { calls: [VALID] },
    ]);
    await ask();
    expect(requests[1].body.messages[1]).toEqual({
      role: "assistant",
      content: null,
      ...fields,
      tool_calls: [expect.anything()],
    });
  });

  test("a retry's encrypted reasoning goes along with its calls", async () => {
    const reasoning_details = [{ type: "reasoning.encrypted", data: "abc", format: "google-gemini-v1" }];
    const { post } = await setUp({ stream }, [{ calls: [HOPELESS] }, replyOf(calling(VALID, { reasoning_details }))]);
    expect(await textOf(post())).toContain(JSON.stringify(reasoning_details));
  });

  test("several choices are each repaired, and none is asked for again", async () => {
    const { ask, requests } = await setUp({ stream }, [replyOf(calling(HOPELESS), calling(REPAIRABLE))]);
    const { choices } = (await ask({ extra: { n: 2 } })).raw;
    expect(choices.map(({ message }) => message.tool_calls[0].function.arguments)).toEqual([HOPELESS.args, VALID.args]);
    expect(requests).toHaveLength(1);
  });

  test("a free-text call beside a repaired one stays as it is", async () => {
    const patch = { id: "p", type: "custom", custom: { name: "patch", input: "*** {'not': json" } };
    const { post } = await setUp({ stream }, [
      replyOf({ tool_calls: [{ index: 0, ...patch }, piece(1, "x", "read", REPAIRABLE.args)] }),
    ]);
    const text = await textOf(post({ moreTools: [{ type: "custom", custom: { name: "patch" } }] }));
    const calls = (stream ? eventsIn(text) : [JSON.parse(text)]).flatMap(
      ({ choices: [{ delta, message = delta }] }) => message.tool_calls ?? [],
    );
    expect(calls).toMatchObject([patch, { function: { arguments: VALID.args } }]);
  });

  test("null for an omitted field of a strict tool stays", async () => {
    const args = { path: null };
    const { ask } = await setUp({ stream }, [{ calls: [call("list", args), REPAIRABLE] }]);
    const list = { name: "list", strict: true, parameters: open({ path: { type: ["string", "null"] } }) };
    expect(argsOf(await ask({ moreTools: [{ type: "function", function: list }] }))).toEqual([
      args,
      { paths: ["a.md"] },
    ]);
  });
});
