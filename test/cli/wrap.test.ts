import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, relative } from "node:path";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { tempFile, tempFolder } from "../helpers/files.js";
import { CLI, cli, rawClient, testServer } from "../helpers/processes.js";
import { pairs } from "../helpers/store.js";

const read = (path) => readFileSync(path, "utf8");
const local = { command: "npx", args: ["-y", "srv", "--", "x"], env: { KEY: "private-value" } };
const CONFIGS = {
  "Claude Desktop": JSON.stringify({ mcpServers: { files: local }, theme: "dark" }, null, 2),
  "Claude Code": JSON.stringify({
    mcpServers: { bare: { command: "srv" } },
    projects: { "/p": { mcpServers: { files: { type: "stdio", command: "srv", args: [] } } } },
  }),
  "Cursor, saved on Windows": `\uFEFF${JSON.stringify({ mcpServers: { files: local } }, null, "\t").replaceAll("\n", "\r\n")}`,
  "VS Code":
    '{\n  // mine\n  "inputs": [],\n  "servers": {\n    "files": { "args": [ /* a */ "$X", ], "command": "srv", },\n  },\n}\n',
  "Gemini CLI": JSON.stringify(
    { mcp: { allowed: ["files"] }, mcpServers: { files: { command: "srv", args: [], cwd: "x" } } },
    null,
    4,
  ),
  "opencode 1": '{ "mcp": { "files": { "type": "local", "command": ["npx", "srv"], /* on */ "enabled": true } } }',
  "opencode 2": JSON.stringify({ mcp: { servers: { files: { type: "local", command: ["srv"] } } } }, null, 2),
};

test.each(Object.entries(CONFIGS))("%s: wrap is idempotent, and unwrap gives back the same bytes", async (_, text) => {
  const path = tempFile("config.json", text);
  expect((await cli(["wrap", path, "--model", "m1"])).stdout).toContain("files: wrapped");
  const wrapped = read(path);
  const errors = [];
  expect(JSON.stringify(parse(wrapped.replace("\uFEFF", ""), errors, { allowTrailingComma: true }))).toContain(
    `${JSON.stringify(CLI)},"proxy","--server","files","--model","m1"`,
  );
  expect(errors).toEqual([]);
  expect((await cli(["wrap", path, "--model", "m1"])).stdout).toContain("Nothing to change");
  expect(read(path)).toBe(wrapped);
  await cli(["unwrap", path]);
  expect(read(path)).toBe(text);
});

test("it shows the diff, keeps mode and links, makes a backup, and with --dry-run writes nothing", async () => {
  const path = tempFile("real.json", CONFIGS["Claude Desktop"]);
  const link = join(tempFolder(), "link.json");
  symlinkSync(path, link);
  chmodSync(path, 0o640);
  const { stdout } = await cli(["wrap", link, "--dry-run"]);
  expect(stdout).toContain('-      "command": "npx",');
  expect(stdout).not.toContain("private-value");
  expect(readdirSync(dirname(path))).toEqual(["real.json"]);
  await cli(["wrap", link]);
  expect(read(`${path}.toolmend.bak`)).toBe(CONFIGS["Claude Desktop"]);
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect(statSync(path).mode & 0o777).toBe(0o640);
  expect(read(path)).toContain("proxy");
});

test("wrapping again changes the options that are given and keeps the others", async () => {
  const path = tempFile("config.json", CONFIGS["Claude Desktop"]);
  await cli(["wrap", path, "--model", "m1", "--store", "counts", "--verbose"]);
  await cli(["wrap", path, "--model", "m2"]);
  expect(JSON.parse(read(path)).mcpServers.files.args.join(" ")).toMatch(
    /--model m2 --store counts --verbose .*-- npx -y srv -- x$/,
  );
});

test("the command starts with next to no environment, and counts under the server's key", async () => {
  const path = tempFile("config.json", {
    mcpServers: { mine: { command: "node", args: testServer("unruly").slice(1) } },
  });
  await cli(["wrap", path, "--model", "m1"]);
  const { command, args } = JSON.parse(read(path)).mcpServers.mine;
  const { call, answer, child, closed } = rawClient([command, ...args], {
    env: { PATH: tempFolder(), HOME: tempFolder(), TOOLMEND_HOME: undefined },
  });
  call(1, "line", { count: "1" });
  await answer(1);
  child.stdin.end();
  await closed;
  expect(pairs()).toMatchObject([{ model: "m1", servers: ["mine"], repaired: 1 }]);
});

