import { generateText, jsonSchema, stepCountIs, streamText, tool, wrapLanguageModel } from "ai";
import { convertArrayToReadableStream, convertReadableStreamToArray, MockLanguageModelV3 } from "ai/test";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { repairMiddleware } from "../src/ai-sdk/index.js";
import { closed, string } from "./helpers/schemas.js";
import { pairs, storedCalls } from "./helpers/store.js";

const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };

/** Runs a conversation in which the model makes these calls, one a step: `[name, text, finishReason]`. */
async function converse(how, middleware, calls, settings = {}) {
  const [ran, prompts] = [[], []];
  const reply = ({ prompt: seen }) => {
    const [toolName, input, unified = "tool-calls"] = calls[prompts.push(seen) - 1] ?? [];
    const content = toolName ? [{ type: "tool-call", toolCallId: "call_0", toolName, input }] : [];
    return { content, finishReason: { unified: toolName ? unified : "stop" }, usage, warnings: [] };
  };
  const model = new MockLanguageModelV3({
    modelId: "mock-1",
    doGenerate: async (options) => reply(options),
    doStream: async (options) => {
      const { content, finishReason } = reply(options);
      return { stream: convertArrayToReadableStream([...content, { type: "finish", finishReason, usage }]) };
    },
  });
  const execute = (input) => {
    ran.push(input);
    if (input.path === "locked") throw new Error("the file is locked");
    return { done: true };
  };
  const tools = {
    read_files: tool({ inputSchema: z.object({ paths: z.array(z.string()), head: z.int().optional() }), execute }),
    browse: tool({ inputSchema: z.object({ url: z.url() }), execute }),
    sync: tool({ inputSchema: z.object({ path: z.string().optional() }), execute }),
    clear: tool({ inputSchema: z.object({ path: z.string().optional() }), execute }),
    remove: tool({ inputSchema: jsonSchema(closed({ path: string })), execute }),
  };
  const options = {
    model: wrapLanguageModel({ model, middleware }),
    tools,
    prompt: "go",
    stopWhen: stepCountIs(10),
    ...settings,
  };
  const { messages } = await (how === "generate"
    ? (await generateText(options)).response
    : streamText(options).response);
  const parts = prompts.at(-1).flatMap(({ content }) => content);
  return {
    ran,
    parts,
    messages,
    told: parts.filter(({ type }) => type === "tool-result").map(({ output }) => output.value),
  };
}

