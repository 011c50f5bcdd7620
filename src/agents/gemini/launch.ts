import { dirname, join, resolve } from "node:path";
import { hasFlag } from "../../launch/flags.js";
import {
  foldersUp,
  isFile,
  isOn,
  merge,
  nearestFile,
  readDotEnv,
  readSettings,
  type Settings,
  systemFolder,
  textAt,
  valueAt,
} from "../../launch/settings.js";
import type { Env, Launch, Redirection } from "../../launch/types.js";

const VARIABLE = "GOOGLE_GEMINI_BASE_URL";

function isTrusted(launch: Launch, home: string, settings: Settings): boolean {
  const { args, env, cwd } = launch;
  if (env.GEMINI_CLI_TRUST_WORKSPACE === "true" || hasFlag(args, "--skip-trust")) return true;
  if (valueAt(settings, "security", "folderTrust", "enabled") === false) return true;
  const path = env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(home, ".gemini", "trustedFolders.json");
  const rules = Object.entries(readSettings(launch, path));
  const nearest = foldersUp(cwd)
    .map((folder) => rules.find(([path, level]) => resolve(level === "TRUST_PARENT" ? dirname(path) : path) === folder))
    .find(Boolean);
  return nearest !== undefined && nearest[1] !== "DO_NOT_TRUST";
}

function dotEnv(launch: Launch, home: string, settings: Settings): Env {
  const skipsLocal = hasFlag(launch.args, "--ignore-env") || valueAt(settings, "advanced", "ignoreLocalEnv") === true;
  const names = [join(".gemini", ".env"), ".env"];
  const nearest = nearestFile(launch.cwd, ...(skipsLocal ? names.slice(0, 1) : names));
  return readDotEnv(launch, nearest ?? names.map((name) => join(home, name)).find(isFile));
}

function authFromEnv(env: Env): string | undefined {
  if (env.GOOGLE_GENAI_USE_GCA === "true") return "oauth-personal";
  if (env.GOOGLE_GENAI_USE_VERTEXAI === "true") return "vertex-ai";
  return env.GEMINI_API_KEY || env[VARIABLE] ? "gemini-api-key" : undefined;
}

export function redirect(launch: Launch): Redirection {
  const { args, cwd, routes } = launch;
  const home = launch.env.GEMINI_CLI_HOME || launch.home;
  const read = (path: string): Settings => readSettings(launch, path);
  const systemPath =
    launch.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH ||
    join(systemFolder("gemini-cli", "GeminiCli", "ProgramData/gemini-cli"), "settings.json");
  const defaults = read(
    launch.env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || join(dirname(systemPath), "system-defaults.json"),
  );
  const [user, system] = [read(join(home, ".gemini", "settings.json")), read(systemPath)];
  const trusted = isTrusted(launch, home, merge(defaults, user, system));
  const settings = merge(defaults, user, trusted ? read(join(cwd, ".gemini", "settings.json")) : {}, system);
  const env = { ...dotEnv(launch, home, settings), ...launch.env };

  const selected = textAt(settings, "security", "auth", "selectedType");
  const auth = selected ?? authFromEnv(env);
  if (auth !== "gemini-api-key" && auth !== "gateway")
    throw new Error(`its login is ${auth ?? "not chosen yet"}; set GEMINI_API_KEY, and choose the API key in /auth`);
  const sandbox = env.GEMINI_SANDBOX ?? (hasFlag(args, "-s", "--sandbox") || valueAt(settings, "tools", "sandbox"));
  if (isOn(sandbox) || /docker|podman|runsc|lxc/.test(String(sandbox)))
    throw new Error("its sandbox may not reach this machine's loopback; set GEMINI_SANDBOX=false");
  // Whether Gemini CLI would use that address depends on an answer that the user has yet to give.
  if (!trusted && !routes.upstream && env[VARIABLE] !== launch.env[VARIABLE])
    throw new Error(`a .env file sets ${VARIABLE}, but this folder is not trusted; export it, or give --upstream`);
  // With no login chosen, the variable would switch Gemini CLI to a kind of login that it then refuses.
  if (!selected && !env[VARIABLE])
    throw new Error(
      'no login is chosen; set security.auth.selectedType to "gemini-api-key" in ~/.gemini/settings.json',
    );

  const address = env[VARIABLE] || "https://generativelanguage.googleapis.com";
  return { env: { [VARIABLE]: routes.toUpstream("bare") ?? routes.to(address, VARIABLE) } };
}
