import { describe, expect, test } from "vitest";
import { DIALECTS } from "../helpers/model-replies.js";
import { resultsIn } from "../helpers/model-requests.js";
import { bodyFor, filler, read, reads, sender, shell, step } from "./histories.js";

const MASK = { maskAbove: "4k" };
const failure = (label) => filler(`Error: ${label}`, 2000);

describe.each(DIALECTS)("%s", (dialect) => {
  const mask = (entries, context = MASK) => sender(dialect, context).send(entries);

  test("a request under the threshold keeps its bytes, and so does any with no threshold", async () => {
    expect((await mask(["go", ...reads(6)])).isUntouched).toBe(true);
    expect((await mask(["go", ...reads(60)], { window: "8k" })).isUntouched).toBe(true);
  });

  test("an old result gives way to a line that says what it was and how to get it back", async () => {
    const results = resultsIn((await mask(["go", step(shell("make -C\n  src", "a\n".repeat(900))), ...reads(8)])).body);
    expect(results.slice(0, 2)).toEqual([
      "[toolmend] Cleared to save context: the result of bash (make -C src), 900 lines, 1800 characters. Repeat the call if you need it and that is safe.",
      "[toolmend] Cleared to save context: the result of read (f0.ts), 1 line, 2000 characters. Read it again if you need it.",
    ]);
    expect(results.at(-1)).toBe(read("f7.ts").result);
  });

  test("the newest step stays, however large", async () => {
    const big = [read("a", 40_000), read("b", 40_000)];
    expect(resultsIn((await mask(["go", ...reads(5), step(...big)])).body).slice(-2)).toEqual(
      big.map(({ result }) => result),
    );
  });

  test("an error stays until a later call does the same thing well", async () => {
    const history = ["go", step(shell("npm test", failure("2 tests"), true)), step(shell("ls", "a")), ...reads(12)];
    expect((await mask(history)).text).toContain(failure("2 tests"));
    const { text } = await mask([...history, step(shell("npm test", "ok")), ...reads(6, 12)]);
    expect(text).not.toContain("2 tests");
    expect(text).toContain("the error of bash (npm test), 1 line, 2000 characters. A later call put it right.");
  });

  test("a failing test run stays though no exit code says so", async () => {
    const output = `${filler("run", 2000)}\nTests  3 failed | 10 passed`;
    expect(resultsIn((await mask(["go", step(shell("npm test", output)), ...reads(12)])).body)[0]).toBe(output);
  });

  test("Qwen Code's `Error: (none)` is no error", async () => {
    const output = `Command: make\nOutput: ${filler("built", 2000)}\nError: (none)\nExit Code: 0\nSignal: (none)`;
    expect((await mask(["go", step(shell("make", output)), ...reads(12)])).text).toContain("result of bash (make)");
  });

  const inFolder = (workdir, call) => ({ ...call, args: { ...call.args, workdir } });
  const failed = (command) => shell(command, failure("2 tests"), true);

  test.each([
    [
      "the same command in another folder",
      false,
      inFolder("api", failed("make")),
      inFolder("web", shell("make", "ok")),
    ],
    ["a run that goes on", false, failed("make"), shell("make", "Wall time: 1\nProcess running with session ID 3")],
    ["a run whose exit code a pipe hides", false, failed("make"), shell("make | tail -1", "done")],
    ["a run that shows other lines", true, failed("make 2>&1 | tail -30"), shell("make | tail -n 5", "ok")],
    ["a run that shows all lines", true, failed("make 2>&1 | tail -30"), shell("make", "ok")],
  ])("%s puts an error right: %s", async (_what, isPutRight, first, second) => {
    const { text } = await mask(["go", step(first), step(second), ...reads(12)]);
    expect(text.includes("2 tests")).toBe(!isPutRight);
  });

  test("a stub never ends in half a character, which providers refuse", async () => {
    const steps = [0, 1].map((more) => step(shell(`make${" ".repeat(314 + more)}😀😀`, filler("out", 2000))));
    expect((await mask(["go", ...steps, ...reads(12)])).text).not.toContain("\\ud83d");
  });

  test.each([
    ["The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:", true],
    ["The user rejected permission to use this specific tool call with the following feedback:", true],
    ["built\n<system-reminder>\nThe user sent a new message while you were working:", false],
  ])("the user's words stay after %j", async (lead, isError) => {
    const words = filler("Use the staging database.", 600);
    const entries = ["go", step(shell("make", `${lead}\n${words}`, isError)), step(shell("make", "ok")), ...reads(12)];
    for (const context of [MASK, { resetAbove: "4k" }]) expect((await mask(entries, context)).text).toContain(words);
  });

  test("a failed call that was put right loses its long arguments and keeps its short error", async () => {
    const edit = (old, result, isError) => ({ name: "edit", args: { path: "a.ts", old }, result, isError });
    const failed = step(edit(filler("WRONG", 3000), "Error: no such text", true));
    const { text } = await mask(["go", failed, step(edit(filler("RIGHT", 3000), "done")), ...reads(10)]);
    expect(text).not.toContain("WRONG");
    expect(text).toContain("Error: no such text");
    expect(text).toContain(filler("RIGHT", 3000));
    expect((await mask(["go", failed, ...reads(10)])).text).toContain(filler("WRONG", 3000));
  });

  test("a call too garbled to name its file is put right by the tool's next success", async () => {
    const garbled = { name: "write", args: { body: filler("WRONG", 3000) }, result: "Error: no path", isError: true };
    const good = { name: "write", args: { path: "a.ts", content: "x" }, result: "done" };
    expect((await mask(["go", step(garbled), step(good), ...reads(10)])).text).not.toContain("WRONG");
  });

  test.each([
    "AskUserQuestion",
    "question",
    "request_user_input",
    "mcp__ui__ask_user",
    "ExitPlanMode",
    "Skill",
    "activate_skill",
  ])("the result of %s holds instructions, and stays", async (name) => {
    const result = filler("Use tabs.", 2000);
    for (const context of [MASK, { resetAbove: "4k" }])
      expect((await mask(["go", step({ name, args: {}, result }), ...reads(12)], context)).text).toContain(result);
  });

  test("masking waits until it frees enough to be worth the cache", async () => {
    const thinking = Array.from({ length: 12 }, (_, index) => ({
      text: filler("so", 2000),
      calls: [shell(`t${index}`, "ok")],
    }));
    expect((await mask(["go", ...reads(1), ...thinking])).isUntouched).toBe(true);
  });

  test("observe mode and Claude models are left alone, with one warning", async () => {
    for (const [options, model, reason] of [
      [{ mode: "observe" }, "m1", "observe mode changes nothing"],
      [{}, "claude-sonnet-5", "an edit could void the model's signed thinking"],
    ]) {
      const { send, warnings } = sender(dialect, { ...MASK, resetAbove: "5k" }, options);
      for (const count of [20, 21]) expect((await send(["go", ...reads(count)], { model })).isUntouched).toBe(true);
      expect(warnings).toEqual([`a request goes on whole despite maskAbove and resetAbove, since ${reason}`]);
    }
  });

  test("the user's own words stay though they pass the threshold, with one warning", async () => {
    const { send, warnings } = sender(dialect, { ...MASK, resetAbove: "4k" });
    const words = filler("spec", 20_000);
    for (const count of [0, 20]) expect((await send([words, ...reads(count)])).text).toContain(words);
    expect(warnings).toEqual([
      expect.stringMatching(/own words alone take about 5,0\d\d tokens, more than resetAbove/),
    ]);
  });
});

