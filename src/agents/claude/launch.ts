import { join, resolve } from "node:path";
import { tryParseJson } from "../../json/values.js";
import { flagValue, withoutFlag } from "../../launch/flags.js";
import { bypassProxy } from "../../launch/no-proxy.js";
import { isOn, merge, objectAt, readSettings, type Settings, systemFolder, textAt } from "../../launch/settings.js";
import type { Env, Launch, Redirection } from "../../launch/types.js";

const CLOUDS = ["BEDROCK", "VERTEX", "FOUNDRY", "MANTLE"].map((cloud) => `CLAUDE_CODE_USE_${cloud}`);

function flagSettings({ args, cwd, files }: Launch): Settings {
  const value = flagValue(args, "--settings");
  return value === undefined ? {} : objectAt(tryParseJson(value) ?? files.readJson(resolve(cwd, value)));
}

function savedSettings(launch: Launch): Settings[] {
  const { args, env, cwd, home } = launch;
  const sources = flagValue(args, "--setting-sources")?.split(/\s*,\s*/);
  const paths = Object.entries({
    user: join(env.CLAUDE_CONFIG_DIR || join(home, ".claude"), "settings.json"),
    project: join(cwd, ".claude", "settings.json"),
    local: join(cwd, ".claude", "settings.local.json"),
  }).flatMap(([source, path]) => (!sources || sources.includes(source) ? [path] : []));
  return [join(env.CLAUDE_CONFIG_DIR || home, ".claude.json"), ...paths].map((path) => readSettings(launch, path));
}

export function redirect(launch: Launch): Redirection {
  const { args, routes } = launch;
  const managedPath = join(
    systemFolder("claude-code", "ClaudeCode", "Program Files/ClaudeCode"),
    "managed-settings.json",
  );
  const managed = readSettings(launch, managedPath);
  if (textAt(managed, "env", "ANTHROPIC_BASE_URL"))
    throw new Error(`${managedPath} fixes ANTHROPIC_BASE_URL; have it set to the address of a toolmend gateway`);
  const given = flagSettings(launch);
  const env = objectAt(merge({ env: launch.env }, ...savedSettings(launch), given, managed), "env") as Env;
  const cloud = CLOUDS.find((name) => isOn(env[name]));
  if (cloud) throw new Error(`${cloud} is set; unset it, and set ANTHROPIC_BASE_URL to a Messages API`);

  const address = env.ANTHROPIC_BASE_URL || "https://api.anthropic.com";
  const own = { ANTHROPIC_BASE_URL: routes.toUpstream("bare") ?? routes.to(address, "ANTHROPIC_BASE_URL") };
  // The `env` of a settings file wins over the real environment, and only `--settings` wins over that.
  const settings = JSON.stringify(merge(given, { env: { ...own, ...bypassProxy(env) } }));
  return {
    env: own,
    args: ["--settings", launch.writeTemporary("settings.json", settings), ...withoutFlag(args, "--settings")],
  };
}
