import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { converse } from "../examples/openai-loop.mjs";
import { tempFile, tempFolder } from "./helpers/files.js";
import { startModel } from "./helpers/model.js";
import { call, resultsIn } from "./helpers/model-requests.js";
import { referenceServer, run } from "./helpers/processes.js";
import { list, open, string } from "./helpers/schemas.js";
import { pairs } from "./helpers/store.js";

test("the demo shows both routes and the counts", async () => {
  const { stdout } = await run([process.execPath, "examples/demo.mjs"]);
  expect(stdout).toMatch(/direct +plan\.md: "Sow in June.*\n +toolmend notes\.md: .*plan\.md: "Sow in May/);
  expect(stdout).toMatch(/demo-model +write_file +2 +100% +50% +100% +1\n.*problems: missing 1/);
  expect(stdout).toMatch(/direct +Bash \{'command.*\n +toolmend bash \{"command":"npm test","timeout":60\}/);
  expect(stdout).toMatch(/demo-model +bash +1 +100% +0% +100% +1/);
});

test("the MCP client example repairs its call", async () => {
  const folder = dirname(tempFile("plan.md", "Sow in May."));
  const { stdout } = await run([process.execPath, "examples/mcp-client.mjs", ...referenceServer("filesystem", folder)]);
  expect(stdout).toMatch(/Sow in May.*even for one value/s);
});

test("the OpenAI-style loop runs what is repaired, explains what is not, and keeps no broken call", async () => {
  const tool_calls = ["{paths: 'a'}", '{"head":1}', '{"paths": ["b'].map((text, id) => ({
    id,
    function: { name: "read", arguments: text },
  }));
  const replies = [{ tool_calls }, { content: "done" }];
  const messages = [];
  const tools = [{ type: "function", function: { name: "read", parameters: open({ paths: list(string) }) } }];
  await converse({
    model: "m1",
    tools,
    messages,
    complete: () => ({ choices: [{ message: replies.shift() }] }),
    run: (_, args) => JSON.stringify(args),
  });
  expect(messages.slice(1, 4).map(({ content }) => content)).toEqual([
    '{"paths":["a"]}',
    expect.stringContaining("was not run"),
    expect.stringMatching(/was not run.*You sent: \{"paths": \["b$/s),
  ]);
  expect(messages[0].tool_calls.map((past) => past.function.arguments)).toEqual([
    '{"paths":["a"]}',
    '{"head":1}',
    "{}",
  ]);
  await expect.poll(pairs, { timeout: 10_000 }).toMatchObject([{ model: "m1", repairedSucceeded: 1, rejected: 2 }]);
});

const FAULTY_WEATHER = { calls: [call("weather", "{'cities': 'Oslo'}")] };
const runAgainst = (example, { url }) =>
  run([process.execPath, `examples/${example}.mjs`, `${url}/v1`, "m1"], {
    env: {
      OPENAI_API_KEY: "none",
      LANGSMITH_TRACING: "false",
      LANGSMITH_TRACING_V2: "false",
      LANGCHAIN_TRACING: "false",
      LANGCHAIN_TRACING_V2: "false",
    },
  });

test("the LangChain example runs a call that LangChain could not have parsed", async () => {
  const model = await startModel("chat", [FAULTY_WEATHER]);
  expect(await runAgainst("langchain", model)).toMatchObject({ code: 0, stdout: "Oslo: sunny\n" });
});

test("the Agents SDK example gets through a hopeless call and a faulty one, and sees neither", async () => {
  const model = await startModel("responses", [{ calls: [call("weather", {})] }, FAULTY_WEATHER, { text: "Sunny." }]);
  expect(await runAgainst("openai-agents", model)).toMatchObject({ code: 0, stdout: "Sunny.\n", stderr: "" });
  expect(resultsIn(model.requests[2].body)).toEqual(["Oslo: sunny"]);
});

test("the import check refuses an upward import, and I/O behind the main entry", async () => {
  const root = tempFolder();
  mkdirSync(join(root, "mender"));
  writeFileSync(
    join(root, "mender", "a.ts"),
    'import "../mcp/index.js";\nimport { x } from "node:fs";\nimport { y } from "../json/text.js";',
  );
  const { code, stderr } = await run([process.execPath, "scripts/check-imports.mjs", root]);
  expect([code, stderr.trim().split("\n").length]).toEqual([1, 2]);
});
