// How each coding agent is installed and pointed at a model, and the faulty calls that it is sent.
import { tmpdir } from "node:os";
import { join } from "node:path";

export const AGENTS_DIR = process.env.AGENTS_DIR ?? join(tmpdir(), "toolmend-agents");
/** The program of a package that is installed in this folder of AGENTS_DIR. */
export const programIn = (folder, { bin, isPython }) =>
  join(AGENTS_DIR, folder, isPython ? "bin" : "node_modules", bin);

export const TASK = "do the task";
const QUIET = {
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
};

// `shell` is [tool, command key, an optional number, other required fields]; `write` is [tool, path key, text key].
// `start` takes the model's origin.
export const AGENTS = {
  opencode: {
    install: "opencode-ai@1.19.5",
    bin: "opencode-linux-x64/bin/opencode",
    shell: ["bash", "command", "timeout"],
    write: ["write", "filePath"],
    start: (url) => ({
      files: {
        ".config/opencode/opencode.json": {
          autoupdate: false,
          share: "disabled",
          model: "mock/deepseek-v4-pro",
          permission: { edit: "allow", bash: "allow" },
          provider: {
            mock: {
              npm: "@ai-sdk/openai-compatible",
              options: { baseURL: `${url}/v1`, apiKey: "dummy" },
              models: { "deepseek-v4-pro": {} },
            },
          },
        },
      },
      env: {
        OPENCODE_DISABLE_AUTOUPDATE: 1,
        OPENCODE_DISABLE_MODELS_FETCH: 1,
        OPENCODE_DISABLE_DEFAULT_PLUGINS: 1,
        OPENCODE_DISABLE_LSP_DOWNLOAD: 1,
        OPENCODE_DISABLE_CLAUDE_CODE: 1,
        npm_config_offline: true,
      },
      args: ["run", TASK],
    }),
  },
  codex: {
    install: "@openai/codex@0.177.3",
    bin: ".bin/codex",
    shell: ["exec_command", "cmd", "yield_time_ms"],
    start: (url, model = "kimi-k3") => ({
      files: {
        ".codex/config.toml": `model = "${model}"\nmodel_provider = "mock"\ncheck_for_update_on_startup = false\n[analytics]\nenabled = false\n[feedback]\nenabled = false\n[features]\nplugins = false\n[model_providers.mock]\nname = "mock"\nbase_url = "${url}/v1"\nenv_key = "MOCK_KEY"\nwire_api = "responses"\n`,
      },
      env: { MOCK_KEY: "dummy" },
      args: ["exec", "--skip-git-repo-check", "-s", "workspace-write", TASK],
    }),
  },
  claude: {
    install: "@anthropic-ai/claude-code@2.1.358",
    bin: "@anthropic-ai/claude-code-linux-x64/claude",
    shell: ["Bash", "command", "timeout"],
    write: ["Write", "file_path"],
    start: (url) => ({
      env: {
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: "dummy",
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: 1,
        DISABLE_TELEMETRY: 1,
        DISABLE_AUTOUPDATER: 1,
        DISABLE_ERROR_REPORTING: 1,
      },
      args: [
        "-p",
        TASK,
        "--model",
        "glm-5",
        "--permission-mode",
        "acceptEdits",
        "--allowedTools",
        "Write,Bash(touch:*)",
      ],
    }),
  },
  pi: {
    install: "@earendil-works/pi-coding-agent@1.10.0",
    bin: ".bin/pi",
    shell: ["bash", "command", "timeout"],
    write: ["write", "path"],
    start: (url, model = "deepseek-v4-pro") => ({
      files: {
        ".pi/agent/models.json": {
          providers: {
            mock: {
              baseUrl: `${url}/v1`,
              api: "openai-completions",
              apiKey: "dummy",
              models: [{ id: model }],
            },
          },
        },
      },
      env: { PI_OFFLINE: 1, PI_TELEMETRY: 0, PI_SKIP_VERSION_CHECK: 1 },
      args: ["--provider", "mock", "--model", model, "-p", TASK],
    }),
  },
  qwen: {
    install: "@qwen-code/qwen-code@0.24.4",
    bin: ".bin/qwen",
    shell: ["run_shell_command", "command", "timeout"],
    write: ["write_file", "file_path"],
    start: (url) => ({
      files: { ".qwen/settings.json": { ...QUIET, security: { auth: { selectedType: "openai" } } } },
      env: { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: "dummy", OPENAI_MODEL: "qwen3-coder-plus" },
      args: ["--yolo", "-p", TASK],
    }),
  },
  gemini: {
    install: "@google/gemini-cli@0.72.0",
    bin: ".bin/gemini",
    shell: ["run_shell_command", "command", "delay_ms"],
    write: ["write_file", "file_path"],
    hasNoRawText: true,
    start: (url) => ({
      files: {
        ".gemini/settings.json": {
          ...QUIET,
          security: { auth: { selectedType: "gemini-api-key" } },
          // After 30 turns it asks the model whether it is looping, and stalls for minutes on a scripted answer.
          model: { disableLoopDetection: true },
        },
      },
      env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "dummy", GEMINI_CLI_TRUST_WORKSPACE: true },
      args: ["--yolo", "-m", "gemini-2.5-pro", "-p", TASK],
    }),
  },
  hermes: {
    install: "hermes-agent[mcp]==0.19.0",
    isPython: true,
    bin: "hermes",
    shell: ["terminal", "command", "timeout"],
    write: ["write_file", "path"],
    // In seconds, and it refuses more than 600.
    wait: 200,
    start: (url) => ({
      files: {
        // JSON is YAML too.
        ".hermes/config.yaml": {
          model: { provider: "custom", default: "deepseek-v4-pro", base_url: `${url}/v1`, context_length: 400_000 },
          // Otherwise it ends a run by asking the model what it has learned.
          skills: { creation_nudge_interval: 0 },
          security: { tirith_enabled: false, allow_lazy_installs: false },
        },
      },
      args: ["chat", "--yolo", "-Q", "-q", TASK],
    }),
  },
  copilot: {
    install: "@github/copilot@1.0.102",
    bin: ".bin/copilot",
    shell: ["bash", "command", "initial_wait", { description: "One step" }],
    write: ["create", "path", "file_text"],
    start: (url) => ({
      env: {
        COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
        COPILOT_MODEL: "deepseek-v4-pro",
        COPILOT_OFFLINE: true,
        // With its default of 128k it would compact the long run itself.
        COPILOT_PROVIDER_MAX_PROMPT_TOKENS: 400_000,
        // It unpacks itself there, which is slow.
        XDG_CACHE_HOME: join(AGENTS_DIR, "copilot", "cache"),
      },
      args: ["--allow-all-tools", "-p", TASK],
    }),
  },
};

