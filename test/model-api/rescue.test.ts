import type { ServerResponse } from "node:http";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { argsOf, FORMS, inMemory, setUp, textOf, WAYS } from "../helpers/model.js";
import { breaking, errorBody, errorEvent, failing, unfinished } from "../helpers/model-failures.js";
import { chatChunk, DIALECTS, data, geminiChunk, render, toJson } from "../helpers/model-replies.js";
import { call, HOPELESS, historyIn, VALID } from "../helpers/model-requests.js";
import { closed, string } from "../helpers/schemas.js";

const RIGHT = { paths: ["a.md"] };
const GOOD = { calls: [VALID], outputTokens: 7 };
const NO_FORMAT = "The model produced output that does not match the expected peg-native format";
const hermes = (name, args) => `<tool_call>\n{"name": "${name}", "arguments": ${args}}\n</tool_call>`;
const SLIP = hermes("read", '{"paths": ["a.md"],}');
const lastMessage = ({ body }) => JSON.stringify(historyIn(body).at(-1));

/** With the failed replies that were counted. */
async function watch(way, script, options = {}) {
  const failed = [];
  return {
    failed,
    ...(await setUp({ shell: "gateway", ...way }, script, {
      ...options,
      onFailedReply: (reply) => failed.push(reply),
    })),
  };
}

