import { describe, expect, test, vi } from "vitest";
import { argsOf, chunked, eventsIn, FORMS, inMemory, setUp, textOf, WAYS } from "../helpers/model.js";
import { DIALECTS, render, STOP_EVENT } from "../helpers/model-replies.js";
import { call, historyIn, VALID } from "../helpers/model-requests.js";
import { pairs } from "../helpers/store.js";
import { WRITERS } from "./writers.js";

const { write } = WRITERS["Qwen XML"];
const RIGHT = { paths: ["a.md"], head: 3 };
const LEAK = write("read", RIGHT);
const BROKEN = LEAK.replace("</function>\n</tool_call>", "");
const CALL_STOP = { chat: "tool_calls", responses: "completed", messages: "tool_use", gemini: "STOP", ollama: "stop" };
const asSent = ({ dialect, stream }, reply) => [render(dialect, reply, stream)].flat().join("");
const served = (way, replies, options = {}) =>
  inMemory(way, (count) => chunked([asSent(way, replies[count - 1] ?? replies.at(-1))], way.stream), options);

describe.each(WAYS)("$shell, $dialect, stream $stream", (way) => {
  test("leaked calls become real ones, mended, and the prose stays", async () => {
    const text = `Reading both.\n\n${LEAK}\n${write("Read", { paths: "b.md" })}`;
    const { ask, requests, warnings } = await setUp(way, [{ reasoning: "Hm.", text }]);
    const answer = await ask();
    expect(answer).toMatchObject({ text: "Reading both.\n\n", stop: CALL_STOP[way.dialect], usage: [10, 5] });
    // Mistral takes back no other form of id.
    const id = expect.stringMatching(/^[a-zA-Z0-9]{9}$/);
    expect(answer.calls).toEqual([
      { id, name: "read", args: RIGHT },
      { id, name: "read", args: { paths: ["b.md"] } },
    ]);
    expect(answer.calls[0].id).not.toBe(answer.calls[1].id);
    expect(JSON.stringify(answer.raw)).not.toContain("<");
    expect(requests).toHaveLength(1);
    expect(warnings).toEqual([]);
  });

  test("an unreadable call is asked for again, out of the client's sight", async () => {
    const { ask, requests } = await setUp(way, [{ text: `Reading.\n${BROKEN}` }, { text: "Sorry.", calls: [VALID] }]);
    const answer = await ask();
    expect(answer).toMatchObject({ text: "Reading.\n", stop: CALL_STOP[way.dialect], calls: [{ id: "call_2_0" }] });
    const [, said, told] = historyIn(requests[1].body).map((entry) => JSON.stringify(entry));
    expect(said.replaceAll('"},{"text":"', "")).toContain("<function=read>");
    expect(told).toMatch(/"role":"user".*cut off before its end/);
  });
});

