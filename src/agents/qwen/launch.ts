import { dirname, join } from "node:path";
import { flagValue, withoutFlag } from "../../launch/flags.js";
import {
  merge,
  nearestFile,
  objectAt,
  readDotEnv,
  readSettings,
  type Settings,
  systemFolder,
  textAt,
  valueAt,
} from "../../launch/settings.js";
import type { Env, Launch, Redirection } from "../../launch/types.js";

const URL_FLAGS = ["--openai-base-url", "--openaiBaseUrl"];

interface Setup {
  settings: Settings;
  system: Settings;
  env: Env;
}

function systemPaths(env: Env): [settings: string, defaults: string] {
  const path =
    env.QWEN_CODE_SYSTEM_SETTINGS_PATH ||
    join(systemFolder("qwen-code", "QwenCode", "ProgramData/qwen-code"), "settings.json");
  return [path, env.QWEN_CODE_SYSTEM_DEFAULTS_PATH || join(dirname(path), "system-defaults.json")];
}

function userFolder({ env, home }: Launch): string {
  return env.QWEN_HOME || join(home, ".qwen");
}

function readSetup(launch: Launch, withProject: boolean): Setup {
  const { env, cwd, home } = launch;
  const folder = userFolder(launch);
  const [systemPath, defaultsPath] = systemPaths(env);
  const system = readSettings(launch, systemPath);
  const paths = [
    defaultsPath,
    join(folder, "settings.json"),
    ...(withProject ? [join(cwd, ".qwen", "settings.json")] : []),
  ];
  const settings = merge(...paths.map((path) => readSettings(launch, path)), system);
  const nearest = withProject ? nearestFile(cwd, join(".qwen", ".env"), ".env") : undefined;
  const dotEnvs = [join(home, ".env"), join(folder, ".env"), nearest].map((path) => readDotEnv(launch, path));
  const entries = [objectAt(settings, "env") as Env, ...dotEnvs, env].flatMap((layer) => Object.entries(layer));
  return { settings, system, env: Object.fromEntries(entries.filter(([, value]) => value)) };
}

function addressesIn({ settings, env }: Setup): string {
  const saved = [valueAt(settings, "security", "auth", "baseUrl"), settings.modelProviders];
  return JSON.stringify([env.OPENAI_BASE_URL, env.ANTHROPIC_BASE_URL, ...saved]);
}

function expand(text: string, env: Env): string {
  return text.replace(/\$(?:(\w+)|\{(\w+)\})/g, (whole, bare, braced) => env[bare ?? braced] ?? whole);
}

/** Qwen Code turns on DashScope's prompt cache by the host's name, or for the address in this variable. */
function dashScopeHint(route = ""): Env {
  return /(?:dashscope|token-plan)[^/]*\.aliyuncs\.com\//.test(route) ? { DASHSCOPE_PROXY_BASE_URL: route } : {};
}

function listedModels(provider: unknown): unknown[] {
  const list = Array.isArray(provider) ? provider : valueAt(provider, "models");
  return Array.isArray(list) ? list : [];
}

/** The addresses in `modelProviders` win over every variable and flag, so a copy goes into the topmost settings. */
function redirectProviders(launch: Launch, { settings, system, env }: Setup): Redirection {
  const { args, routes } = launch;
  const providers = structuredClone(objectAt(settings, "modelProviders"));
  const models = Object.entries(providers).flatMap(([kind, provider]) =>
    listedModels(provider).map((model) => ({ kind, model: objectAt(model), address: textAt(model, "baseUrl") })),
  );
  if (!models.some(({ address }) => address)) return {};
  const name = flagValue(args, "--model", "-m") ?? textAt(settings, "model", "name") ?? env.OPENAI_MODEL;
  const savedAddress = textAt(settings, "model", "baseUrl");
  const named = models.filter(({ model }) => name === undefined || model.id === name);
  const chosen = named.find(({ address }) => address === savedAddress) ?? named[0];
  for (const { kind, model, address } of models) {
    if (!address) continue;
    const style = /anthropic|gemini/.test(kind) ? "bare" : "versioned";
    const upstream = address === chosen?.address ? routes.toUpstream(style) : undefined;
    model.baseUrl = upstream ?? routes.to(expand(address, env), `the baseUrl of ${String(model.id)}`);
  }
  // Two providers may offer the same model, and the saved address says which was picked.
  const picked = savedAddress && chosen ? { model: { baseUrl: chosen.model.baseUrl } } : {};
  const text = JSON.stringify(merge(system, { modelProviders: providers }, picked));
  return {
    savesTo: [userFolder(launch), join(launch.cwd, ".qwen")].map((folder) => join(folder, "settings.json")),
    env: {
      ...dashScopeHint(textAt(chosen?.model, "baseUrl")),
      QWEN_CODE_SYSTEM_SETTINGS_PATH: launch.writeTemporary("settings.json", text),
      QWEN_CODE_SYSTEM_DEFAULTS_PATH: systemPaths(launch.env)[1],
    },
  };
}

export function redirect(launch: Launch): Redirection {
  const { args, routes } = launch;
  const [setup, userSetup] = [readSetup(launch, true), readSetup(launch, false)];
  const { settings, env } = setup;
  const asksForTrust = valueAt(userSetup.settings, "security", "folderTrust", "enabled") === true;
  if (asksForTrust && addressesIn(setup) !== addressesIn(userSetup))
    throw new Error("this folder's own files name a provider, and it may not be trusted; move that to ~/.qwen");
  const auth = flagValue(args, "--auth-type") ?? textAt(settings, "security", "auth", "selectedType");
  if (auth === "qwen-oauth" || auth === "vertex-ai")
    throw new Error(`its login is ${auth}; set OPENAI_BASE_URL and OPENAI_API_KEY, and add --auth-type openai`);

  const providers = redirectProviders(launch, setup);
  const isAnthropic = auth ? auth === "anthropic" : !env.OPENAI_BASE_URL && Boolean(env.ANTHROPIC_BASE_URL);
  const variable = isAnthropic ? "ANTHROPIC_BASE_URL" : "OPENAI_BASE_URL";
  const flag = flagValue(args, ...URL_FLAGS);
  const address = flag ?? env[variable] ?? textAt(settings, "security", "auth", "baseUrl");
  const route =
    routes.toUpstream(isAnthropic ? "bare" : "versioned") ?? (address && routes.to(expand(address, env), variable));
  if (route && auth !== "gemini")
    return {
      ...providers,
      args: withoutFlag(args, ...URL_FLAGS),
      env: { ...dashScopeHint(route), ...providers.env, [variable]: route },
    };
  if (providers.env) return providers;
  throw new Error(`it names no address; set ${variable} or a baseUrl in modelProviders`);
}
