// Sends the Python clients faulty calls, and prints what became of each, as JSON.
// Usage, in a network namespace that has only loopback: node trial.mjs PYTHON FOLDER direct|run
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { CLI, local } from "../processes.mjs";
import { projectIn, runProgram, writeHome } from "../run-agent.mjs";
import { startModel } from "../scripted-model.mjs";

const RIGHT = { paths: ["a.md"] };
const text = JSON.stringify;
const call = (args, name = "read") => ({
  calls: [{ id: "call_1", name, args: typeof args === "string" ? args : text(args) }],
});
const FAULTS = {
  valid: [call(RIGHT)],
  null: [call({ ...RIGHT, limit: null })],
  list: [call({ paths: "a.md" })],
  "list-as-text": [call({ paths: '["a.md"]' })],
  name: [call(RIGHT, "Read")],
  comma: [call('{"paths":["a.md"],}')],
  retry: [call({ limit: 5 }), call(RIGHT)],
  leak: [{ text: `<tool_call>\n${text({ name: "read", arguments: RIGHT })}\n</tool_call>` }],
};

const [python, folder, way] = process.argv.slice(2);
const scripts = new Map();
const notSent = new Set();
const model = await startModel(({ model: name, stream }, { url }) => {
  const [fault] = name.split(".");
  // These carry arguments as an object, which cannot be broken.
  if (fault === "comma" && (url.includes("/api/chat") || (url.includes("/messages") && !stream))) notSent.add(name);
  if (!scripts.has(name)) scripts.set(name, notSent.has(name) ? [] : [...FAULTS[fault]]);
  return scripts.get(name).shift() ?? { text: "All done." };
});
writeHome(folder);
const command = [python, local("python/clients.py"), ...Object.keys(FAULTS)];
await runProgram(way === "run" ? [process.execPath, CLI, "run", "--", ...command] : command, folder, {
  OPENAI_BASE_URL: `${model.url}/v1`,
  OPENAI_API_KEY: "dummy",
  ANTHROPIC_BASE_URL: model.url,
  ANTHROPIC_API_KEY: "dummy",
  OLLAMA_HOST: model.url,
  // LiteLLM's own variables, and pydantic-ai's.
  ANTHROPIC_API_BASE: model.url,
  OLLAMA_API_BASE: model.url,
  OLLAMA_BASE_URL: `${model.url}/v1`,
  LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS: "True",
  LITELLM_LOCAL_MODEL_COST_MAP: "True",
});
model.close();

const results = JSON.parse(readFileSync(join(projectIn(folder), "results.json"), "utf8"))
  .filter(({ model: name }) => !notSent.has(name))
  .map(({ client, model: name, calls, error }) => ({
    client,
    fault: name.split(".")[0],
    isRight: isDeepStrictEqual(calls, [["read", RIGHT]]),
    seen: error ?? text(calls),
  }));
const broken = results.find(({ fault, isRight }) => fault === "valid" && !isRight);
if (broken) throw new Error(`${broken.client} did not even read the valid call: ${broken.seen}`);
console.log(text(results.filter(({ fault }) => fault !== "valid")));
