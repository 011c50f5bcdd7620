import { describe, expect, test, vi } from "vitest";
import { modelListPath, readModelList } from "../../src/dialects/model-list.js";
import { openaiChatDialect } from "../../src/dialects/openai-chat/dialect.js";
import { repairFetch } from "../../src/fetch/index.js";
import { openStore } from "../../src/telemetry/index.js";
import { SHELLS, setUp, textOf, WAYS } from "../helpers/model.js";
import { API_KEY } from "../helpers/model-clients.js";
import { REPAIRABLE, VALID } from "../helpers/model-requests.js";
import { cli, cliJson } from "../helpers/processes.js";

const sized = (promptTokens, more = {}) => ({ text: "Ok", promptTokens, ...more });
const past = (id) => ({ ...VALID, id, result: id });

const prompts = () => openStore().prompts();

async function listening(way, script, context = { window: "100k" }) {
  const onSaturation = vi.fn();
  return { ...(await setUp(way, script, { context, onSaturation })), onSaturation };
}

describe.each(WAYS)("$shell, $dialect, stream $stream", (way) => {
  test("prompts and their calls are counted by size", async () => {
    const script = [sized(6000, { calls: [VALID] }), sized(90_000, { calls: [REPAIRABLE, VALID] })];
    const { ask, model } = await setUp(way, script, { store: "counts", context: { window: "100k" } });
    await ask();
    await ask();
    expect(prompts()).toMatchObject([
      {
        model: "m1",
        requests: 2,
        peakShare: 0.9,
        saturated: 1,
        bands: [
          { upTo: 8000, calls: 1, malformed: 0 },
          { upTo: 128_000, calls: 2, malformed: 1 },
        ],
      },
    ]);
    expect(model.list.requests).toEqual([]);
  });

  test("onSaturation fires once for each conversation that passes 80%", async () => {
    const { ask, onSaturation } = await listening(way, [sized(80_000), sized(81_000), sized(95_000)]);
    await ask({ history: [past("a")] });
    expect(onSaturation).not.toHaveBeenCalled();
    await ask({ history: [past("a"), past("b")] });
    await ask({ history: [past("a"), past("b"), past("c")] });
    expect(onSaturation.mock.calls).toMatchObject([[{ model: "m1", tokens: 81_000, window: 100_000, share: 0.81 }]]);
    await ask({ history: [past("z")] });
    expect(onSaturation).toHaveBeenCalledTimes(2);
  });
});

test("stats shows how full the prompts are, and the rates by their size", async () => {
  const script = [sized(6000, { calls: [VALID] }), sized(90_000, { calls: [REPAIRABLE, VALID] })];
  const { ask } = await setUp({}, script, { store: "counts", context: { window: "100k" } });
  await ask();
  await ask();
  const [stats] = prompts();
  const fullness = /^m1 +2 +48k +90k +100k +48% +90% +1$/m;
  expect((await cli(["stats"])).stdout).toMatch(fullness);
  const { stdout } = await cli(["stats", "--by", "context"]);
  for (const line of [fullness, /^m1 +8k +1 +1 +0% +0% +0% +0%$/m, /^m1 +128k +1 +2 +50% +0% +50% +0%$/m])
    expect(stdout).toMatch(line);
  expect(await cliJson(["stats", "--by", "context"])).toEqual({ prompts: [stats] });
  expect((await cli(["stats", "--by", "context", "--csv"])).stdout).toContain("m1,100000,128000,1,2,1,0");
});

test("a conversation that is full from its first request is told of once", async () => {
  const { ask, onSaturation } = await listening({}, [sized(90_000)]);
  for (const history of [[], [], [past("a")], [past("a"), past("b")]]) await ask({ history });
  expect(onSaturation).toHaveBeenCalledOnce();
});

test("a client's own name for its conversation counts first", async () => {
  const { post, onSaturation } = await listening({}, [sized(90_000)]);
  for (const [session, id] of ["1a", "1b", "2a"])
    await textOf(post({ history: [past(id)] }, { headers: { "x-session-id": session } }));
  expect(onSaturation.mock.calls.map(([{ conversation }]) => conversation)).toEqual(["1", "2"]);
});

test("a conversation that the server keeps is followed by its replies' ids", async () => {
  const { post, onSaturation } = await listening({ dialect: "responses" }, [sized(90_000)]);
  let previous_response_id = "resp_earlier";
  for (let turn = 0; turn < 3; turn++)
    previous_response_id = (await (await post({ extra: { store: true, previous_response_id } })).json()).id;
  expect(onSaturation).toHaveBeenCalledOnce();
});

test("a reply with no usage is measured by estimate", async () => {
  const reply = JSON.stringify({ choices: [{ message: { content: "Ok" }, finish_reason: "stop" }] });
  const { post, onSaturation } = await listening({}, [reply]);
  await textOf(post({ history: ["x".repeat(360_000)] }));
  expect(onSaturation.mock.calls[0][0].share).toBeCloseTo(0.9, 1);
});