describe.each(WAYS)("$shell, $dialect, stream $stream", (way) => {
  const parseError = failing(500, errorBody(way.dialect, NO_FORMAT));

  test("a call that the server could not parse is asked for again", async () => {
    const { ask, requests } = await setUp(way, [parseError, GOOD]);
    expect(await ask()).toMatchObject({ text: "", calls: [{ args: RIGHT }], usage: [10, 7] });
    expect(lastMessage(requests[1])).toMatch(/"\[toolmend\] .*peg-native/);
    expect(historyIn(requests[1].body).slice(0, -2)).toEqual(historyIn(requests[0].body));
  });

  test("if that fails too, the client gets the first error", async () => {
    const { post, requests } = await setUp(way, [parseError, failing(500, errorBody(way.dialect, `${NO_FORMAT}!`))]);
    const response = await post();
    expect(response.status).toBe(500);
    expect(await response.text()).toBe(errorBody(way.dialect, NO_FORMAT));
    expect(requests).toHaveLength(2);
  });

  test("an empty reply is asked for again, without a stream", async () => {
    const { ask, requests } = await setUp(way, [{ reasoning: "Hm." }, { ...GOOD, text: "Reading." }]);
    expect(await ask()).toMatchObject({ text: "Reading.", calls: [{ args: RIGHT }], usage: [10, 12] });
    expect(requests[1].body.stream ?? false).toBe(false);
    expect(requests[1].path).not.toMatch(/stream|sse/);
  });
});

describe.each(FORMS)("$dialect, stream $stream", (way) => {
  const { dialect, stream } = way;
  const asWritten = (reply) => [render(dialect, reply, stream)].flat().join("");

  test("a call is taken out of the error that holds it, and counts as malformed", async () => {
    const outcomes = [];
    const error = failing(500, errorBody(dialect, `Failed to parse input at pos 0: ${SLIP}`));
    const { ask, requests, failed } = await watch(way, [error], {
      onResult: ({ result }) => outcomes.push(result.outcome),
    });
    expect(argsOf(await ask())).toEqual([RIGHT]);
    expect(requests).toHaveLength(1);
    expect(outcomes).toEqual(["repaired"]);
    expect(failed).toMatchObject([{ model: "m1", cause: "unparsed", rescued: true, retries: 0 }]);
  });

  test("an answer will do after an empty reply", async () => {
    const { ask, failed } = await watch(way, [{ text: " \n" }, { text: "All done." }]);
    expect(await ask()).toMatchObject({ text: expect.stringMatching(/^\s*All done\.$/), calls: [] });
    expect(failed).toMatchObject([{ cause: "empty", rescued: true, retries: 1, retryTokens: 15 }]);
  });

  test.each([
    ["unknown", false],
    ["N/A", false],
    ["<your_email>", false],
    ["unknown user", true],
    ["TBD", true],
  ])("a retry that gives %j for a missing field runs: %s", async (user, runs) => {
    const tools = { invite: closed({ team: string, user: { ...string, examples: ["TBD"] } }) };
    const [first, second] = [{ team: "unknown" }, { team: "unknown", user }];
    const { ask } = await setUp(
      way,
      [first, second].map((args) => ({ calls: [call("invite", args)] })),
    );
    expect(argsOf(await ask({ tools }))).toEqual([runs ? second : first]);
  });

  test("a filler counts only in a field that this tool's call was missing", async () => {
    const tools = { invite: closed({ user: string }), search: closed({ user: string }) };
    const second = { user: "unknown" };
    for (const first of [call("search", {}), call("invite", { user: true })]) {
      const { ask } = await setUp(way, [{ calls: [first] }, { calls: [call("invite", second)] }]);
      expect(argsOf(await ask({ tools }))).toEqual([second]);
    }
  });

  test("an answer to a refusal will do, unless it only copies the refusal", async () => {
    const answerTo = async (text) => (await setUp(way, [{ calls: [HOPELESS] }, { text }])).ask();
    const copy = "Your call to `read` was not run. Fix this and call again:\n- `paths`";
    expect(await answerTo(copy)).toMatchObject({ text: "", calls: [{ args: { head: 1 } }] });
    const question = "My call to `read` was not run, as it had no paths. Which files do you mean?";
    for (const text of [question, `${question} ${question} I was told: ${copy}`])
      expect(await answerTo(text)).toMatchObject({ text, calls: [] });
  });

  test.each([
    "(empty)",
    "<toolmend>\nYour last reply arrived empty.",
    "My last reply arrived empty. If it held a tool call, sorry.",
  ])("an echo of ours will not: %j", async (text) => {
    const { ask, failed } = await watch(way, [{ text: " \n" }, { text }]);
    expect((await ask()).text.trim()).toBe("");
    expect(failed).toMatchObject([{ cause: "empty", rescued: false }]);
  });

  const worked = { history: [{ ...VALID, result: "hello" }] };
  test.each([
    ["is empty too", {}, {}],
    ["has a faulty call", { calls: [HOPELESS] }, {}],
    ["is cut off", { ...GOOD, cut: true }, {}],
    ["only repeats the call that has just worked", GOOD, worked],
  ])("an empty reply keeps its bytes if the retry %s", async (_, retry, prompt) => {
    const { post, requests, failed } = await watch(way, [{}, retry]);
    expect(await textOf(post(prompt))).toBe(asWritten({}));
    expect(requests).toHaveLength(2);
    expect(failed).toMatchObject([{ cause: "empty", rescued: false }]);
  });

  test("a call that has just failed may be made again", async () => {
    const { ask } = await setUp(way, [{}, GOOD]);
    expect(argsOf(await ask({ history: [{ ...VALID, result: "Error: busy", isError: true }] }))).toEqual([RIGHT]);
  });

  test("`retries` bounds all hidden requests, whatever their causes", async () => {
    const script = [failing(500, errorBody(dialect, NO_FORMAT)), {}, { calls: [HOPELESS] }, GOOD];
    const short = await setUp(way, script, { retries: 2 });
    expect((await short.post()).status).toBe(500);
    expect(short.requests).toHaveLength(3);
    expect(argsOf(await (await setUp(way, script, { retries: 3 })).ask())).toEqual([RIGHT]);
  });

  test.each([
    ["the mode is observe", {}, {}, { mode: "observe" }, ["empty"]],
    ["retries are off", {}, {}, { retries: 0 }, ["empty"]],
    ["the model is Claude", {}, { model: "claude-opus-5" }, {}, []],
    ["no tools are on offer", {}, { tools: {} }, {}, []],
    ["the token limit cut it off", { reasoning: "Hm", cut: true }, {}, {}, []],
    ["it used up its tokens", { outputTokens: 50 }, { maxOutputTokens: 50 }, {}, []],
  ])("an empty reply is not asked for again if %s", async (_, reply, prompt, options, causes) => {
    const { post, requests, failed } = await watch(way, [reply, GOOD], options);
    expect(await textOf(post(prompt))).toBe(asWritten(reply));
    expect(requests).toHaveLength(1);
    expect(failed.map(({ cause }) => cause)).toEqual(causes);
  });

  test.each([
    [401, NO_FORMAT],
    [429, "slow down"],
    [500, "CUDA out of memory"],
    [502, "invalid character '<' looking for beginning of value"],
    [400, "invalid character '}' looking for beginning of value"],
  ])("a %i with %s is the client's own affair", async (status, message) => {
    const { post, requests, failed } = await watch(way, [failing(status, errorBody(dialect, message, status)), GOOD]);
    expect(await textOf(post())).toBe(errorBody(dialect, message, status));
    expect(requests).toHaveLength(1);
    expect(failed).toEqual([]);
  });

  test.skipIf(dialect === "ollama")("a required call is asked for, and prose will not do", async () => {
    const { ask, failed } = await watch(way, [{ text: "Oslo." }, GOOD]);
    expect(await ask({ chosenTool: "read" })).toMatchObject({ text: "Oslo.", calls: [{ args: RIGHT }] });
    expect(failed).toMatchObject([{ cause: "no-call", rescued: true }]);
    const { post } = await setUp(way, [{ text: "Oslo." }, { text: "Bergen." }]);
    expect(await textOf(post({ chosenTool: "read" }))).toBe(asWritten({ text: "Oslo." }));
  });

  const ACTING = {
    chat: { type: "mcp", server_label: "mail" },
    responses: { type: "code_interpreter" },
    messages: { type: "code_execution_20250825", name: "code_execution" },
    gemini: { codeExecution: {} },
  };
  test.skipIf(dialect === "ollama")("nothing is sent twice while the provider has a tool that can act", async () => {
    const { post, requests } = await setUp(way, [{}, GOOD]);
    expect(await textOf(post({ moreTools: [ACTING[dialect]] }))).toBe(asWritten({}));
    expect(requests).toHaveLength(1);
  });

  test("the hidden turn holds an object where a call's arguments were a number", async () => {
    const { ask, requests } = await setUp(way, [{ calls: [call("read", "12")] }, GOOD]);
    expect(argsOf(await ask())).toEqual([RIGHT]);
    expect(requests[1].text).toMatch(/"(?:arguments|input|args)":(?:\{\}|"\{\}")/);
  });
});

describe.each(DIALECTS)("a stream in %s", (dialect) => {
  const way = { dialect, stream: true };
  const thinking = unfinished(dialect, { reasoning: "I need the file." });

  test.each([
    ["breaks", breaking(dialect, thinking)],
    ["carries a provider's failure", [...thinking, errorEvent(dialect, "Provider disconnected")]],
    ["breaks within a call", breaking(dialect, unfinished(dialect, { calls: [call("write", { path: "b" })] }))],
  ])("that %s is sent again, and goes on in the client's stream", async (_, first) => {
    const { ask, requests, failed } = await watch(way, [first, { ...GOOD, text: "Reading." }]);
    expect(await ask()).toMatchObject({ text: "Reading.", calls: [{ name: "read", args: RIGHT }] });
    expect(historyIn(requests[1].body)).toEqual(historyIn(requests[0].body));
    expect(failed).toMatchObject([{ cause: "broken", rescued: true }]);
  });

  test("that just ends is asked for again", async () => {
    const { ask } = await setUp(way, [thinking, GOOD]);
    expect(argsOf(await ask())).toEqual([RIGHT]);
  });

  test("that breaks within leaked markup loses the markup", async () => {
    const { ask } = await setUp(way, [breaking(dialect, unfinished(dialect, { text: SLIP.slice(0, 30) })), GOOD]);
    expect(await ask()).toMatchObject({ text: "", calls: [{ args: RIGHT }] });
  });

  test("keeps its text when the call after it cannot be parsed", async () => {
    const first = [
      ...unfinished(dialect, { text: "Reading." }),
      errorEvent(dialect, "XML syntax error on line 4: unexpected EOF"),
    ];
    const { ask, requests } = await setUp(way, [first, { ...GOOD, text: "Sorry." }]);
    expect(await ask()).toMatchObject({ text: "Reading.", calls: [{ args: RIGHT }] });
    expect(requests[1].text).toContain("Reading.");
  });

  test.each([
    ["after text", [...unfinished(dialect, { text: "The launch is " }), errorEvent(dialect, "Provider disconnected")]],
    ["for a policy", [...thinking, errorEvent(dialect, "Blocked by the content policy")]],
    ["for a rate limit", [...thinking, errorEvent(dialect, "Rate limit reached")]],
  ])("that fails %s is not sent again", async (_, first) => {
    const { post, requests } = await setUp(way, [first, GOOD]);
    expect(await textOf(post())).toBe(first.join(""));
    expect(requests).toHaveLength(1);
  });

  test("that breaks twice gives the client the first break", async () => {
    const { post, requests } = await setUp(way, [breaking(dialect, thinking)]);
    await expect(textOf(post())).rejects.toThrow("terminated");
    expect(requests).toHaveLength(2);
  });
});

describe("Claude's broken stream", () => {
  const way = { dialect: "messages", stream: true };
  const signed = { ...GOOD, reasoning: "Hm.", signature: "sig-2" };

  test("goes on with the signed thinking of the second reply", async () => {
    const { ask } = await setUp(way, [[...unfinished("messages", {}), errorEvent("messages", "Overloaded")], signed]);
    const { raw } = await ask({ model: "claude-opus-5" });
    expect(raw.content).toMatchObject([{ thinking: "Hm.", signature: "sig-2" }, { input: RIGHT }]);
  });

  test("stays broken once the client has half of its thinking", async () => {
    const first = [...unfinished("messages", { reasoning: "Let me" }), errorEvent("messages", "Overloaded")];
    const { post } = await setUp(way, [first, signed]);
    expect(await textOf(post({ model: "claude-opus-5" }))).toBe(first.join(""));
  });
});

describe("a call in an error", () => {
  const groq = (failed_generation) =>
    failing(400, { error: { code: "tool_use_failed", message: "Failed.", failed_generation } });
  const fromPosition = (position, text) =>
    failing(500, errorBody("chat", `Failed to parse input at pos ${position}: ${text}`));
  const WRITE = hermes("write", '{"path": "b.md", "content": "x"}');

  test.each([
    ["needs no marks, since the server took it for one", groq('{"name":"read","arguments":{"paths":"a.md"}}')],
    ["may follow another if it only reads", fromPosition(300, SLIP)],
  ])("%s", async (_, error) => {
    const { ask, requests } = await setUp({}, [error]);
    expect(argsOf(await ask())).toEqual([RIGHT]);
    expect(requests).toHaveLength(1);
  });

  test.each([
    ["is cut off", groq('{"name":"write","arguments":{"path":"b.md","content":"x')],
    ["lacks a field", groq('{"name":"write","arguments":{"path":"b.md"}}')],
    ["writes, and may follow another", fromPosition(300, WRITE)],
    ["is an echo", fromPosition(0, WRITE), { history: [{ ...call("read", { paths: ["c.md"] }), result: WRITE }] }],
    ["is ruled out by tool_choice", fromPosition(0, WRITE), { chosenTool: "read" }],
    ["is not to be recovered", fromPosition(0, WRITE), {}, { textCalls: "off" }],
  ])("is asked for again if it %s", async (_, error, prompt = {}, options = {}) => {
    const { ask } = await setUp({}, [error, GOOD], options);
    expect((await ask(prompt)).calls).toMatchObject([{ name: "read" }]);
  });

  test.each([false, true])("is read from Gemini's stop reasons, stream %s", async (stream) => {
    const malformed = {
      finishReason: "MALFORMED_FUNCTION_CALL",
      finishMessage: 'Malformed function call: print(default_api.read(paths=["a.md"]))',
    };
    const unexpected = geminiChunk([{ functionCall: { name: "Read", args: RIGHT } }], "UNEXPECTED_TOOL_CALL");
    for (const body of [{ candidates: [malformed] }, unexpected]) {
      const { ask, requests } = await setUp({ dialect: "gemini", stream }, [stream ? [data(body)] : toJson(body)]);
      expect(await ask()).toMatchObject({ calls: [{ name: "read", args: RIGHT }], stop: "STOP" });
      expect(requests).toHaveLength(1);
    }
  });
});

describe.each(["chat", "ollama"])("what Ollama swallowed in %s", (dialect) => {
  function listing(text, system_fingerprint = "fp_ollama") {
    const tokens = text.match(/.{1,6}/gs)?.map((token) => ({ token, logprob: 0 }));
    const reply = JSON.parse(render(dialect, {}, false));
    if (dialect === "ollama") return toJson({ ...reply, logprobs: tokens });
    return toJson({
      ...reply,
      system_fingerprint,
      choices: [{ ...reply.choices[0], logprobs: tokens && { content: tokens } }],
    });
  }

  test("is read from the retry's tokens, which the client does not get", async () => {
    const { ask, requests } = await setUp({ dialect }, [listing(""), listing(`<think>Hm.</think>\n${SLIP}`)]);
    const answer = await ask();
    expect(answer).toMatchObject({ text: "", calls: [{ args: RIGHT }] });
    expect(requests.map(({ body }) => body.logprobs)).toEqual([undefined, true]);
    expect(JSON.stringify(answer.raw)).not.toContain("logprob");
  });

  test.each([
    ["has a spoiled character", SLIP.replace("a.md", "caf\ufffd\ufffd.md")],
    ["was only a plan", `<think>\n${SLIP}\nNo, better not.</think>`],
  ])("does not run if it %s", async (_, text) => {
    const { post } = await setUp({ dialect }, [listing(""), listing(text)]);
    expect(await textOf(post())).toBe(listing(""));
  });

  test.skipIf(dialect === "ollama")("is not asked of another server", async () => {
    const { ask, requests } = await setUp({ dialect }, [listing("", "b9222"), GOOD]);
    await ask();
    expect(requests[1].body).not.toHaveProperty("logprobs");
  });
});

test.each([
  ["a refusal", [chatChunk({ refusal: "No." }), chatChunk({}, "stop")], {}],
  ["an image", [chatChunk({ images: [{ type: "image_url" }] }), chatChunk({}, "stop")], {}],
  [
    "nothing to add to the model's own words",
    [chatChunk({}, "stop")],
    { extra: { messages: [{ role: "assistant", content: "Hi." }] } },
  ],
  ["one of several choices", [chatChunk({}, "stop")], { extra: { n: 2 } }],
])("%s is no empty reply", async (_, events, prompt) => {
  const { post, requests } = await setUp({ stream: true }, [events, GOOD]);
  expect(await textOf(post(prompt))).toBe(events.join(""));
  expect(requests).toHaveLength(1);
});

test("a prompt that Gemini blocks is not sent again", async () => {
  const events = [data({ promptFeedback: { blockReason: "OTHER" } })];
  const { post, requests } = await setUp({ dialect: "gemini", stream: true }, [events, GOOD]);
  expect(await textOf(post())).toBe(events.join(""));
  expect(requests).toHaveLength(1);
});

test("nothing is sent again to a server that keeps the history", async () => {
  const { post, requests } = await setUp({ dialect: "responses" }, [{}, GOOD]);
  await textOf(post({ extra: { store: true } }));
  expect(requests).toHaveLength(1);
});

test("usage that comes after the retry has begun counts that retry too", async () => {
  const events = render("chat", { calls: [HOPELESS] }, true);
  let first: ServerResponse;
  const { ask } = await setUp({ stream: true }, [
    (response) => {
      first = response;
      response.writeHead(200, { "content-type": "text/event-stream" }).write(events.slice(0, -2).join(""));
    },
    (response) => {
      first.end(events.slice(-2).join(""));
      response.end(render("chat", GOOD, true, 2).join(""));
    },
  ]);
  expect(await ask()).toMatchObject({ calls: [{ args: RIGHT }], usage: [10, 12] });
});

test("a retry that calls another tool than the required one is not delivered", async () => {
  const { ask } = await setUp({}, [{ text: "Oslo." }, GOOD]);
  expect((await ask({ chosenTool: "write" })).calls).toEqual([]);
});

test.each([{ mode: "NONE" }, { mode: "ANY", allowedFunctionNames: ["write"] }])(
  "a call that Gemini flags under %j stays flagged",
  async (functionCallingConfig) => {
    const body = toJson(geminiChunk([{ functionCall: { name: "Read", args: RIGHT } }], "UNEXPECTED_TOOL_CALL"));
    const { post } = await setUp({ dialect: "gemini" }, [body]);
    expect(await textOf(post({ extra: { toolConfig: { functionCallingConfig } } }))).toBe(body);
  },
);

test.each([
  [500, "error parsing tool call: raw='{\"a\":1]', err=invalid character ']' after object key:value pair"],
  [500, "failed to parse XML: XML syntax error on line 3: unexpected EOF"],
  [500, "failed to parse JSON: unexpected end of JSON input"],
  [500, "tool 'ls' not found"],
  [500, "Invalid diff: now finding less tool calls!"],
  [500, "Unexpected empty grammar stack after accepting piece: <tool_call>"],
  [500, "openai_harmony.HarmonyError: unexpected tokens remaining in message header"],
  [400, "Parsing failed. The model generated output that could not be parsed."],
  [400, "tool call validation failed: attempted to call tool 'ls' which was not in request.tools"],
  [424, "Model produced invalid sequence as part of ToolUse."],
])("a %i with %s is a call that could not be parsed", async (status, message) => {
  const { ask } = await setUp({}, [failing(status, errorBody("chat", message, status)), GOOD]);
  expect(argsOf(await ask())).toEqual([RIGHT]);
});

test("an Ollama that hangs after its parser's error does not hold that error up for long", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const hang = (signal) => new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
  const { post, sent } = inMemory({ dialect: "ollama", stream: false }, (count, { signal }) =>
    count === 1 ? Response.json({ error: "XML syntax error on line 4" }, { status: 500 }) : hang(signal),
  );
  const response = post();
  await vi.waitFor(() => expect(sent).toHaveLength(2));
  await vi.advanceTimersByTimeAsync(60_000);
  expect((await response).status).toBe(500);
});
