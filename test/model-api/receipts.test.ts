// Each result goes to its own call, also where a server uses one id again and again.
import { expect, test } from "vitest";
import { setUp, textOf } from "../helpers/model.js";
import { REPAIRABLE, VALID } from "../helpers/model-requests.js";
import { storedCalls } from "../helpers/store.js";

const FAILED = { result: "Error: locked" };
const failures = () => storedCalls().filter(({ error }) => error);
/** The client gets the same call from both, so only the outcome tells them apart. */
const twins = (id) => [VALID, REPAIRABLE].map((sent) => ({ calls: [{ ...sent, id }] })).concat({ text: "Done." });

test.each(["call_0", "functions.read:0", "call_readmultiplefiles_1"])("with the id %s, by the task", async (id) => {
  const { ask } = await setUp({}, twins(id), { store: "calls" });
  for (const task of ["first", "second"]) await ask({ history: [task] });
  await ask({ history: ["second", { ...VALID, id, ...FAILED }] });
  expect(failures()).toMatchObject([{ outcome: "repaired" }]);
});

test("with one model and one opening, by the arguments", async () => {
  const [first, second] = ["a", "b"].map((path) => ({ ...VALID, args: `{"paths":["${path}"]}`, id: "call_0" }));
  const { ask } = await setUp({}, [{ calls: [first] }, { calls: [second] }, { text: "Done." }], { store: "calls" });
  await ask();
  await ask();
  await ask({ history: [{ ...second, ...FAILED }] });
  expect(JSON.stringify(failures().map((call) => call.arguments))).toMatch(/^[^,]*"b\\?"[^,]*$/);
});

test("with the same call too, by the client's name for the conversation", async () => {
  const { post } = await setUp({}, twins("call_0"), { store: "calls" });
  const send = (session, history) => textOf(post({ history }, { headers: { "session-id": session } }));
  await send("a");
  await send("b");
  await send("b", [{ ...VALID, id: "call_0", ...FAILED }]);
  expect(failures()).toMatchObject([{ outcome: "repaired" }]);
});

test("where the client rewrites the user's message, by the model", async () => {
  const { ask } = await setUp({}, twins("call_0"), { store: "calls" });
  for (const model of ["m1", "m2"]) await ask({ model });
  await ask({ model: "m2", history: ["rewritten", { ...VALID, id: "call_0", ...FAILED }] });
  expect(failures()).toMatchObject([{ model: "m2" }]);
});

test.each([
  ["previous_response_id", (serial) => ({ previous_response_id: `resp_${serial}` }), () => ({})],
  ["conversation", (serial) => ({ conversation: `c${serial}` }), (serial) => ({ conversation: `c${serial}` })],
])("where the server keeps the history, by %s", async (_, later, opening) => {
  const script = [...twins("call_0").slice(0, 2), ...twins("call_0").slice(0, 1), { text: "Done." }];
  const { ask } = await setUp({ dialect: "responses" }, script, { store: "calls" });
  for (const serial of [1, 2, 3]) await ask({ extra: { store: true, ...opening(serial) } });
  const input = [{ type: "function_call_output", call_id: "call_0", output: FAILED.result }];
  // A client may send a request twice.
  for (const _try of [1, 2]) await ask({ extra: { store: true, input, ...later(2) } });
  expect(failures()).toMatchObject([{ outcome: "repaired" }]);
});
