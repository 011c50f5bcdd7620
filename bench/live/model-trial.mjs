// Has the live model do the tasks of `toolmend check` behind each contestant, and prints the outcomes as JSON.
// Usage, in namespaces of its own: node model-trial.mjs SERVER FOLDER
import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { attempt } from "../../dist/commands/check/attempt.js";
import { Chat } from "../../dist/commands/check/chat.js";
import { TASKS } from "../../dist/commands/check/tasks.js";
import { CLI, local } from "../processes.mjs";
import { serve } from "../servers/real-servers.mjs";
import { GGUF, LIVE_DIR, MODEL } from "./install.mjs";
import { madeUpCalls } from "./lacking-calls.mjs";
import { startContestants } from "./peers.mjs";
import { MAX_OUTPUT_TOKENS, startRecordingProxy } from "./recording-proxy.mjs";

const [name, folder] = process.argv.slice(2);
const isOllama = name === "ollama";
const env = { HOME: folder };
mkdirSync(folder, { recursive: true });
symlinkSync(GGUF, join(folder, `${MODEL.name}.gguf`));
writeFileSync(join(folder, "Modelfile"), `FROM ${GGUF}\n${readFileSync(local("live/Modelfile"))}`);
const flags = isOllama ? [] : ["--chat-template-file", local("live/template.jinja")];
const server = await serve(name, folder, MODEL.name, { flags });
const proxy = await startRecordingProxy(server.origin, join(LIVE_DIR, "replies", name), { recordsLogprobs: isOllama });
const { contestants, stop } = await startContestants(proxy.origin, name, env);

const settings = { model: MODEL.name, temperature: 0, max_tokens: MAX_OUTPUT_TOKENS };
const chats = Object.entries(contestants).map(([contestant, { origin, send }]) => [
  contestant,
  new Chat(send, `${origin}/v1/chat/completions`, settings),
]);
const runs = Object.fromEntries(chats.map(([contestant]) => [contestant, []]));
// Task by task, so that the server has the prompt cached for all.
for (const task of TASKS)
  for (const [contestant, chat] of chats) {
    const { ending } = await attempt(task, chat);
    runs[contestant].push({ task: task.name, ending, ...proxy.takeCost() });
  }
const madeUp = {};
// llama.cpp's grammar lets no call lack a field.
if (isOllama) for (const [contestant, chat] of chats) madeUp[contestant] = await madeUpCalls(chat, proxy);
// Ollama states the window only of a loaded model, and recorded replies load none.
if (isOllama)
  await fetch(`${server.origin}/api/generate`, { method: "POST", body: JSON.stringify({ model: MODEL.name }) });
const command = [CLI, "check", "--upstream", `${proxy.origin}/v1`, "--model", MODEL.name];
const { stdout } = await promisify(execFile)(process.execPath, command, { env });
console.log(JSON.stringify({ runs, madeUp, report: stdout.replaceAll(proxy.origin, server.origin) }));
stop();
proxy.close();
await server.stop();