describe.each(FORMS)("$dialect, stream $stream", (way) => {
  const unchanged = async (reply, options = {}, prompt = {}) => {
    const { post, sent } = served(way, [reply], options);
    expect(await textOf(post(prompt))).toBe(asSent(way, reply));
    expect(sent).toHaveLength(1);
  };

  test("a reply that is only a call leaves no empty text, which a provider would not take back", async () => {
    const { raw, calls } = await served(way, [{ text: `\n\n${LEAK}` }]).ask();
    expect(calls).toMatchObject([{ args: RIGHT }]);
    const items = {
      chat: () => [raw.choices[0].message.content || [], "call"].flat(),
      responses: () => raw.output,
      messages: () => raw.content,
      gemini: () => raw.flatMap(({ candidates }) => candidates[0].content.parts),
      ollama: () => raw.flatMap(({ message }) => [message.content || [], message.tool_calls ?? []].flat()),
    }[way.dialect]();
    expect(items).toHaveLength(1);
  });

  test("a call that ends the reasoning is cut out of it", async () => {
    const answer = await served(way, [{ reasoning: `Look.\n${LEAK}` }]).ask();
    expect(answer).toMatchObject({ text: "", stop: CALL_STOP[way.dialect], calls: [{ args: RIGHT }] });
    const wire = await textOf(served(way, [{ reasoning: `Look.\n${LEAK}` }]).post());
    expect(wire).toContain("Look.");
    expect(wire).not.toContain("<");
  });

  test.skipIf(way.dialect === "ollama")("signed reasoning gives its call, and stays as it is", async () => {
    const reply = { reasoning: `Look.\n${LEAK}`, signature: "sig-1", piece: 1000 };
    const count = (wire) => wire.split(JSON.stringify(reply.reasoning)).length;
    expect(argsOf(await served(way, [reply]).ask())).toEqual([RIGHT]);
    const wire = await textOf(served(way, [reply]).post());
    expect(count(wire)).toBe(count(asSent(way, reply)));
    expect(wire).toContain("sig-1");
  });

  test("reasoning within the text keeps its closing tag", async () => {
    const answer = await served(way, [{ text: `<think>Look.\n${LEAK}\n</think>` }]).ask();
    expect([answer.text, argsOf(answer)]).toEqual(["<think>Look.\n</think>", [RIGHT]]);
  });

  test("a long number keeps its digits", async () => {
    const text = write("lookup", { id: "12345678901234567891", tags: [] });
    expect(await textOf(served(way, [{ text }]).post())).toMatch(/id\\?":12345678901234567891,/);
  });

  test("a retry may leak its call too", async () => {
    const answer = await served(way, [{ text: write("read", { head: 1 }) }, { text: `Again.\n${LEAK}` }]).ask();
    expect([answer.text, argsOf(answer)]).toEqual(["", [RIGHT]]);
  });

  test("a call that prose follows stays in the text, and the model is asked whether it meant it", async () => {
    const text = `${LEAK}\nI will go on when that is back.`;
    const { ask, sent } = served(way, [{ text }, { calls: [VALID] }]);
    expect(await ask()).toMatchObject({ text, calls: [{ args: { paths: ["a.md"] } }] });
    expect(sent[1]).toContain("if you meant to make it");
  });

  test("after a failed retry the text stays, and none of its calls runs", async () => {
    const text = `${LEAK}\n${write("read", { head: 1 })}`;
    const { ask, sent } = served(way, [{ text }]);
    expect(await ask()).toMatchObject({ text, calls: [] });
    expect(sent).toHaveLength(2);
  });

  test("a call that `perTool` forbids does not run by coming as text", async () => {
    const text = write("write", { path: "a.md", content: "rest unchanged" });
    const perTool = { write: { forbiddenText: { content: ["rest unchanged"] } } };
    await unchanged({ text }, { perTool, retries: 0 });
  });

  test.each([
    ["it is quoted", { text: `See:\n\`\`\`\n${LEAK}\n\`\`\`\nor <tool_call> alone.` }],
    ["it is cut off", { text: LEAK, cut: true }],
    ["a real call came", { text: LEAK, calls: [VALID] }],
    ["an answer follows the reasoning", { reasoning: LEAK, text: "No need." }],
    ["it is unmarked", { text: WRITERS.JSON.write("read", RIGHT) }],
  ])("the bytes stay if %s", (_, reply) => unchanged(reply));

  test("the bytes stay if recovery is off, or the request rules out a call", async () => {
    const reply = { text: LEAK, outputTokens: 50 };
    await unchanged(reply, { textCalls: "off" });
    await unchanged(reply, {}, { tools: {} });
    const extras = {
      chat: [{ tool_choice: "none" }, { response_format: { type: "json_object" } }, { n: 2 }, { max_tokens: 50 }],
      responses: [
        { tool_choice: "none" },
        { text: { format: { type: "json_object" } } },
        { store: true },
        { store: undefined },
      ],
      messages: [{ tool_choice: { type: "none" } }, { max_tokens: 50 }],
      gemini: [
        { toolConfig: { functionCallingConfig: { mode: "NONE" } } },
        { generationConfig: { responseMimeType: "application/json" } },
      ],
      ollama: [{ format: "json" }, { options: { num_predict: 50 } }],
    };
    for (const extra of extras[way.dialect]) await unchanged(reply, {}, { extra });
  });

  test.skipIf(way.dialect === "ollama")("a leaked call runs only if `tool_choice` allows its tool", async () => {
    const choosing = (name) =>
      ({
        chat: [
          { tool_choice: { type: "function", function: { name } } },
          {
            tool_choice: {
              type: "allowed_tools",
              allowed_tools: { tools: [{ type: "function", function: { name } }] },
            },
          },
        ],
        responses: [
          { tool_choice: { type: "function", name } },
          { tool_choice: { type: "allowed_tools", tools: [{ type: "function", name }] } },
        ],
        messages: [{ tool_choice: { type: "tool", name } }],
        gemini: [{ toolConfig: { functionCallingConfig: { mode: "ANY", allowedFunctionNames: [name] } } }],
      })[way.dialect];
    for (const extra of choosing("write")) await unchanged({ text: LEAK }, { retries: 0 }, { extra });
    for (const extra of choosing("read"))
      expect(argsOf(await served(way, [{ text: LEAK }]).ask({ extra }))).toEqual([RIGHT]);
  });

  test("observe mode counts a leak, and changes nothing", async () => {
    const results = [];
    const options = { mode: "observe", onResult: ({ result }) => results.push(result) };
    await unchanged({ text: LEAK }, options);
    await unchanged({ text: BROKEN }, options);
    await vi.waitFor(() =>
      expect(results).toMatchObject([{ repairs: [{ rule: "recover-qwen-xml-call" }] }, { outcome: "rejected" }]),
    );
  });
});

describe.each(DIALECTS)("%s", (dialect) => {
  test("prose goes at once, and a possible marker as soon as it proves to be prose", async () => {
    const said = ["First", ".\n", "<tool", "_call>", " is a tag, ", "then.\n", "<tool_c", "all>", "\n{"];
    const events = render(dialect, { text: "x".repeat(said.length), piece: 1 }, true);
    const first = events.findIndex((event) => event.includes('"x"'));
    const { readable, writable } = new TransformStream();
    const writer = writable.getWriter();
    const { post } = inMemory({ dialect }, () => chunked(readable));
    let seen = "";
    void writer.write(Buffer.from(events.slice(0, first).join("")));
    const reading = (async () => {
      for await (const chunk of (await post()).body) seen += Buffer.from(chunk);
    })();
    const released = [];
    for (const piece of said) {
      await writer.write(Buffer.from(events[first].replace('"x"', JSON.stringify(piece))));
      await new Promise(setImmediate);
      released.push(said.filter((sent) => seen.includes(JSON.stringify(sent))).length);
    }
    expect(released).toEqual([1, 2, 2, 2, 5, 6, 6, 6, 6]);
    // The stream breaks off, so what was held goes as it came.
    await writer.close();
    await reading;
    expect(seen).toContain('"\\n{"');
  });

  test("a stream that never says why it stopped gives no call", async () => {
    const events = render(dialect, { text: LEAK }, true);
    const sent = events
      .slice(
        0,
        events.findIndex((event) => STOP_EVENT.test(event)),
      )
      .join("");
    expect(await textOf(inMemory({ dialect }, () => chunked([sent])).post())).toBe(sent);
  });

  test("a recovered call is counted under its format's rule, goes back upstream, and its answer is learned", async () => {
    const { ask, requests } = await setUp({ dialect }, [{ text: LEAK }, { text: "Done." }], { store: "counts" });
    const [{ id }] = (await ask()).calls;
    await ask({ history: [{ ...call("read", RIGHT), id, result: "text" }] });
    expect(requests[1].text.split(id)).toHaveLength(3);
    await expect
      .poll(pairs, { timeout: 10_000 })
      .toMatchObject([{ tool: "read", calls: 1, repairedSucceeded: 1, rules: { "recover-qwen-xml-call": 1 } }]);
  });
});

test("Responses numbers its events without a gap, and its last event agrees with them", async () => {
  const way = { dialect: "responses", stream: true };
  const events = eventsIn(await textOf(served(way, [{ reasoning: "Hm.", text: `Reading.\n${LEAK}` }]).post()));
  expect(events.map(({ sequence_number }) => sequence_number)).toEqual([...events.keys()]);
  const done = events.filter(({ type }) => type === "response.output_item.done");
  expect(done.map(({ item }) => item)).toEqual(events.at(-1).response.output);
});

test("a message that Responses marks as incomplete gives no call", async () => {
  const body = render("responses", { text: LEAK }, false).replace('"completed"', '"incomplete"');
  expect(await textOf(inMemory({ dialect: "responses", stream: false }, () => chunked([body], false)).post())).toBe(
    body,
  );
});

test("Gemini 3 gets the signature that it takes for a call that it did not sign", async () => {
  const { raw } = await served({ dialect: "gemini", stream: false }, [{ text: LEAK }]).ask({ model: "gemini-3-pro" });
  expect(raw[0].candidates[0].content.parts).toMatchObject([{ thoughtSignature: "skip_thought_signature_validator" }]);
});
