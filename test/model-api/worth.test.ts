import { describe, expect, test } from "vitest";
import { ALL_WAYS, setUp } from "../helpers/model.js";
import { call, HOPELESS, REPAIRABLE, VALID } from "../helpers/model-requests.js";
import { cliJson } from "../helpers/processes.js";
import { pairs } from "../helpers/store.js";

const MISNAMED = call("Read", { paths: ["a.md"] });
const LEAK = '<tool_call>\n{"name":"read","arguments":{"paths":["a.md"]}}\n</tool_call>';
const counted = (expected) => expect.poll(() => pairs({ tool: "read" })).toMatchObject([expected]);

describe.each(ALL_WAYS.filter(({ stream, shell }) => !stream && shell !== "fetch"))("$shell, $dialect", (way) => {
  test("a failure gets its cause from the next request, with counts alone", async () => {
    const id = "call_0123456789abcdef";
    const { ask } = await setUp(way, [{ calls: [{ ...VALID, id }] }, { text: "Oh." }], { store: "counts" });
    await ask();
    await ask({ history: [{ ...VALID, id, result: "Path not found: a.md", isError: true }] });
    await counted({ failed: 1, slips: 1, causes: { "file-not-found": 1 } });
  });
});

test.each([
  ["a wrong name", [{ calls: [MISNAMED] }], 1],
  ["broken JSON", [{ calls: [call("read", '{"paths":["a.md"],}')] }], 1],
  ["a leaked call", [{ text: LEAK }], 1],
  ["two faulty calls in one reply", [{ calls: [MISNAMED, call("READ", { paths: ["b.md"] })] }], 1],
  ["a missing field that a retry put right", [{ calls: [HOPELESS] }, { calls: [VALID] }], 1],
  ["an empty reply whose retry needs a repair", [{ text: "" }, { calls: [MISNAMED] }], 1],
  ["a retry that failed", [{ calls: [HOPELESS] }], 0],
  ["a value that a client might have taken", [{ calls: [REPAIRABLE] }], 0],
])("the turns saved by %s", async (_what, replies, savedTurns) => {
  const script = replies.map((reply) => ({ ...reply, promptTokens: 700 }));
  await (await setUp({}, script, { store: "counts" })).ask();
  await counted({});
  expect((await cliJson(["stats"])).worth).toMatchObject({ savedTurns, savedTokens: 700 * savedTurns });
});

test.each([
  ["Error: no such user", 0],
  ["Exit code 1\n2 failed", 1],
])("a repaired call whose tool answers %j has saved %i turns", async (result, savedTurns) => {
  const id = "call_0123456789abcdef";
  const { ask } = await setUp({}, [{ calls: [{ ...MISNAMED, id }] }, { text: "Oh." }], { store: "counts" });
  await ask();
  await ask({ history: [{ ...VALID, id, result }] });
  await counted({ failed: 1, savedTurns });
});

test("observe mode saves nothing", async () => {
  await (await setUp({}, [{ calls: [MISNAMED] }], { store: "counts", mode: "observe" })).ask();
  await counted({ repaired: 1, savedTurns: 0 });
});
