// Prints what one server sends for a few of the puppet's replies, in every dialect, streamed and whole, as JSON.
// Usage, in namespaces of its own: node capture-replies.mjs SERVER FOLDER
import { join } from "node:path";
import { ask } from "./clients.mjs";
import { SERVERS, startServer } from "./real-servers.mjs";
import { cueFor, FAULTS_SCRIPT } from "./scripts.mjs";

const [name, folder] = process.argv.slice(2);
const { dialects, hasGrammar } = SERVERS[name];
const PROMPTS = {
  retried: "[toolmend]",
  nameless: cueFor("valid"),
  overflow: `${cueFor("valid")} ${"0123456789".repeat(6000)}`,
};
const captures = [];

async function capture({ origin }, dialect, stream, reply, logprobs) {
  async function recording(input, init) {
    const response = await fetch(input, init);
    const [{ status, headers }, body] = [response, await response.clone().text()];
    captures.push({ server: name, dialect, stream, reply, logprobs, status, type: headers.get("content-type"), body });
    return response;
  }
  const count = captures.length;
  const hosted = reply === "nameless" ? [{ type: "web_search" }] : undefined;
  const prompt = PROMPTS[reply] ?? cueFor(reply);
  await ask(dialect, { origin, fetch: recording }, prompt, { stream, logprobs, hosted }).catch((error) => {
    // Many of these replies make the client throw.
    if (captures.length === count) throw error;
  });
}

const forms = dialects.flatMap((dialect) => [false, true].map((stream) => [dialect, stream]));
const server = await startServer(name, folder, FAULTS_SCRIPT);
for (const [dialect, stream] of forms) {
  for (const reply of ["valid", "link", "leak", "empty", "retried", "overflow", ...(hasGrammar ? [] : ["comma"])])
    await capture(server, dialect, stream, reply);
  if (!hasGrammar && ["chat", "ollama"].includes(dialect)) await capture(server, dialect, stream, "comma", true);
  if (!hasGrammar && dialect === "responses") await capture(server, dialect, stream, "nameless");
}
await server.stop();

// Ollama can hang after an error of this parser, so each request gets a new server.
for (const [dialect, stream] of hasGrammar ? [] : forms) {
  const strict = await startServer(name, join(folder, "strict"), FAULTS_SCRIPT, { parser: "qwen3-coder" });
  await capture(strict, dialect, stream, "unclosed");
  await strict.stop();
}
console.log(JSON.stringify(captures));
