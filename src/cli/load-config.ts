import { dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Config } from "../commands/config-file.js";
import { jsonConfig, moduleConfig } from "../commands/config-file.js";
import { checkOptions } from "../mender/options.js";
import { errorText } from "../text/display.js";
import { readJson, readText } from "./io/files.js";

async function importConfig(path: string): Promise<unknown> {
  readText(path);
  const module = await import(pathToFileURL(resolve(path)).href).catch((error: unknown) => {
    throw new Error(`cannot load ${path}: ${errorText(error)}`);
  });
  if (module.default === undefined) throw new Error(`${path}: export the options as the default export`);
  return module.default;
}

/** The options in a JSON file, or in an ES module, which can hold custom rules and callbacks too. */
export async function loadConfig(path: string | undefined): Promise<Config> {
  if (path === undefined) return {};
  const isModule = /\.[cm]?js$/.test(path);
  const config = isModule ? await importConfig(path) : readJson(path);
  checkOptions(isModule ? moduleConfig : jsonConfig, config, path);
  const options = config as Config;
  return options.home === undefined ? options : { ...options, home: resolve(dirname(path), options.home) };
}