describe.each(["generate", "stream"])("%s", (how) => {
  test("repairs the name and the text before the SDK validates, and tells the model", async () => {
    const { ran, told, parts } = await converse(how, repairMiddleware(), [
      ["functions.ReadFiles", "```json\n{'paths': 'a.md', 'head': None}\n```"],
      ["remove", '{"path":"b"}'],
    ]);
    expect(ran).toEqual([{ paths: ["a.md"] }, { path: "b" }]);
    expect(told).toEqual([expect.stringMatching(/^\{"done":true\}\n\nNote: .*`read_files`/), { done: true }]);
    expect(JSON.stringify(parts)).not.toContain("toolmend");
    expect(pairs()).toMatchObject([
      { model: "mock-1", tool: "read_files", repairedSucceeded: 1 },
      { tool: "remove", valid: 1 },
    ]);
  });

  test("a refused call does not run, even where the schema validates nothing", async () => {
    const { ran, told, parts } = await converse(how, repairMiddleware({ store: "calls" }), [
      ["remove", '{"target":"a"}'],
      ["remove", '{"target":"a","force":true}'],
      ["erase", "{}"],
      ["remove", '{"path":"a"}'],
    ]);
    expect(ran).toEqual([{ path: "a" }]);
    expect(told.slice(0, 3)).toEqual([
      expect.stringMatching(/^The call to `remove` was not run/),
      expect.stringContaining("Signature of `remove`"),
      expect.stringContaining("no tool named"),
    ]);
    expect(parts.find(({ type }) => type === "tool-call").input).toEqual({ target: "a" });
    expect(storedCalls()[0]).toMatchObject({ callId: "call_0", retry: { path: "a" } });
  });

  test("a call that is only suspected runs when the model sends it again", async () => {
    const sent = ["remove", JSON.stringify({ path: '["a.md"]' })];
    const { ran, told } = await converse(how, repairMiddleware(), [sent, sent]);
    expect(told[0]).toContain("send the same call again");
    expect(ran).toEqual([{ path: '["a.md"]' }]);
  });

  test("a call cut off by the token limit is refused, and a whole one is not", async () => {
    const text = '{"path":["build"]';
    expect((await converse(how, repairMiddleware(), [["remove", text]])).ran).toEqual([{ path: "build" }]);
    expect(await converse(how, repairMiddleware(), [["remove", text, "length"]])).toMatchObject({
      ran: [],
      told: [expect.stringContaining("token limit")],
    });
    expect(pairs()).toMatchObject([{ problems: { truncated: 1 } }]);
  });

  test("text that the limit cut off is not closed, even under the reason tool-calls", async () => {
    const settings = { maxOutputTokens: 1 };
    expect((await converse(how, repairMiddleware(), [["remove", '{"path":"build"']], settings)).ran).toEqual([]);
  });

  test("a number too long for JavaScript is refused, since the SDK would round it", async () => {
    const { ran } = await converse(how, repairMiddleware(), [
      ["read_files", '{"paths":["a"],"head":12345678901234567891}'],
    ]);
    expect(ran).toEqual([]);
  });

  test("loops are found within a conversation, and never across those that share the middleware", async () => {
    const onLoop = vi.fn();
    const middleware = repairMiddleware({ onLoop, loops: { refuseAfter: 3 } });
    const locked = ["remove", '{"path":"locked"}'];
    await Promise.all([1, 2, 3].map(() => converse(how, middleware, [locked, locked])));
    expect(onLoop).not.toHaveBeenCalled();
    const { ran, told } = await converse(how, middleware, [locked, locked, locked, locked]);
    expect(ran).toHaveLength(3);
    expect(told.slice(1)).toEqual([
      "the file is locked",
      expect.stringContaining("in a loop"),
      expect.stringContaining("no longer sent"),
    ]);
    expect(onLoop.mock.calls).toMatchObject([[{ model: "mock-1", tool: "remove", cause: "the file is locked" }]]);
    expect(pairs()).toMatchObject([{ calls: 10, toolErrors: 9, loops: 1 }]);
  });

  test("a new turn by the user gives a refused repeat one more try", async () => {
    const middleware = repairMiddleware({ loops: { refuseAfter: 1 } });
    const calls = Array(2).fill(["remove", '{"path":"locked"}']);
    const first = await converse(how, middleware, calls);
    const prompt = [
      { role: "user", content: "go" },
      ...first.messages,
      { role: "user", content: "I have unlocked it" },
    ];
    expect([first.ran.length, (await converse(how, middleware, calls, { prompt })).ran.length]).toEqual([1, 1]);
  });

  test("conversations that begin alike keep their own results", async () => {
    const middleware = repairMiddleware({ store: "calls" });
    await converse(how, middleware, [["remove", '{"path":"mine"}']], { stopWhen: stepCountIs(1) });
    await converse(how, middleware, [["remove", '{"path":"locked"}']]);
    expect(storedCalls()).toMatchObject([{ arguments: '{"path":"locked"}', error: "the file is locked" }]);
  });

  test("a format that only the JSON Schema objects to is left to the SDK", async () => {
    const url = "https://example.com/München";
    const { ran, told } = await converse(how, repairMiddleware(), [["browse", JSON.stringify({ url })]]);
    expect(ran).toEqual([{ url }]);
    expect(told).toEqual([expect.stringContaining("Warning: the call was passed on as sent")]);
    expect(pairs()).toMatchObject([{ tolerated: 1 }]);
  });

  test("a refused call that the application's own hook replaces keeps its real result", async () => {
    const experimental_repairToolCall = async ({ toolCall }) => ({ ...toolCall, input: '{"path":"a"}' });
    const { told } = await converse(how, repairMiddleware(), [["remove", "{}"]], { experimental_repairToolCall });
    expect(told).toEqual([{ done: true }]);
  });

  test("strict refuses what repair tolerates", async () => {
    const calls = [
      ["browse", '{"url":"https://example.com/München"}'],
      ["sync", ""],
      ["read_files", '{"paths":"a"}'],
    ];
    const { ran, told } = await converse(how, repairMiddleware({ mode: "strict" }), calls);
    expect(ran).toEqual([{ paths: ["a"] }]);
    expect(told.slice(0, 2)).toEqual(Array(2).fill(expect.stringContaining("was not run")));
  });

  test("observe counts, and changes neither a call nor a prompt", async () => {
    const calls = [
      ["read_files", '{"paths":"a"}'],
      ["remove", "{}"],
      ...Array(3).fill(["remove", '{"path":"locked"}']),
    ];
    const { ran, parts } = await converse(how, repairMiddleware({ mode: "observe" }), calls);
    expect({ ran, parts }).toEqual(await converse(how, [], calls).then(({ ran, parts }) => ({ ran, parts })));
    expect(pairs()).toMatchObject([
      { tool: "remove", rejected: 1, observed: 4 },
      { tool: "read_files", repaired: 1, observed: 1 },
    ]);
  });

  test("empty text runs where every field is optional, unless the tool destroys or the text was cut off", async () => {
    const run = async (...call) => (await converse(how, repairMiddleware(), [call])).ran;
    expect([
      await run("sync", ""),
      await run("clear", ""),
      await run("sync", "", "length"),
      await run("read_files", ""),
    ]).toEqual([[{}], [], [], []]);
  });

  test("a repeated note shrinks", async () => {
    const { told } = await converse(how, repairMiddleware(), Array(4).fill(["read_files", '{"paths":"a"}']));
    expect(told.slice(2)).toEqual([
      expect.stringContaining("even for one value"),
      expect.stringMatching(/as before\.$/),
    ]);
  });
});