test("signed thinking, and a history that the server keeps, are left alone", async () => {
  const signed = bodyFor("messages", ["go", { reasoning: "hm", calls: [read("a")] }, ...reads(20)]);
  signed.messages[1].content[0].signature = "c2ln";
  expect((await sender("messages", MASK).send(signed)).isUntouched).toBe(true);
  const { send, warnings } = sender("responses", MASK);
  expect((await send({ ...bodyFor("responses", ["go", ...reads(20)]), store: undefined })).isUntouched).toBe(true);
  expect(warnings).toEqual([expect.stringContaining("without `store: false`")]);
});

const data = "A".repeat(400_000);

test.each([
  ["chat", { type: "image_url", image_url: { url: `data:image/png;base64,${data}` } }],
  ["responses", { type: "input_file", file_data: data }],
  ["messages", { type: "document", source: { type: "base64", data } }],
  ["gemini", { inlineData: { mimeType: "image/png", data } }],
])("%s: an image or a file costs the same whatever its bytes", async (dialect, part) => {
  const body = bodyFor(dialect, ["go", ...reads(4)]);
  const user = (body.messages ?? body.input ?? body.contents).find(({ role }) => role === "user");
  user[user.parts ? "parts" : "content"] = [part];
  const { send, warnings } = sender(dialect, MASK);
  expect((await send(body)).isUntouched).toBe(true);
  expect(warnings).toEqual([]);
});

