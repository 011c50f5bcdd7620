import { describe, expect, test, vi } from "vitest";
import { argsOf, setUp, textOf } from "../helpers/model.js";
import { errorBody, failing } from "../helpers/model-failures.js";
import { DIALECTS } from "../helpers/model-replies.js";
import { historyIn, REPAIRABLE, requestFor, resultsIn, VALID } from "../helpers/model-requests.js";

const DONE = { text: "Done." };
const PAST = { ...VALID, result: "hello" };
const refusing = (message, dialect = "chat") => failing(400, errorBody(dialect, message, 400));

async function watch(way, script, options = {}) {
  const failed = [];
  return { failed, ...(await setUp(way, script, { ...options, onFailedReply: (reply) => failed.push(reply) })) };
}

/** The body that the server gets after it has refused this one. */
async function fixed(dialect, body, complaint = "Bad request") {
  const { post, requests } = await setUp({ dialect }, [refusing(complaint, dialect), DONE]);
  expect((await post({}, { body: JSON.stringify(body) })).status).toBe(200);
  return requests[1].body;
}

describe.each(DIALECTS)("%s", (dialect) => {
  const bodyWith = (prompt) => requestFor(dialect, prompt).body;

  test("a past call with no result gets one, in its place", async () => {
    const body = bodyWith({ history: [PAST, "go on"] });
    historyIn(body).splice(2, 1);
    const after = await fixed(dialect, body);
    expect(resultsIn(after)).toEqual([expect.stringContaining("not known whether it ran")]);
    expect(historyIn(after).toSpliced(2, 1)).toEqual(historyIn(body));
  });

  test("a past call with no name goes, with its result", async () => {
    const after = await fixed(
      dialect,
      bodyWith({
        history: [
          { ...PAST, id: "a" },
          { ...PAST, name: "" },
        ],
      }),
    );
    expect(after).toEqual(bodyWith({ history: [{ ...PAST, id: "a" }] }));
  });

  test("a schema with no root type becomes an object's", async () => {
    const properties = { path: { type: "string" } };
    const after = await fixed(dialect, bodyWith({ tools: { read: { properties } } }));
    expect(after).toEqual(bodyWith({ tools: { read: { properties, type: "object" } } }));
  });

  test("an empty list of tools is left out", async () => {
    const { tools: _tools, ...body } = bodyWith({});
    expect(await fixed(dialect, { ...body, tools: [] })).toEqual(body);
  });

  test("a request with nothing to fix is not sent again", async () => {
    const { post, requests, failed } = await watch({ dialect }, [
      refusing("temperature must be at most 2", dialect),
      DONE,
    ]);
    expect((await post({ history: [PAST, "go on"] })).status).toBe(400);
    expect(requests).toHaveLength(1);
    expect(failed).toEqual([]);
  });
});

const NEEDS_REASONING =
  "thinking is enabled but reasoning_content is missing in assistant tool call message at index 1";
const NO_USER_AFTER_TOOL = "Unexpected role 'user' after role 'tool'";
const NINE = "Tool call id was past_1 but must be a-z, A-Z, 0-9, with a length of 9.";
const conversation = { history: [PAST, "go on"] };
const chat = (prompt = conversation) => requestFor("chat", prompt).body;

describe("what only some servers demand", () => {
  test("reasoning beside past calls", async () => {
    const { messages } = await fixed("chat", chat(), NEEDS_REASONING);
    expect(messages).toEqual(chat().messages.with(1, { ...chat().messages[1], reasoning_content: " " }));
  });

  test("a word of the model's after a result", async () => {
    const { messages } = await fixed("chat", chat(), NO_USER_AFTER_TOOL);
    expect(messages.map(({ role }) => role)).toEqual(["user", "assistant", "tool", "assistant", "user"]);
  });

  test("ids of nine characters, the same each time", async () => {
    const after = await fixed("chat", chat(), NINE);
    expect(after.messages[2].tool_call_id).toMatch(/^[a-z\d]{9}$/);
    expect(after.messages[1].tool_calls[0].id).toBe(after.messages[2].tool_call_id);
    expect(await fixed("chat", chat(), NINE)).toEqual(after);
  });

  test("a tool_choice that is a word", async () => {
    const after = await fixed("chat", chat({ chosenTool: "write" }), "Invalid tool_choice type: 'object'");
    expect(after).toMatchObject({ tool_choice: "required", tools: [{ function: { name: "write" } }] });
  });
});

test("a new result keeps the order of its step's calls", async () => {
  const body = chat({ history: [{ ...PAST, id: "b" }] });
  const [known] = body.messages[1].tool_calls;
  body.messages[1].tool_calls = [{ ...known, id: "a" }, known, { ...known, id: "c" }];
  expect((await fixed("chat", body)).messages.slice(2).map(({ tool_call_id }) => tool_call_id)).toEqual([
    "a",
    "b",
    "c",
  ]);
});

test("a result that only stands out of place gets no twin", async () => {
  const body = chat({ history: [PAST, PAST] });
  body.messages.push(...body.messages.splice(2, 1));
  const { post, requests } = await setUp({}, [refusing("Bad request"), DONE]);
  await textOf(post({}, { body: JSON.stringify(body) }));
  expect(requests).toHaveLength(1);
});

