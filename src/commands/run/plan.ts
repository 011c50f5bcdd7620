import { readFile } from "node:fs/promises";
import { parse as parseJsonc } from "jsonc-parser";
import * as toml from "smol-toml";
import { bypassProxy } from "../../launch/no-proxy.js";
import type { Env, Launch } from "../../launch/types.js";
import { errorText } from "../../text/display.js";
import { redirectAnyProgram } from "./any-program.js";
import { openRouteAt, writeFetchHook } from "./fetch-hook.js";
import { recognise } from "./recognise.js";
import type { Routes } from "./routes.js";

export interface Plan {
  words: string[];
  env: Env;
  warnings: string[];
  savesTo: string[];
}

type Setting = Pick<Launch, "env" | "cwd" | "home" | "files" | "writeTemporary"> & { routes: Routes };

/** How to start a command so that it asks the gateway. One that cannot be redirected starts as it is, with a warning. */
export function planRun(words: string[], setting: Setting): Plan {
  const { agent, firstArgument = 1 } = recognise(words) ?? {};
  const openRoute = openRouteAt(setting.routes.open);
  const launch: Launch = {
    ...setting,
    openRoute,
    command: words.slice(0, firstArgument),
    args: words.slice(firstArgument),
    writeFetchHook: () => writeFetchHook(openRoute, setting.writeTemporary),
    toml,
    parseJsonc,
  };
  try {
    const redirection = (agent?.redirect ?? redirectAnyProgram)(launch);
    const { command = launch.command, args = launch.args, env, warnings = [], savesTo = [] } = redirection;
    return {
      words: [...command, ...args],
      env: { ...launch.env, ...bypassProxy(launch.env), ...env },
      warnings,
      savesTo,
    };
  } catch (error) {
    return {
      words,
      env: launch.env,
      savesTo: [],
      warnings: [`cannot redirect ${agent?.command ?? words[0]}: ${errorText(error)}`],
    };
  }
}

/** Warnings about files in which the agent has saved the gateway's address, which ends with the run. */
export async function savedAddresses({ savesTo }: Plan, origin: string): Promise<string[]> {
  const texts = await Promise.all(savesTo.map((path) => readFile(path, "utf8").catch(() => "")));
  return savesTo
    .filter((_, index) => texts[index]?.includes(`${origin}/`))
    .map((path) => `the agent saved this run's address, ${origin}, in ${path}; put the provider's own back`);
}