test("ollama: images beside the text cost the same whatever their bytes, and go with a masked result", async () => {
  const { send } = sender("ollama", MASK);
  const short = bodyFor("ollama", ["go", ...reads(4)]);
  short.messages[1].images = [data];
  expect((await send(short)).isUntouched).toBe(true);
  const long = bodyFor("ollama", ["go", step(read("shot.png", 10)), ...reads(16)]);
  long.messages[3].images = [data];
  expect((await send(long)).messages[3]).toEqual({
    ...long.messages[3],
    images: undefined,
    content: expect.stringContaining("Cleared"),
  });
});

test("a tool's own JSON is not taken for files", async () => {
  const body = bodyFor("gemini", ["go", ...reads(4)]);
  body.contents[2].parts[0].functionResponse.response = { entries: Array(20).fill({ type: "file" }) };
  expect((await sender("gemini", MASK).send(body)).isUntouched).toBe(true);
});

test("an old screenshot is masked too", async () => {
  const body = bodyFor("messages", ["go", step({ name: "screenshot", args: {}, result: "" }), ...reads(8)]);
  body.messages[2].content[0].content = [{ type: "image", source: { type: "base64", data } }];
  expect(resultsIn((await sender("messages", MASK).send(body)).body)[0]).toContain(
    "the result of screenshot, no text.",
  );
});

test("where a client puts its cache marks decides nothing", async () => {
  const plain = bodyFor("messages", ["go", ...reads(7)]);
  const marked = structuredClone(plain);
  marked.messages[0].content = [{ type: "text", text: "go", cache_control: { type: "ephemeral", ttl: "1h" } }];
  const outcomes = new Set();
  for (let maskAbove = 3600; maskAbove < 3720; maskAbove += 6) {
    const [first, second] = [
      await sender("messages", { maskAbove }).send(plain),
      await sender("messages", { maskAbove }).send(marked),
    ];
    expect(second.isUntouched).toBe(first.isUntouched);
    outcomes.add(first.isUntouched);
  }
  expect(outcomes.size).toBe(2);
});

test("a free-text call keeps its text", async () => {
  const patch = (label) => `*** Begin Patch\n*** Update File: a.ts\n${filler(label, 3000)}\n*** End Patch`;
  const body = bodyFor("responses", ["go", ...reads(12)]);
  const pair = (call_id, output) => [
    { type: "custom_tool_call", call_id, name: "apply_patch", input: patch(call_id) },
    { type: "custom_tool_call_output", call_id, output },
  ];
  body.input.splice(2, 0, ...pair("first", failure("no match")), ...pair("second", "Done"));
  const { messages } = await sender("responses", MASK).send(body);
  expect(messages[2]).toEqual(body.input[2]);
  expect(messages[3].output).toContain("the error of apply_patch (a.ts)");
});

test.each([
  ["none has an id", [undefined, undefined], [undefined, undefined]],
  ["only the results have ids", [undefined, undefined], ["x", "y"]],
  ["only the calls have ids", ["x", "y"], [undefined, undefined]],
  ["all share an id", ["call_0", "call_0"], ["call_0", "call_0"]],
])("results pair with their calls in order when %s", async (_what, ofCalls, ofResults) => {
  const body = bodyFor("gemini", ["go", step(read("a"), read("b", 3000)), ...reads(12)]);
  for (const place of [0, 1]) {
    body.contents[1].parts[place].functionCall.id = ofCalls[place];
    body.contents[2].parts[place].functionResponse.id = ofResults[place];
  }
  expect((await sender("gemini", MASK).send(body)).text).toMatch(/\(a\), 1 line, 2000.*\(b\), 1 line, 3000/);
});
