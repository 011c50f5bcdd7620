// What a process that runs for long must get through. Each script runs apart, so that it can collect garbage.
import { expect, test } from "vitest";
import { built, run, script } from "../helpers/processes.js";

async function printedBy(source) {
  const prelude = `import { repairFetch } from "${built("fetch/index.js")}";
    const post = async (send, body) =>
      (await send("http://127.0.0.1/v1/chat/completions", { method: "POST", body: JSON.stringify(body) })).text();`;
  const { stdout, stderr } = await run(script(prelude + source, "--expose-gc"));
  expect(stderr).toBe("");
  return JSON.parse(stdout);
}

test("a list of models that never comes is given up, however often garbage is collected", async () => {
  const printed = await printedBy(`
    const collecting = setInterval(gc, 200);
    setTimeout(() => process.exit(), 20_000).unref();
    const fetch = async (_, { method, signal }) => {
      if (method === "POST") return Response.json({ choices: [{ message: { content: "Hi." }, finish_reason: "stop" }] });
      signal.addEventListener("abort", () => console.log(true) ?? clearInterval(collecting));
      return new Promise(() => {});
    };
    await post(repairFetch({ fetch }), { model: "m", messages: [] });`);
  expect(printed).toBe(true);
});

test("valid calls that are never answered are let go", async () => {
  const kept = await printedBy(`
    let count = 0;
    const fetch = async () => {
      const call = { name: "write", arguments: JSON.stringify({ content: String(++count).padEnd(400_000, " word") }) };
      const message = { tool_calls: [{ id: "call_0", type: "function", function: call }] };
      return Response.json({ choices: [{ message, finish_reason: "tool_calls" }] });
    };
    const parameters = { type: "object", properties: { content: { type: "string" } }, required: ["content"] };
    const tools = [{ type: "function", function: { name: "write", parameters } }];
    const results = [];
    const onResult = ({ call }) => results.push(new WeakRef(call));
    const send = repairFetch({ fetch, onResult, store: "calls", context: { window: 1e6 } });
    while (count < 60) await post(send, { model: "m", messages: [], tools });
    await new Promise(setImmediate);
    gc();
    console.log(results.filter((result) => result.deref()).length);
    await post(send, { model: "m", messages: [], tools });`);
  expect(kept).toBeLessThan(25);
});

test("a receipt does not keep its request's results alive", async () => {
  const megabytes = await printedBy(`
    const call = { id: "call_0", type: "function", function: { name: "read", arguments: "{}" } };
    const fetch = async () => Response.json({ choices: [{ message: { tool_calls: [call] }, finish_reason: "tool_calls" }] });
    const send = repairFetch({ fetch, store: "off" });
    const tools = [{ type: "function", function: { name: "read", parameters: { type: "object" } } }];
    const result = { role: "tool", tool_call_id: "call_0", content: "word ".repeat(400_000) };
    const body = { model: "m", tools, messages: [{ role: "assistant", tool_calls: [call] }, result] };
    const used = () => gc() ?? process.memoryUsage().heapUsed / 1e6;
    const before = used();
    for (let count = 0; count < 40; count++) await post(send, body);
    console.log(used() - before);
    await post(send, body);`);
  expect(megabytes).toBeLessThan(40);
});