test("a throwing listener costs one warning", async () => {
  const onSaturation = () => JSON.parse("{");
  const { ask, warnings } = await setUp({}, [sized(900)], { context: { window: 1000 }, onSaturation });
  expect((await ask()).text).toBe("Ok");
  expect(warnings).toEqual([expect.stringContaining("onSaturation threw")]);
});

describe.each(SHELLS)("the model list, through the %s", (shell) => {
  test.each([
    ["chat", "/v1/models", { data: [{ id: "m1", max_model_len: 100_000 }] }],
    ["responses", "/v1/models", { data: [{ id: "m1", context_length: 100_000 }] }],
    ["messages", "/v1/models?limit=1000", { data: [{ id: "m1-20260101", max_input_tokens: 100_000 }] }],
    ["gemini", "/v1beta/models?pageSize=1000", { models: [{ name: "models/m1", inputTokenLimit: 100_000 }] }],
  ])("is asked for once, with the client's key, and gives the window in %s", async (dialect, path, list) => {
    const { ask, model, onSaturation } = await listening({ shell, dialect, stream: true }, [sized(90_000)], {});
    model.list.answer = (response) => response.end(JSON.stringify(list));
    await Promise.all([ask(), ask()]);
    await vi.waitFor(() => expect(onSaturation.mock.calls).toMatchObject([[{ window: 100_000 }]]));
    await ask();
    expect(model.list.requests).toMatchObject([{ path }]);
    expect(JSON.stringify(model.list.requests[0].headers)).toContain(API_KEY);
  });

  test("holds up no request, and a prompt is counted once it has come", async () => {
    const { ask, model } = await setUp({ shell }, [sized(500)], { store: "counts" });
    const asked = new Promise((resolve) => Object.assign(model.list, { answer: resolve }));
    await ask();
    await ask();
    (await asked).writeHead(500).end();
    await vi.waitFor(() => expect(prompts()).toMatchObject([{ requests: 2, peakTokens: 500, window: null }]));
  });

  test("is not followed through a redirect, which could take the key elsewhere", async () => {
    const { ask, model, requests } = await setUp({ shell }, [sized(500)], { store: "counts" });
    model.list.answer = (response) => response.writeHead(307, { location: "/elsewhere" }).end();
    await ask();
    await vi.waitFor(() => expect(prompts()).toHaveLength(1));
    expect(requests).toHaveLength(1);
  });

  test("is not asked for when nobody would hear of it", async () => {
    const { ask, model } = await setUp({ shell }, [sized(500)]);
    await ask();
    await ask();
    expect(model.list.requests).toEqual([]);
  });

  test("shows up a threshold above the window", async () => {
    const { ask, model, warnings } = await setUp({ shell }, [sized(500)], { context: { maskAbove: "64k" } });
    model.list.answer = (response) => response.end(JSON.stringify({ data: [{ id: "m1", max_model_len: 32_768 }] }));
    await ask();
    await ask();
    await vi.waitFor(() =>
      expect(warnings).toEqual([
        "maskAbove for m1: 64,000 tokens is more than the window of 32,768; choose a smaller size",
      ]),
    );
  });
});

test("a list gives the window that the server runs with, and none that it does not state", () => {
  const llama = (meta) => readModelList({ data: [{ id: "a.gguf", meta }] })("any name");
  expect([llama({ n_ctx: 8192, n_ctx_train: 131_072 }), llama({ n_ctx_train: 131_072 })]).toEqual([8192, undefined]);
  expect(readModelList({ data: [{ id: "a", max_model_len: 9 }] })("b")).toBeUndefined();
  for (const junk of [undefined, "x", { data: 1 }, [null]]) expect(readModelList(junk)("a")).toBeUndefined();
  expect(modelListPath(openaiChatDialect, "/openai/chat/completions", "?api-version=1")).toBe(
    "/openai/models?api-version=1",
  );
});

test.each([
  [{ maskAbove: "lots" }, "context.maskAbove: expected a number of tokens above 0, such as 32000 or 32k"],
  [{ window: -1 }, "context.window: expected a number of tokens above 0"],
  [{ resetAbove: 0.5 }, "context.resetAbove: expected a number of tokens above 0"],
  [{ resetAbove: true }, "context.resetAbove: expected a number of tokens above 0"],
  [{ maskabove: 1 }, "context.maskabove: unknown key; did you mean `maskAbove`?"],
  [
    { window: "32k", resetAbove: "0.1M" },
    "context.resetAbove: 100,000 tokens is more than the window of 32,000; choose a smaller size",
  ],
])("%j is one line that names the option and the fix", (context, message) => {
  expect(() => repairFetch({ context })).toThrow(`repairFetch: ${message}`);
});
