import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { upstreamPath } from "../../src/adapters/gateway/routes.js";
import { readJson, readText } from "../../src/cli/io/files.js";
import { planRun, savedAddresses } from "../../src/commands/run/plan.js";
import { recognise } from "../../src/commands/run/recognise.js";
import { Routes } from "../../src/commands/run/routes.js";
import { bypassProxy } from "../../src/launch/no-proxy.js";
import { tempFile, tempFolder } from "../helpers/files.js";

// Nothing here opens a connection: each test asks where a route would lead.

const system = vi.hoisted(() => ({ folder: "" }));
vi.mock("../../src/launch/settings.js", async (original) => ({
  ...(await original<object>()),
  systemFolder: () => system.folder,
}));

const GATEWAY = "http://127.0.0.1:1";
const [A, B] = ["https://a.test/v1", "https://b.test/v1"];
const json = (path) => JSON.parse(readFileSync(path, "utf8"));

/** `files` are under the home folder, and `p` is the project. */
function plan(command, { env = {}, files = {}, upstream = "" } = {}) {
  const home = tempFolder();
  system.folder = join(home, "system");
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), typeof content === "string" ? content : JSON.stringify(content));
  }
  const routes = new Routes(upstream ? new URL(upstream) : undefined);
  routes.origin = GATEWAY;
  const setting = { env, home, cwd: join(home, "p"), files: { readJson, readText }, routes, writeTemporary: tempFile };
  const planned = planRun(command.split(" "), setting);
  const leadsTo = (address) => {
    const target = address?.startsWith(GATEWAY) && routes.find(address.slice(GATEWAY.length));
    return target ? target.upstream.origin + upstreamPath(target) : undefined;
  };
  const inArguments = leadsTo(/http:\/\/127[^"]+/.exec(planned.words.join(" "))?.[0]);
  return { ...planned, routes, leadsTo, inArguments, variable: (name) => leadsTo(planned.env[name]) };
}

test.each([
  ["/opt/bin/claude -p x", "claude", 1],
  ["C:\\npm\\codex.cmd", "codex", 1],
  ["npx -y @openai/codex@latest exec", "codex", 3],
  ["npx -p @google/gemini-cli gemini", "gemini", 4],
  ["bunx opencode-ai", "opencode", 2],
  ["pnpm dlx @qwen-code/qwen-code", "qwen", 3],
  ["node /x/node_modules/@earendil-works/pi-coding-agent/dist/cli.js", "pi", 2],
  ["npx @github/copilot", "copilot", 2],
  ["uvx --from hermes-agent hermes chat", "hermes", 4],
  ["npx @github/copilot-language-server", undefined, undefined],
  ["node claude.js", undefined, undefined],
  ["python app.py codex", undefined, undefined],
])("%s is %s", (command, name, firstArgument) => {
  const found = recognise(command.split(" "));
  expect([found?.agent.command, found?.firstArgument]).toEqual([name, firstArgument]);
});

describe("any program", () => {
  test("each provider has its own route, which names its host and leads nowhere else", () => {
    const run = plan("app", { env: { OPENAI_API_BASE: A, ANTHROPIC_API_KEY: "k" } });
    expect(run.variable("OPENAI_BASE_URL")).toBe(A);
    expect(run.variable("ANTHROPIC_BASE_URL")).toBe("https://api.anthropic.com/");
    expect(run.env.GOOGLE_GEMINI_BASE_URL).toBeUndefined();
    expect(run.env.OPENAI_BASE_URL).toContain("a.test");
    expect(run.leadsTo(run.env.OPENAI_BASE_URL?.replace("a.test", "b.test"))).toBeUndefined();
  });

  test("an address in .env wins over the default, as Windows saves it too", () => {
    const files = { "p/.env": `\uFEFFOPENAI_BASE_URL="${A}"\r\n# mine\r\nOPENAI_API_KEY=k\r\n` };
    expect(plan("app", { files }).variable("OPENAI_BASE_URL")).toBe(A);
  });

  test.each([
    ["nothing is set", {}, "http://127.0.0.1:11434/"],
    ["a .env file names it", { files: { "p/.env": "OLLAMA_HOST=box.test" } }, "http://box.test:11434/"],
    ["--upstream has its port", { upstream: "http://box.test:11434/v1" }, "http://box.test:11434/"],
  ])("Ollama is redirected when %s", async (_, setting, address) => {
    const { routes, env } = plan("app", setting);
    expect((await routes.find(env.OLLAMA_HOST.slice(GATEWAY.length))).upstream.href).toBe(address);
  });

  test.each([
    [{ env: { OLLAMA_HOST: "no such:thing" } }, "not an http"],
    [{ env: { OLLAMA_API_KEY: "k" }, files: { "p/.env": "OLLAMA_HOST=box.test" } }, "exported key"],
  ])("a doubtful OLLAMA_HOST stays, and the other providers are still redirected: %j", ({ env, files }, cause) => {
    const run = plan("app", { env: { ...env, OPENAI_BASE_URL: A }, files });
    expect([run.env.OLLAMA_HOST, run.variable("OPENAI_BASE_URL"), run.warnings]).toEqual([
      env.OLLAMA_HOST,
      A,
      [expect.stringContaining(cause)],
    ]);
  });

  test("the variables of LiteLLM and pydantic-ai keep their own addresses, and are not made up", async () => {
    const env = { ANTHROPIC_API_KEY: "k", ANTHROPIC_API_BASE: "https://a.test", OLLAMA_BASE_URL: "http://b.test/v1/" };
    const run = plan("app", { env });
    expect(run.variable("ANTHROPIC_API_BASE")).toBe("https://a.test/");
    expect(run.variable("ANTHROPIC_BASE_URL")).toBe("https://api.anthropic.com/");
    const target = await run.routes.find(`${run.env.OLLAMA_BASE_URL.slice(GATEWAY.length)}chat/completions`);
    expect(target.upstream.origin + upstreamPath(target)).toBe("http://b.test/v1/chat/completions");
    const unset = plan("app", { env: { ANTHROPIC_API_KEY: "k" } }).env;
    expect([unset.ANTHROPIC_API_BASE, unset.OLLAMA_BASE_URL]).toEqual([undefined, undefined]);
  });

  test("a lone CR ends a line", () => {
    expect(
      plan("app", { files: { "p/.env": `OPENAI_BASE_URL=${A}\rOPENAI_API_KEY=k` } }).variable("OPENAI_BASE_URL"),
    ).toBe(A);
  });

  test("a folder named .env is passed over", () => {
    expect(plan("app", { env: { OPENAI_BASE_URL: A }, files: { "p/.env/bin": "" } }).warnings).toEqual([]);
  });

  test.each(["https://a.test", A, `${A}/`])("--upstream %s suits both kinds of client", (upstream) => {
    const run = plan("app", { upstream });
    expect([run.variable("OPENAI_BASE_URL"), run.variable("ANTHROPIC_BASE_URL")]).toEqual([A, "https://a.test/"]);
  });
});

test("Claude Code's settings win over the environment, and the user's --settings are kept", () => {
  const run = plan('claude --settings={"model":"m"} -p x', {
    env: { ANTHROPIC_BASE_URL: B },
    files: {
      ".claude/settings.json": { env: { ANTHROPIC_BASE_URL: B, HTTPS_PROXY: "http://proxy.test" } },
      "p/.claude/settings.json": "",
      "p/.claude/settings.local.json": `\uFEFF// mine\r\n{"env":{"ANTHROPIC_BASE_URL":"${A}"}}`,
    },
  });
  expect(run.words).toEqual(["claude", "--settings", expect.any(String), "-p", "x"]);
  const settings = json(run.words[2]);
  expect(settings).toMatchObject({ model: "m", env: { NO_PROXY: "127.0.0.1" } });
  expect(run.leadsTo(settings.env.ANTHROPIC_BASE_URL)).toBe(A);
});

describe("Codex", () => {
  const config = `\uFEFFmodel_provider = "m"\r\n[model_providers.m]\r\nbase_url = "${B}" # mine\r\n`;
  const files = { ".codex/config.toml": config, ".codex/w.config.toml": `model_providers.m.base_url = "${A}"` };

  test.each([
    ["codex", B],
    ["codex -p w", A],
    [`codex exec -c model_providers.m.base_url=${A} go`, A],
  ])("%s leads to %s", (command, address) => expect(plan(command, { files }).inArguments).toBe(address));

  test("our override follows the user's", () => {
    expect(plan("codex exec -c a=1 go", { files }).words.join(" ")).toMatch(/^codex exec -c a=1 -c \S+ go$/);
  });

  test.each([
    [{ tokens: {} }, "https://chatgpt.com/backend-api/codex"],
    [{ OPENAI_API_KEY: "k" }, "https://api.openai.com/v1"],
  ])("the login %j leads to %s", (auth, address) => {
    expect(plan("codex", { files: { ".codex/auth.json": auth } }).inArguments).toBe(address);
  });

  test.each(["backend-api/codex", "v1beta/openai", "v1/openai", "openai/deployments/gpt"])(
    "--upstream adds no version to /%s",
    (path) => {
      const upstream = `https://a.test/${path}`;
      expect(plan("codex", { upstream }).inArguments).toBe(upstream);
    },
  );

  test("--oss leads to the local server", () => {
    expect(plan("codex --oss --local-provider lmstudio").variable("CODEX_OSS_BASE_URL")).toBe(
      "http://localhost:1234/v1",
    );
  });
});

describe("Copilot CLI", () => {
  const ADDRESS = "COPILOT_PROVIDER_BASE_URL";

  test.each([
    [{ env: { [ADDRESS]: A, COPILOT_PROVIDER_TRANSPORT: "websockets" } }, A],
    [{ env: { [ADDRESS]: B }, upstream: "https://a.test" }, A],
    [{ env: { COPILOT_PROVIDER_TYPE: "anthropic" }, upstream: A }, "https://a.test/"],
  ])("%j leads to %s, over HTTP", (setting, address) => {
    const run = plan("copilot", setting);
    expect([run.variable(ADDRESS), run.env.COPILOT_PROVIDER_TRANSPORT]).toEqual([address, "http"]);
  });

  test("each saved provider keeps its key and its own address", () => {
    const saved = { providers: [{ name: "b", baseUrl: B, apiKey: "k" }], models: [{ id: "m", provider: "b" }] };
    const run = plan("copilot", { files: { ".copilot/providers.json": saved }, upstream: A });
    const given = json(run.env.COPILOT_PROVIDERS_CONFIG);
    expect(given).toEqual({ ...saved, providers: [{ ...saved.providers[0], baseUrl: expect.any(String) }] });
    expect(run.leadsTo(given.providers[0].baseUrl)).toBe(B);
  });

  test("GitHub's own models are not redirected", () => {
    expect(plan("copilot")).toMatchObject({ env: {}, warnings: [expect.stringContaining(`set ${ADDRESS}`)] });
  });
});

describe("Hermes Agent", () => {
  const hookIn = (folder) => readFileSync(join(folder, "sitecustomize.py"), "utf8");

  test("the hook comes before the user's own Python path", () => {
    const run = plan("hermes chat", { env: { PYTHONPATH: "mine" } });
    const [folder, ...rest] = run.env.PYTHONPATH.split(delimiter);
    expect([run.words, rest]).toEqual([["hermes", "chat"], ["mine"]]);
    expect(hookIn(folder)).toContain(run.routes.open);
  });

  test.skipIf(process.platform === "win32")("the installer's launcher keeps the hook, and still drops the rest", () => {
    const script = '#!/usr/bin/env bash\nunset PYTHONPATH\nexec printf "%s\\n" "$PYTHONPATH" "$0" "$@"\n';
    const launcher = tempFile("hermes", script);
    const env = { PATH: `${dirname(launcher)}:${process.env.PATH}`, PYTHONPATH: "mine" };
    const run = plan("hermes -q $HOME", { env });
    const printed = execFileSync(run.words[0], run.words.slice(1), { env: run.env, encoding: "utf8" });
    const [folder, ...words] = printed.trim().split("\n");
    expect(hookIn(folder)).toContain(run.routes.open);
    expect(words).toEqual([launcher, "-q", "$HOME"]);
  });
});

describe("Qwen Code", () => {
  test("a flag wins over .env, and that over the settings", () => {
    const files = { ".qwen/settings.json": { security: { auth: { baseUrl: B } } } };
    const withDotEnv = { ...files, "p/.qwen/.env": `OPENAI_BASE_URL=${A}` };
    expect(plan("qwen", { files }).variable("OPENAI_BASE_URL")).toBe(B);
    expect(plan("qwen", { files: withDotEnv }).variable("OPENAI_BASE_URL")).toBe(A);
    const run = plan(`qwen --openai-base-url ${B}`, { files: withDotEnv });
    expect([run.words, run.variable("OPENAI_BASE_URL")]).toEqual([["qwen"], B]);
  });

  test("DashScope is still known for what it is", () => {
    const { env } = plan("qwen", { upstream: "https://dashscope.aliyuncs.com/compatible-mode/v1" });
    expect(env.DASHSCOPE_PROXY_BASE_URL).toBe(env.OPENAI_BASE_URL);
    expect(plan("qwen", { upstream: A }).env.DASHSCOPE_PROXY_BASE_URL).toBeUndefined();
  });

  test("a settings file that the agent saved our address in is named", async () => {
    const run = plan("qwen", {
      files: { ".qwen/settings.json": { modelProviders: { openai: [{ id: "a", baseUrl: A }] } } },
    });
    expect(await savedAddresses(run, GATEWAY)).toEqual([]);
    writeFileSync(run.savesTo[0], readFileSync(run.env.QWEN_CODE_SYSTEM_SETTINGS_PATH));
    expect(await savedAddresses(run, GATEWAY)).toEqual([expect.stringContaining(run.savesTo[0])]);
  });

  test("--upstream replaces only the chosen model's provider", () => {
    const openai = [
      { id: "a", baseUrl: A },
      { id: "b", baseUrl: B },
    ];
    const files = { ".qwen/settings.json": { modelProviders: { openai } } };
    const run = plan("qwen -m b", { files, upstream: "https://c.test" });
    const models = json(run.env.QWEN_CODE_SYSTEM_SETTINGS_PATH).modelProviders.openai;
    expect(models.map(({ baseUrl }) => run.leadsTo(baseUrl))).toEqual([A, "https://c.test/v1"]);
  });
});

const geminiDotEnv = { "p/.env": `GEMINI_API_KEY=k\nGOOGLE_GEMINI_BASE_URL=${A}` };

test("Gemini CLI's .env counts in a trusted folder", () => {
  const run = plan("gemini --skip-trust", { files: geminiDotEnv });
  expect(run.variable("GOOGLE_GEMINI_BASE_URL")).toBe(A);
});

describe("opencode and pi", () => {
  test("the user's inline config is kept", () => {
    const { env } = plan("opencode", { env: { OPENCODE_CONFIG_CONTENT: '{"model":"m","plugin":["own"],}' } });
    expect(JSON.parse(env.OPENCODE_CONFIG_CONTENT ?? "")).toEqual({
      model: "m",
      plugin: ["own", expect.stringMatching(/^file:/)],
    });
  });

  test("opencode does not wait for npm's retries", () =>
    expect(plan("opencode").env.npm_config_fetch_retries).toBe("0"));

  test("pi's subcommands stay first", () => expect(plan("pi install x").words).toEqual(["pi", "install", "x"]));

  test("--upstream replaces the first provider only, and the open route needs its secret", () => {
    const { routes, leadsTo } = plan("pi", { upstream: "https://c.test" });
    const at = (origin, route = routes.open) => leadsTo(`${route}/${encodeURIComponent(origin)}/api/chat/completions`);
    expect(at("https://a.test")).toBe("https://c.test/v1/chat/completions");
    expect(at("https://b.test")).toBe("https://b.test/api/chat/completions");
    expect(at("https://b.test", `${GATEWAY}/guess`)).toBeUndefined();
  });
});

const selected = (selectedType) => ({ security: { auth: { selectedType } } });
const codexConfig = (text) => ({ ".codex/config.toml": text });

test.each([
  ["app", {}, /set OPENAI_BASE_URL/],
  ["app", { env: { OPENAI_BASE_URL: "localhost:8080" } }, /OPENAI_BASE_URL is not an http/],
  ["app", { env: { OPENAI_BASE_URL: "https://me:secret@a.test" } }, /password/],
  ["app", { env: { OPENAI_API_KEY: "k" }, files: { "p/.env": `OPENAI_BASE_URL=${A}` } }, /export both/],
  ["claude", { files: { ".claude/settings.json": { env: { CLAUDE_CODE_USE_BEDROCK: "1" } } } }, /BEDROCK is set/],
  ["claude", { files: { ".claude/settings.json": "{\n,secret" } }, /settings.json: line 2/],
  ["claude", { files: { "system/managed-settings.json": { env: { ANTHROPIC_BASE_URL: A } } } }, /fixes/],
  ["codex", {}, /set openai_base_url/],
  [
    "codex",
    { files: { ...codexConfig('cli_auth_credentials_store="keyring"'), ".codex/auth.json": { tokens: {} } } },
    /logged in/,
  ],
  ["codex", { files: codexConfig("\nkey = secret") }, /config.toml: line 2/],
  ["codex -c model_provider=a.b", { upstream: A }, /without a dot/],
  ["codex -c model_provider=amazon-bedrock", { upstream: A }, /Bedrock/],
  ["codex --remote unix://", { upstream: A }, /its server/],
  ["codex --oss", {}, /--local-provider/],
  ["gemini", { files: { ".gemini/settings.json": selected("oauth-personal") } }, /set GEMINI_API_KEY/],
  ["gemini", { env: { GEMINI_API_KEY: "k", GOOGLE_GENAI_USE_VERTEXAI: "true" } }, /vertex-ai/],
  ["gemini -s", { env: { GEMINI_API_KEY: "k" } }, /GEMINI_SANDBOX/],
  ["gemini", { files: geminiDotEnv }, /not trusted/],
  ["gemini", { env: { GEMINI_API_KEY: "k" } }, /selectedType/],
  ["codex -c model_provider=m", {}, /set model_providers.m.base_url/],
  ["qwen", {}, /set OPENAI_BASE_URL/],
  ["qwen", { upstream: A, files: { ".qwen/settings.json": selected("qwen-oauth") } }, /qwen-oauth/],
  [
    "qwen",
    {
      files: {
        ".qwen/settings.json": { security: { folderTrust: { enabled: true } } },
        "p/.env": `OPENAI_BASE_URL=${A}`,
      },
    },
    /trusted/,
  ],
  ["opencode --pure", {}, /leave out --pure/],
  ["opencode attach", {}, /opencode serve/],
  ["opencode", { env: { OPENCODE_CONFIG_CONTENT: "{" } }, /not valid JSON/],
])("%s with %j starts as it is, and says %s", (command, setup, advice) => {
  const { words, env, warnings } = plan(command, setup);
  expect(warnings).toEqual([expect.stringMatching(advice)]);
  expect(warnings[0]).not.toContain("secret");
  // A program that we do not know may still be a client of Ollama.
  const { OLLAMA_HOST: _route, ...others } = env;
  expect([words.join(" "), command === "app" ? others : env]).toEqual([command, "env" in setup ? setup.env : {}]);
});

test("loopback joins the hosts that go round a proxy", () => {
  expect(bypassProxy({})).toEqual({});
  expect(bypassProxy({ http_proxy: "p", no_proxy: "a" })).toEqual({ NO_PROXY: "a,127.0.0.1", no_proxy: "a,127.0.0.1" });
  expect(bypassProxy({ HTTP_PROXY: "p", NO_PROXY: "*" }).no_proxy).toBe("*");
  expect(plan("pi", { env: { HTTP_PROXY: "p" } }).env.NO_PROXY).toBe("127.0.0.1");
});
