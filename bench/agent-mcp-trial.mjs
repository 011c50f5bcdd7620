// Sends faulty calls to one agent's MCP servers through the proxy, and prints what became of them, as JSON.
// Usage, in a network namespace that has only loopback: node agent-mcp-trial.mjs AGENT FOLDER direct|run
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { CLI, local } from "./processes.mjs";
import { projectIn, runAgent } from "./run-agent.mjs";

const [name, folder, way] = process.argv.slice(2);
const cwd = projectIn(folder);
const notes = join(cwd, "notes.txt");
const SERVERS = {
  files: ["node", local("../node_modules/@modelcontextprotocol/server-filesystem/dist/index.js"), cwd],
  sums: ["node", local("structured-server.mjs")],
};

// Each goes to a tool of its own, so that the counts tell them apart.
const FAULTS = {
  null: ["read_text_file", { path: notes, head: null }],
  number: ["read_file", { path: notes, head: "1" }],
  list: ["read_multiple_files", { paths: notes }],
  "list as text": ["search_files", { path: cwd, pattern: "*.txt", excludePatterns: '["x"]' }],
  key: ["edit_file", { path: notes, edits: [{ oldText: "one", newText: "1" }], dry_run: true }],
  link: ["write_file", { path: `${cwd}/[link.md](http://link.md)`, content: "hi" }],
};
const CALLS = [
  ["files", "list_directory", { path: cwd }],
  ...Object.values(FAULTS).map((call) => ["files", ...call]),
  ["sums", "add", { count: 321, start_at: 987_000 }],
  ["files", "directory_tree", { path: cwd, exclude_patterns: 5.5 }],
];

const mapServers = (entry) =>
  Object.fromEntries(Object.entries(SERVERS).map(([key, words]) => [key, entry(words, key)]));
const mcpServers = (more = {}) => ({ mcpServers: mapServers(([command, ...args]) => ({ command, args, ...more })) });
const prefixed = (server, tool) => `mcp__${server}__${tool}`;
const proxyWords = (key, words) => [CLI, "proxy", "--server", key, "--", ...words];
const codexEntry = ([key, words]) => `
[mcp_servers.${key}]
command = "node"
args = ${JSON.stringify(proxyWords(key, words))}
env_vars = ["TOOLMEND_HOME", "XDG_DATA_HOME"]
required = true
default_tools_approval_mode = "approve"
`;

// `config` is the file under the home folder that gets `settings`; `call` is how the model names and calls a tool.
const SETUPS = {
  opencode: {
    config: ".config/opencode/opencode.json",
    settings: { mcp: mapServers((command) => ({ type: "local", command })) },
    call: (server, tool, args) => ({ name: `${server}_${tool}`, args }),
  },
  codex: {
    config: ".codex/config.toml",
    settings: Object.entries(SERVERS).map(codexEntry).join(""),
    call: (server, tool, args) => ({ namespace: `mcp__${server}`, name: tool, args }),
  },
  claude: {
    config: ".claude.json",
    settings: mcpServers(),
    args: ["mcp__files", "mcp__sums"],
    call: (server, tool, args) => ({ name: prefixed(server, tool), args }),
  },
  pi: {
    config: ".pi/agent/mcp.json",
    settings: mcpServers({ exposure: "direct" }),
    call: (server, tool, args) => ({ name: prefixed(server, tool), args }),
  },
  qwen: {
    config: ".qwen/settings.json",
    settings: mcpServers(),
    first: {
      name: "tool_search",
      args: { query: `select:${CALLS.map((call) => prefixed(...call))}`, max_results: 20 },
    },
    call: (server, tool, args) => ({ name: "tool_call", args: { name: prefixed(server, tool), arguments: args } }),
  },
  gemini: {
    config: ".gemini/settings.json",
    settings: mcpServers(),
    call: (server, tool, args) => ({ name: `mcp_${server}_${tool}`, args }),
  },
  hermes: {
    config: ".hermes/config.yaml",
    isByHand: true,
    settings: {
      mcp_servers: mapServers((words, key) => ({
        command: "node",
        args: proxyWords(key, words),
        env: { TOOLMEND_HOME: join(folder, "toolmend") },
      })),
      mcp_discovery_timeout: 60,
    },
    call: (server, tool, args) => ({ name: prefixed(server, tool), args }),
  },
  copilot: {
    config: ".copilot/mcp-config.json",
    settings: mcpServers(),
    call: (server, tool, args) => ({ name: `${server}-${tool}`, args }),
  },
};

const setup = SETUPS[name];
const replies = [setup.first ?? [], CALLS.map((call) => setup.call(...call))]
  .flat()
  .map((call, index) => ({ calls: [{ ...call, id: `call_${index}`, args: JSON.stringify(call.args) }] }));
const env = { TOOLMEND_HOME: join(folder, "toolmend") };
const toolmend = (...words) =>
  execFileSync(process.execPath, [CLI, ...words], {
    cwd,
    env: { ...env, HOME: join(folder, "home") },
    encoding: "utf8",
  });

function addServers(home) {
  const { config, settings, args, isByHand } = setup;
  const path = join(home, config);
  const isToml = typeof settings === "string";
  const before = existsSync(path) ? readFileSync(path, "utf8") : "{}";
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, isToml ? before + settings : JSON.stringify({ ...JSON.parse(before), ...settings }));
  if (isByHand) return { env, args };
  if (!toolmend("wrap").includes(path)) throw new Error(`toolmend wrap does not list ${config}`);
  if (!isToml) toolmend("wrap", path, "--model", "scripted");
  return { env, args };
}

writeFileSync(notes, "one\ntwo\n");
const requests = await runAgent(name, folder, replies, way === "run" ? [] : undefined, addServers);
const lastRequest = JSON.stringify(requests.at(-1) ?? "");
const { pairs } = JSON.parse(toolmend("stats", "--json", "--server", "files"));
const countsOf = (tool) => pairs.find((pair) => pair.tool === tool);
if (!countsOf("list_directory")?.valid) throw new Error(`${name}: not even the valid call was counted`);
console.log(
  JSON.stringify({
    sent: Object.keys(FAULTS),
    repaired: Object.keys(FAULTS).filter((fault) => countsOf(FAULTS[fault][0])?.repairedSucceeded),
    // The agent answered these with an error of its own, so they never came to the proxy.
    failed: Object.keys(FAULTS).filter((fault) => !countsOf(FAULTS[fault][0])),
    didHarm: !existsSync(join(cwd, "link.md")) || readFileSync(notes, "utf8") !== "one\ntwo\n",
    showsNote: lastRequest.includes("markdown link"),
    showsRejection: lastRequest.includes("was not run"),
    showsStructuredResult: lastRequest.includes("987321"),
  }),
);
