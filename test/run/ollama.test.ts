import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { ollamaAddress } from "../../src/commands/run/ollama.js";
import { tempFolder } from "../helpers/files.js";
import { startModel } from "../helpers/model.js";
import { REPAIRABLE, requestFor } from "../helpers/model-requests.js";
import { cli, script } from "../helpers/processes.js";

test.each([
  [undefined, "http://127.0.0.1:11434"],
  ["0.0.0.0", "http://127.0.0.1:11434"],
  ["0.0.0.0:9000", "http://127.0.0.1:9000"],
  ["http://0.0.0.0:9000", "http://127.0.0.1:9000"],
  [":9000", "http://127.0.0.1:9000"],
  ["::", "http://[::1]:11434"],
  ["[::]:9000", "http://[::1]:9000"],
  [' "box.test" ', "http://box.test:11434"],
  ["box.test/ollama", "http://box.test:11434/ollama"],
  ["https://box.test", "https://box.test"],
  ["ollama.com", "https://ollama.com"],
])("OLLAMA_HOST=%s means %s", (value, address) => expect(ollamaAddress(value)).toBe(address));

const program = script(`
  import { Ollama } from ${JSON.stringify(pathToFileURL("node_modules/ollama/dist/index.mjs"))};
  new Ollama({ host: process.env.OLLAMA_HOST })
    .chat(${JSON.stringify(requestFor("ollama").body)})
    .then(({ message }) => console.log(JSON.stringify(message.tool_calls[0].function.arguments)));
`);
const chats = ({ requests }) => requests.filter(({ path }) => path === "/api/chat").length;

test.each([
  ["no --upstream", undefined, [1, 0]],
  ["another server as --upstream", "{}", [1, 0]],
  ["an Ollama as --upstream", '{"version":"0.24.0"}', [0, 1]],
])("with %s, the official client reaches the right server and gets a repaired call", async (_, version, counts) => {
  const own = await startModel("ollama", [{ calls: [REPAIRABLE] }]);
  const other = await startModel("ollama", [version, { calls: [REPAIRABLE] }]);
  const flags = version ? ["--upstream", `${other.url}/v1`] : [];
  const env = { OLLAMA_HOST: own.url.replace("http://", "") };
  const { stdout, stderr } = await cli(["run", ...flags, "--", ...program], { cwd: tempFolder(), env });
  expect([JSON.parse(stdout), [own, other].map(chats)]).toEqual([{ paths: ["a.md"] }, counts]);
  expect(stderr).toMatch(/^toolmend: repaired 1 of 1 /);
});