test("a fix that was accepted is made at once from then on, for that model alone, and the reply is still repaired", async () => {
  const { ask, requests, failed } = await watch({}, [refusing(NINE), { calls: [REPAIRABLE] }], { retries: 0 });
  expect(argsOf(await ask(conversation))).toEqual([{ paths: ["a.md"] }]);
  await ask(conversation);
  await ask({ ...conversation, model: "m2" });
  expect(requests[2].text).toBe(requests[1].text);
  expect(requests[3].text).toContain("past_1");
  expect(failed).toMatchObject([{ cause: "refused", rescued: true, retries: 1 }]);
});

test("a second complaint costs a retry", async () => {
  const script = [refusing(NINE), refusing(NO_USER_AFTER_TOOL), DONE];
  expect((await (await setUp({}, script)).post(conversation)).status).toBe(200);
  expect((await (await setUp({}, script, { retries: 0 })).post(conversation)).status).toBe(400);
});

test("a fix that does not help gives the client the first error, and is not remembered", async () => {
  const { post, requests, failed } = await watch({}, [refusing(NINE), refusing("Something else"), DONE]);
  expect(await textOf(post(conversation))).toBe(errorBody("chat", NINE, 400));
  await textOf(post(conversation));
  expect(requests[2].text).toBe(requests[0].text);
  expect(failed).toMatchObject([{ cause: "refused", rescued: false }]);
});

test.each([
  ["for Claude", { model: "claude-opus-5" }, {}],
  ["in observe mode", {}, { mode: "observe" }],
])("a refusal is only counted %s", async (_, prompt, options) => {
  const { post, requests, failed } = await watch({}, [refusing(NINE), DONE], options);
  expect((await post({ ...conversation, ...prompt })).status).toBe(400);
  expect(requests).toHaveLength(1);
  expect(failed).toMatchObject([{ cause: "refused", rescued: false, retries: 0 }]);
});

test("an error too large to read goes on whole", async () => {
  const body = errorBody("chat", `${NINE} ${"x".repeat(3_000_000)}`, 400);
  const { post, requests } = await setUp({}, [failing(400, body), DONE]);
  expect((await textOf(post(conversation))) === body).toBe(true);
  expect(requests).toHaveLength(1);
});

describe("a prompt that does not fit", () => {
  test.each([
    [{ message: "the request exceeds the available context size", type: "exceed_context_size_error", n_ctx: 4096 }],
    [{ message: "This model's maximum context length is 4096 tokens. However, you requested 9000 tokens." }],
    [{ message: "prompt is too long: 9000 tokens > 4096 maximum" }],
  ])("is passed on and not edited, and teaches the window: %j", async (error) => {
    const onSaturation = vi.fn();
    const { post, ask, requests, failed } = await watch(
      {},
      [failing(400, { error }), { ...DONE, promptTokens: 4000 }],
      { onSaturation },
    );
    expect(await (await post({ extra: { tools: [] } })).json()).toEqual({ error });
    expect(requests).toHaveLength(1);
    expect(failed).toMatchObject([{ cause: "overflow", rescued: false }]);
    await ask();
    expect(onSaturation.mock.calls).toMatchObject([[{ window: 4096 }]]);
  });

  const LONG = { history: ["word ".repeat(5000)] };
  const loaded = (context_length) => (response) =>
    response.end(
      JSON.stringify(response.req.url === "/api/ps" ? { models: [{ name: "m1:latest", context_length }] } : {}),
    );

  test.each(["chat", "messages", "responses", "ollama"])(
    "is told of once if Ollama has cut it, in %s",
    async (dialect) => {
      const { ask, model, warnings, failed } = await watch({ dialect }, [{ ...DONE, promptTokens: 900 }]);
      model.list.answer = loaded(4096);
      await ask(LONG);
      await ask(LONG);
      await vi.waitFor(() => expect(failed).toMatchObject([{ cause: "truncated" }, { cause: "truncated" }]));
      expect(warnings).toEqual([expect.stringMatching(/m1 \(4,096\).*only 900.*OLLAMA_CONTEXT_LENGTH/)]);
    },
  );

  test.each([
    ["a low count within the window, as with a cache", 900, 32_768],
    ["an estimate that is only a little too high", 4000, 4096],
  ])("is not seen in %s", async (_, promptTokens, num_ctx) => {
    const { ask, warnings, failed } = await watch({ dialect: "ollama" }, [{ ...DONE, promptTokens }]);
    await ask({ ...LONG, extra: { options: { num_ctx } } });
    expect([...warnings, ...failed]).toEqual([]);
  });
});

test("a fix is forgotten when the server refuses a request that has it", async () => {
  const { post, requests } = await setUp({}, [refusing(NEEDS_REASONING), DONE, refusing("unknown field"), DONE]);
  for (let count = 0; count < 3; count++) await textOf(post(conversation));
  expect(requests.map(({ text }) => text.includes("reasoning_content"))).toEqual([false, true, true, false]);
});

test.each([
  [{ store: true }, 3],
  [{ previous_response_id: "resp_0" }, 2],
])("a Responses request with %j is fixed only if it stands by itself", async (extra, count) => {
  const { post, requests } = await setUp({ dialect: "responses" }, [refusing("Bad request"), DONE]);
  for (const _ of [1, 2]) await textOf(post({ extra: { ...extra, tools: [] } }));
  expect(requests).toHaveLength(count);
  expect("tools" in requests.at(-1).body).toBe(count === 2);
});
