import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";

export interface ClientConfig {
  client: string;
  path: string;
}

/** The current folder and, inside a Git repository, those above it up to the repository's root. */
function projectFolders(): string[] {
  const folders: string[] = [];
  for (let folder = process.cwd(); !folders.includes(folder); folder = dirname(folder)) {
    folders.push(folder);
    if (existsSync(join(folder, ".git"))) return folders;
  }
  return [process.cwd()];
}

/** The MCP configs that exist for this user and in the current project. */
export function findConfigs(): ClientConfig[] {
  const { env, platform } = process;
  const home = homedir();
  const xdg = env.XDG_CONFIG_HOME || join(home, ".config");
  const apps =
    platform === "darwin" ? join(home, "Library", "Application Support") : (platform === "win32" && env.APPDATA) || xdg;
  const project = projectFolders();
  const inProject = (...path: string[]): string[] => project.map((folder) => join(folder, ...path));
  const opencodeFolders = [...project, ...inProject(".opencode"), join(xdg, "opencode"), join(home, ".opencode")];
  const places: Record<string, string[]> = {
    "Claude Desktop": [join(apps, "Claude", "claude_desktop_config.json")],
    "Claude Code": [...inProject(".mcp.json"), join(env.CLAUDE_CONFIG_DIR || home, ".claude.json")],
    "Copilot CLI": [join(env.COPILOT_HOME || join(home, ".copilot"), "mcp-config.json")],
    Cursor: [...inProject(".cursor", "mcp.json"), join(home, ".cursor", "mcp.json")],
    "VS Code": [...inProject(".vscode", "mcp.json"), join(apps, "Code", "User", "mcp.json")],
    "Gemini CLI": [
      ...inProject(".gemini", "settings.json"),
      join(env.GEMINI_CLI_HOME || home, ".gemini", "settings.json"),
    ],
    "Qwen Code": [...inProject(".qwen", "settings.json"), join(env.QWEN_HOME || join(home, ".qwen"), "settings.json")],
    pi: [...inProject(".pi", "mcp.json"), join(env.PI_CODING_AGENT_DIR || join(home, ".pi", "agent"), "mcp.json")],
    opencode: [
      ...[...opencodeFolders, ...(env.OPENCODE_CONFIG_DIR ? [env.OPENCODE_CONFIG_DIR] : [])].flatMap((folder) => [
        join(folder, "opencode.json"),
        join(folder, "opencode.jsonc"),
      ]),
      join(xdg, "opencode", "config.json"),
      ...(env.OPENCODE_CONFIG ? [env.OPENCODE_CONFIG] : []),
    ],
    Codex: [...inProject(".codex", "config.toml"), join(env.CODEX_HOME || join(home, ".codex"), "config.toml")],
  };
  return Object.entries(places).flatMap(([client, paths]) =>
    [...new Set(paths.map((path) => resolve(path)))]
      .filter((path) => existsSync(path))
      .map((path) => ({ client, path })),
  );
}
