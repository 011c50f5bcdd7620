// Kinds of fault that SmolLM2-360M made on a real server, written anew for our own tools.
import { expect, test } from "vitest";
import { listener } from "./recover.js";

const callsIn = async (json) => (await listener()({ text: `<tool_call>\n${json}\n</tool_call>` })).calls;

test.each([
  ["a schema's type beside the arguments", '{"name": "run", "arguments": {"command": "ls"},"type":"object"}'],
  ["a comma after the call", '{"name": "run", "arguments": {"command": "ls"}},'],
])("%s is recovered", async (_name, json) => {
  expect(await callsIn(json)).toEqual([{ name: "run", arguments: { command: "ls" } }]);
});

test.each([
  ["an argument that has slipped out", '{"name": "run", "arguments": {"command": "rm a"},"dry_run": true}'],
  ["two calls pressed into one", '{"name": "run", "arguments": {"command": "ls", "command": "pwd"}}'],
  ["a schema copied as the value", '{"name": "run", "arguments": {"command": {"type": "string"}}}'],
  [
    "a value as its schema's description",
    '{"name": "run", "arguments": {"command": {"type":"string","description":"ls"}}}',
  ],
  ["an invented tool with a real one's arguments", '{"name": "greet", "arguments": {"path": "a.py", "content": "x"}}'],
  ["a sum for a number", '{"name": "run", "arguments": {"command": "ls", "timeout": 25 * 60}}'],
  ["digits without end", `{"name": "run", "arguments": {"command": "ls", "timeout": 1${"0".repeat(40)}`],
])("%s does not run", async (_name, json) => {
  expect(await callsIn(json)).toEqual([]);
});
