// Writes data/agent-tools.json: the structure of the tools that the real agents offer a scripted model.
// Run it after a build, with the agents to refresh as arguments, or none for all. It needs what the benchmark's
// section `agents` needs, and takes the current versions from bench/agent-setups.mjs.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { AGENTS, programIn } from "../bench/agent-setups.mjs";
import { ISOLATED, install, missingRequirement } from "../bench/install-agents.mjs";
import { runProgram, writeHome } from "../bench/run-agent.mjs";
import { startModel } from "../bench/scripted-model.mjs";
import { definitionsIn } from "../dist/logs/state/definitions.js";
import { structureOf } from "../dist/schema/structure.js";

const FILE = "data/agent-tools.json";
const OLD_CLAUDE = { bin: ".bin/claude" };
const OPENCODE_EXTRAS = { OPENCODE_EXPERIMENTAL_LSP_TOOL: 1, OPENCODE_ENABLE_EXA: 1, OPENCODE_ENABLE_QUESTION_TOOL: 1 };

// Further runs of each agent bring out its optional tools, and those that only older versions have.
// `args` go before the usual ones. Of two tools with one name, that of the earlier run is kept.
const RUNS = {
  claude: [
    { env: { ENABLE_TOOL_SEARCH: false, CLAUDE_CODE_ENABLE_TASKS: 1, CLAUDE_CODE_ENABLE_TODO_TOOLS: 1 } },
    { args: ["--tools=Glob,Grep,TodoWrite,AskUserQuestion,EnterPlanMode,ExitPlanMode,TaskOutput,LSP"] },
    { ...OLD_CLAUDE, install: "@anthropic-ai/claude-code@2.0.76" },
    { ...OLD_CLAUDE, install: "@anthropic-ai/claude-code@1.0.80" },
  ],
  codex: [
    { args: ["-c", "model=gpt-5.4", "-c", "tools.update_plan.enabled=true", "--enable", "request_permissions_tool"] },
    { args: ["--enable", "multi_agent_v2", "--enable", "code_mode"] },
    { install: "@openai/codex@0.63.0" },
    { install: "@openai/codex@0.63.0", args: ["-c", "model=gpt-5.1-codex"] },
  ],
  copilot: [{ env: { COPILOT_MODEL: "gpt-5.4", COPILOT_PROVIDER_WIRE_API: "responses" } }],
  gemini: [{ install: "@google/gemini-cli@0.12.0" }],
  hermes: [],
  opencode: [
    { env: OPENCODE_EXTRAS },
    { env: { OPENCODE_CONFIG_CONTENT: '{"model":"mock/gpt-5","provider":{"mock":{"models":{"gpt-5":{}}}}}' } },
    { install: "opencode-ai@1.1.11" },
  ],
  pi: [{ args: ["--tools", "read,bash,powershell,edit,write,grep,find,ls,codemode,tool_search"] }],
  qwen: [{ install: "@qwen-code/qwen-code@0.8.2" }],
};

const runsOf = (name) => [{}, ...RUNS[name]].map((run) => ({ ...AGENTS[name], ...run }));
const folderOf = (name, run) => (run.install === AGENTS[name].install ? name : run.install.replace("/", "+"));

/** Qwen Code names its deferred tools in the prompt, and gives their schemas only as the result of a search. */
function searchesFor(body) {
  const names = Array.from(JSON.stringify(body.messages ?? "").matchAll(/\\n- \\"(\w+)\\": /g), (match) => match[1]);
  return names.map((name) => ({ id: name, name: "tool_search", args: JSON.stringify({ query: `select:${name}` }) }));
}

function searchResultsIn({ messages = [] }) {
  const texts = messages
    .filter(({ role }) => role === "tool")
    .flatMap(({ content }) => (typeof content === "string" ? content : content.map(({ text }) => text)));
  return Array.from(texts.join("\n").matchAll(/<function>(\{.*\})<\/function>/g), (match) => JSON.parse(match[1]));
}

async function offeredTools(name, run, folder) {
  let hasSearched = name !== "qwen" || run.install !== AGENTS.qwen.install;
  const model = await startModel((body) => {
    if (hasSearched || !body.tools) return { text: "All done." };
    hasSearched = true;
    return { calls: searchesFor(body) };
  });
  const { files, env, args } = run.start(model.url);
  const program = programIn(folderOf(name, run), run);
  writeHome(folder, files);
  await runProgram([program, ...(run.args ?? []), ...args], folder, { ...env, ...run.env });
  model.close();
  return model.requests.flatMap(({ body }) => definitionsIn([...(body.tools ?? []), ...searchResultsIn(body)]));
}

function refresh(name) {
  const tools = new Map();
  runsOf(name).forEach((run, index) => {
    install(folderOf(name, run), run);
    const command = [process.execPath, process.argv[1], name, "--run", index];
    const offered = JSON.parse(execFileSync("unshare", [...ISOLATED, ...command], { stdio: "pipe" }));
    if (offered.length === 0) throw new Error(`run ${index} of ${run.install} offered no tools`);
    const added = offered.filter((tool) => !tools.has(tool.name) && tools.set(tool.name, tool));
    console.log(`${run.install}: ${added.map((tool) => tool.name).join(" ")}`);
  });
  return [...tools.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}

const { values, positionals } = parseArgs({ allowPositionals: true, options: { run: { type: "string" } } });
if (values.run !== undefined) {
  // Inside the network namespace.
  const folder = mkdtempSync(join(tmpdir(), "toolmend-refresh-"));
  const offered = await offeredTools(positionals[0], runsOf(positionals[0])[values.run], folder);
  rmSync(folder, { recursive: true, force: true });
  const tools = offered.filter(({ inputSchema }) => inputSchema);
  console.log(JSON.stringify(tools.map(({ name, inputSchema }) => ({ name, inputSchema: structureOf(inputSchema) }))));
} else {
  if (missingRequirement()) throw new Error(`this needs ${missingRequirement()}`);
  for (const name of positionals.length > 0 ? positionals : Object.keys(RUNS)) {
    const tools = refresh(name);
    const lists = Object.entries({ ...JSON.parse(readFileSync(FILE, "utf8")), [name]: tools });
    // One tool to a line, so that a diff shows which have changed.
    const texts = lists.map(
      ([agent, list]) => `"${agent}": [\n${list.map((tool) => JSON.stringify(tool)).join(",\n")}\n]`,
    );
    writeFileSync(FILE, `{\n${texts.join(",\n")}\n}\n`);
  }
}