test("what it skips it names, with what to do", async () => {
  const text = JSON.stringify({
    mcpServers: {
      far: { url: "https://example.com/mcp" },
      line: { command: "npx -y srv" },
      own: { command: "toolmend", args: ["proxy", "--", "srv"] },
    },
  });
  const path = tempFile("config.json", text);
  expect((await cli(["wrap", path])).stdout).toMatch(
    /far: skipped.*--listen.*\nline: skipped.*`args`.*\nown: skipped.*already/,
  );
  expect((await cli(["unwrap", path])).stdout).toContain("own: skipped");
  expect(read(path)).toBe(text);
});

test.each([
  ["config.json", '{\n"mcpServers": {', "line 2 is not valid JSON"],
  ["config.toml", "[mcp_servers.a]", "edited by hand"],
])("a %s that it cannot edit gets one line and stays as it is", async (name, text, message) => {
  const path = tempFile(name, text);
  expect(await cli(["wrap", path])).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  expect(read(path)).toBe(text);
});

test.each([
  [{ type: "sse", url: "https://example.com/events" }, "mcp-remote"],
  [{ url: "https://example.com/sse?key=private-value" }, "mcp-remote"],
  [{ type: "http", url: "https://example.com/sse" }, "--listen"],
])("the advice for the remote server %j is %s", async (far, advice) => {
  const { stdout } = await cli(["wrap", tempFile("config.json", { mcpServers: { far } })]);
  expect(stdout.match(/mcp-remote|--listen|private-value/g)).toEqual([advice]);
});

test("a data folder that XDG_DATA_HOME chose is written into the entry", async () => {
  const [path, data] = [tempFile("config.json", CONFIGS["Claude Desktop"]), tempFolder()];
  await cli(["wrap", path], { env: { TOOLMEND_HOME: "", XDG_DATA_HOME: data } });
  expect(JSON.parse(read(path)).mcpServers.files.args.join(" ")).toContain(
    `--default-home ${join(data, "toolmend")} --`,
  );
});

/** Makes these files in a new folder, and gives the rows that `wrap` lists in its `project/src`. */
async function listed(files, variables = {}) {
  const root = tempFolder();
  for (const file of [...files, "project/.git/HEAD", "project/src/a.js"]) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), CONFIGS["Gemini CLI"]);
  }
  const paths = Object.entries({ HOME: "home", ...variables }).map(([name, path]) => [name, join(root, path)]);
  const env = {
    ...Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined])),
    ...Object.fromEntries(paths),
  };
  const { stdout } = await cli(["wrap"], { cwd: join(root, "project/src"), env });
  return [...stdout.matchAll(/^(\w+(?: \w+)?) +0 of 1 wrapped +(.*)/gm)].map(([, client, path]) => [
    relative(root, path),
    client,
  ]);
}

test("with no argument it lists the configs of the user and of the project, up to its root", async () => {
  const clients = {
    "project/.mcp.json": "Claude Code",
    "home/.claude.json": "Claude Code",
    "home/.gemini/settings.json": "Gemini CLI",
    "project/src/.qwen/settings.json": "Qwen Code",
    "home/.qwen/settings.json": "Qwen Code",
    "project/.pi/mcp.json": "pi",
    "home/.pi/agent/mcp.json": "pi",
    "project/.opencode/opencode.json": "opencode",
    "home/.config/opencode/opencode.jsonc": "opencode",
    "home/.config/opencode/config.json": "opencode",
  };
  expect(await listed([...Object.keys(clients), ".mcp.json", "project/config.json"])).toEqual(Object.entries(clients));
});

test("it follows the variables that move a client's config", async () => {
  const clients = {
    "g/.gemini/settings.json": "Gemini CLI",
    "q/settings.json": "Qwen Code",
    "p/mcp.json": "pi",
    "o/opencode.json": "opencode",
    "mine.json": "opencode",
  };
  const variables = {
    GEMINI_CLI_HOME: "g",
    QWEN_HOME: "q",
    PI_CODING_AGENT_DIR: "p",
    OPENCODE_CONFIG_DIR: "o",
    OPENCODE_CONFIG: "mine.json",
  };
  expect(await listed(Object.keys(clients), variables)).toEqual(Object.entries(clients));
});
