import { statSync } from "node:fs";
import { delimiter, dirname, resolve } from "node:path";
import { isFile } from "../../launch/settings.js";
import type { Launch, Redirection } from "../../launch/types.js";
import { hookText } from "./hook.js";

const LONGEST_LAUNCHER = 4096;
const CLEARS_PATH = /^unset PYTHONPATH$/m;

function pathOf(program: string, { env, cwd }: Launch): string | undefined {
  const folders = program.includes("/") ? [cwd] : (env.PATH ?? "").split(delimiter);
  return folders.map((folder) => resolve(cwd, folder, program)).find(isFile);
}

/** The text of the script that Hermes's installer puts on the PATH, which clears the variable that loads the hook. */
function clearingLauncher(launch: Launch): { path: string; text: string } | undefined {
  const path = launch.command.length === 1 ? pathOf(launch.command[0] as string, launch) : undefined;
  if (!path || statSync(path).size > LONGEST_LAUNCHER) return undefined;
  const text = launch.files.readText(path);
  return /^#!.*sh\n/.test(text) && CLEARS_PATH.test(text) ? { path, text } : undefined;
}

/** Hermes chooses keys and settings by a provider's host, and its `.env` wins over ours. So it keeps its addresses. */
export function redirect(launch: Launch): Redirection {
  const folder = dirname(launch.writeTemporary("sitecustomize.py", hookText(launch.openRoute)));
  const launcher = clearingLauncher(launch);
  if (!launcher) return { env: { PYTHONPATH: [folder, launch.env.PYTHONPATH].filter(Boolean).join(delimiter) } };
  const script = launcher.text.replace(CLEARS_PATH, "");
  return { command: ["bash", "--norc", "-c", script, launcher.path], env: { PYTHONPATH: folder } };
}