test("parts that follow a held call stay behind it", async () => {
  const parts = [
    { type: "tool-call", toolCallId: "1", toolName: "remove", input: "{'path': 'a'}" },
    { type: "text-start", id: "2" },
    { type: "finish", finishReason: { unified: "tool-calls" }, usage },
  ];
  const model = new MockLanguageModelV3({ doStream: { stream: convertArrayToReadableStream(parts) } });
  const { stream } = await wrapLanguageModel({ model, middleware: repairMiddleware() }).doStream({
    prompt: [],
    tools: [{ type: "function", name: "remove", inputSchema: closed({ path: string }) }],
  });
  expect(await convertReadableStreamToArray(stream)).toMatchObject([{ input: '{"path":"a"}' }, parts[1], parts[2]]);
});

describe("generate and stream agree", () => {
  const call = (input, toolName = "sync") => ({ type: "tool-call", toolCallId: "1", toolName, input });
  const source = { type: "source", sourceType: "url", id: "s", url: "https://example.com/" };

  /** The input of each call as the SDK gets it, from generate and from stream. */
  async function inputs(content, unified) {
    const finishReason = { unified };
    const model = wrapLanguageModel({
      model: new MockLanguageModelV3({
        doGenerate: { content, finishReason, usage, warnings: [] },
        doStream: { stream: convertArrayToReadableStream([...content, { type: "finish", finishReason, usage }]) },
      }),
      middleware: repairMiddleware(),
    });
    const tools = ["sync", "clear"].map((name) => ({
      type: "function",
      name,
      inputSchema: closed({ "path?": string }),
    }));
    const replies = [
      (await model.doGenerate({ prompt: [], tools })).content,
      await convertReadableStreamToArray((await model.doStream({ prompt: [], tools })).stream),
    ];
    return replies.map((parts) => parts.filter(({ type }) => type === "tool-call").map(({ input }) => input));
  }
  const cutOff = expect.stringContaining("token limit");

  test.each([
    ["a cut-off {}", [call("{}")], "length", [cutOff]],
    ["a cut-off {} before another part", [call("{}"), source], "length", [cutOff]],
    ["a cut-off {} in another spelling", [call("{ }\n"), source], "length", [cutOff]],
    ["a whole {} before a cut-off call", [call("{}"), call('{"path":"a')], "length", ["{}", cutOff]],
    ["a whole {} before a whole call", [call("{}"), call('{"path":"a"}')], "length", ["{}", '{"path":"a"}']],
    ["a {} that was not cut off", [call("{}"), source], "tool-calls", ["{}"]],
    ["empty text, which goes on as it was sent", [call(""), call(" ")], "tool-calls", ["", " "]],
    ["empty text for a tool that destroys", [call("", "clear")], "tool-calls", [expect.stringContaining("not run")]],
  ])("on %s", async (_, content, reason, expected) => {
    expect(await inputs(content, reason)).toEqual([expected, expected]);
  });
});