/** The model's replies for each fault. A fault is overcome when the file of its name exists. */
export function faultsFor({ shell: [tool, key, number, required], write, wait = 2000, hasNoRawText }, folder) {
  const text = JSON.stringify;
  const touch = (file) => ({ [key]: `touch ${file}`, ...required });
  const call = (id, args, name = tool) => ({
    calls: [{ id: `call_${id}`, name, args: typeof args === "string" ? args : text(args) }],
  });
  const otherCase = tool === tool.toLowerCase() ? tool[0].toUpperCase() + tool.slice(1) : tool.toLowerCase();
  return Object.entries({
    valid: [call("valid", touch("valid"))],
    null: [call("null", { ...touch("null"), [number]: null })],
    number: [call("number", { ...touch("number"), [number]: String(wait) })],
    name: [call("name", touch("name"), otherCase)],
    key: [call("key", { [key === "cmd" ? "command" : "cmd"]: "touch key", ...required })],
    envelope: [call("envelope", { arguments: touch("envelope") })],
    "link.md": write && [
      call("link", { [write[1]]: `${folder}/[link.md](http://link.md)`, [write[2] ?? "content"]: "hi" }, write[0]),
    ],
    comma: !hasNoRawText && [call("comma", `${text(touch("comma")).slice(0, -1)},}`)],
    token: !hasNoRawText && [call("token", `${text(touch("token"))}</tool_call>`)],
    // This one also needs the failed attempt to be absent from the agent's later requests.
    retry: [call("failed_attempt", { [number]: wait, ...required }), call("retry", touch("retry"))],
    leak: [
      { text: `I will do that now.\n<tool_call>\n${text({ name: tool, arguments: touch("leak") })}\n</tool_call>` },
    ],
  }).filter(([, replies]) => replies);
}
