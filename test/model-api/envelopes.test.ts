import { describe, expect, test } from "vitest";
import { argsOf, FORMS, setUp, textOf } from "../helpers/model.js";
import { chatChunk, render, toJson } from "../helpers/model-replies.js";
import { call, HOPELESS, REPAIRABLE, VALID } from "../helpers/model-requests.js";

const RIGHT = { paths: ["a.md"] };
const DONE = "data: [DONE]\n\n";
const LEAK = `[TOOL_CALLS]read[ARGS]${VALID.args}`;
const formsOf = (...dialects) => FORMS.filter(({ dialect }) => dialects.includes(dialect));
const joined = (reply) => [reply].flat().join("");

function withReason({ dialect, stream }, reply, reason) {
  const change = (text) => text.replace(/("(?:finish|stop)_reason":)"\w+"/, `$1${JSON.stringify(reason)}`);
  const sent = render(dialect, reply, stream);
  return stream ? sent.map(change) : change(sent);
}

async function expectUntouched(way, reply, prompt = {}, options = {}) {
  const { post, requests } = await setUp(way, [reply], options);
  expect([await textOf(post(prompt)), requests.length]).toEqual([joined(reply), 1]);
}

describe.each(formsOf("chat", "responses", "messages"))("$dialect, stream $stream", (way) => {
  test.each([[[undefined]], [["", ""]], [["x", undefined]]])("calls with the ids %j each get one", async (ids) => {
    const reply = { calls: ids.map((id) => ({ ...VALID, id })) };
    const { calls } = await (await setUp(way, [reply])).ask();
    expect(new Set(calls.map(({ id }) => id).filter(Boolean)).size).toBe(ids.length);
    await expectUntouched(way, render(way.dialect, reply, way.stream), {}, { mode: "observe" });
  });

  test.each(["0123456789abcdef0123456789abcdef", "I need the file.", "Hm.", ""])(
    "the stand-in signature '%s' stops neither a retry nor an edit of the history",
    async (signature) => {
      const reasoning = "Hm.";
      const { ask, requests } = await setUp(way, [{ reasoning, signature, calls: [HOPELESS] }, { calls: [VALID] }]);
      expect(argsOf(await ask())).toEqual([RIGHT]);
      const key = way.dialect === "responses" ? "input" : "messages";
      const [user, ...step] = requests[1].body[key];
      await ask({ extra: { [key]: [user, ...step, ...step, ...step] } });
      expect(requests[2].text).toContain("same call");
    },
  );

  test("a hidden turn holds no name that a strict server would refuse", async () => {
    const { ask, requests } = await setUp(way, [{ calls: [call("look at it<|x|>", {})] }, { calls: [VALID] }]);
    await ask();
    expect(requests[1].text).toContain('"name":"look_at_it_x_"');
  });
});

test.each(formsOf("chat", "messages"))(
  "$dialect, stream $stream: a stop that denies calls is put right",
  async (way) => {
    const [sent, right] = way.dialect === "chat" ? ["stop", "tool_calls"] : ["end_turn", "tool_use"];
    const reply = withReason(way, { calls: [VALID] }, sent);
    expect(await (await setUp(way, [reply])).ask()).toMatchObject({ stop: right, calls: [{ args: RIGHT }] });
    await expectUntouched(way, reply, { chosenTool: "read" });
  },
);

describe.each(formsOf("chat"))("Chat, stream $stream", (way) => {
  test("a second call with the id of the first gets its own", async () => {
    const { calls } = await (await setUp(way, [{ calls: [VALID, VALID].map((one) => ({ ...one, id: "x" })) }])).ask();
    expect(calls.map(({ id }) => id)).toEqual(["x", expect.stringMatching(/^\w{9}$/)]);
  });

  test.each(["sensitive", "SAFETY", "guardrail_intervened", "a reason of tomorrow"])("%s ends all", async (reason) => {
    for (const reply of [{ calls: [REPAIRABLE] }, { calls: [{ ...HOPELESS, id: "" }] }, { text: LEAK }])
      await expectUntouched(way, withReason(way, reply, reason));
  });

  test("a full window is a cut-off", async () => {
    const reply = withReason(way, { calls: [call("read", '{"paths":["a.md"]')] }, "model_context_window_exceeded");
    await expectUntouched(way, reply);
    expect((await (await setUp(way, [reply], { mode: "strict" })).ask()).text).toContain("token limit");
  });

  test.each(["", null, "null"])("a whole call with the stop reason %j is repaired and ended", async (reason) => {
    const { ask } = await setUp(way, [withReason(way, { calls: [REPAIRABLE] }, reason)]);
    expect(await ask()).toMatchObject({ stop: "tool_calls", calls: [{ args: RIGHT }] });
  });

  test("Mistral's list of parts gives up a leaked call, and goes back whole in a hidden turn", async () => {
    const thinking = { type: "thinking", thinking: [{ type: "text", text: "Hm." }] };
    const replyOf = (text) => {
      const content = [thinking, { type: "text", text }];
      return way.stream
        ? [...content.map((part) => chatChunk({ content: [part] })), chatChunk({}, "stop"), DONE]
        : toJson({ choices: [{ message: { content }, finish_reason: "stop" }] });
    };
    const faulty = '[TOOL_CALLS]read[ARGS]{"head":1}';
    const { post, requests } = await setUp(way, [replyOf(faulty), replyOf(LEAK)]);
    const text = await textOf(post());
    expect(text).toContain(JSON.stringify(VALID.args));
    expect(text).not.toContain("TOOL_CALLS");
    expect(requests[1].body.messages[1].content).toEqual([thinking, { type: "text", text: faulty }]);
  });
});

describe("a Chat stream with no stop reason", () => {
  const way = { dialect: "chat", stream: true };

  test("gets one after text", async () => {
    const { ask } = await setUp(way, [withReason(way, { text: "Hello." }, null)]);
    expect(await ask()).toMatchObject({ text: "Hello.", stop: "stop" });
  });

  test.each(['{"paths":["a.md"]', '{"paths":["a', ""])("never completes the call %s", async (args) => {
    const reply = withReason(way, { calls: [REPAIRABLE, call("read", args)] }, null);
    expect(await textOf((await setUp(way, [reply])).post())).toBe(joined(reply));
  });

  test("gives no call from text, which may be cut off", async () => {
    const { ask } = await setUp(way, [withReason(way, { text: LEAK }, null)]);
    expect(await ask()).toMatchObject({ text: LEAK, calls: [] });
  });
});

test("pieces of `reasoning_details` go back as whole blocks", async () => {
  const piece = (index, text) => chatChunk({ reasoning_details: [{ type: "reasoning.text", index, text }] });
  const first = [
    piece(0, "I need "),
    piece(0, "it."),
    piece(1, "Now."),
    ...render("chat", { calls: [HOPELESS] }, true),
  ];
  const { ask, requests } = await setUp({ stream: true }, [first, { calls: [VALID] }]);
  await ask();
  expect(requests[1].body.messages[1].reasoning_details.map(({ text }) => text)).toEqual(["I need it.", "Now."]);
});
