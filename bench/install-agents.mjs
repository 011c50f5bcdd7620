// What real agents need in order to be installed, and to run with no network.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { AGENTS_DIR, programIn } from "./agent-setups.mjs";
import { local } from "./processes.mjs";

const NODE = join(AGENTS_DIR, "node");
/** Arguments of `unshare` that leave a command no network but loopback. */
export const ISOLATED = ["-n", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];

/** Runs a script of this folder so, and gives the JSON that it prints. */
export function isolated(script, ...args) {
  return JSON.parse(
    execFileSync("unshare", [...ISOLATED, process.execPath, local(script), ...args], {
      stdio: "pipe",
      encoding: "utf8",
    }),
  );
}

const succeeds = (command, ...args) => spawnSync(command, args).status === 0;
const hasNode = () => existsSync(join(NODE, "bin", "node"));

export function missingRequirement() {
  if (process.platform !== "linux" || process.arch !== "x64") return "Linux on x64";
  if (process.getuid() !== 0) return "root";
  if (!succeeds("unshare", ...ISOLATED, "true")) return "network namespaces, with unshare and ip";
  if (!succeeds("python3", "-c", "import ensurepip, sys; assert sys.version_info >= (3, 11)"))
    return "Python 3.11 or later, with venv";
  return hasNode() || succeeds("micromamba", "--version") ? undefined : "micromamba";
}

/** Makes this folder of AGENTS_DIR a Python environment with these packages. */
function installPython(folder, packages) {
  execFileSync("python3", ["-m", "venv", join(AGENTS_DIR, folder)]);
  execFileSync(join(AGENTS_DIR, folder, "bin", "pip"), ["install", "--quiet", ...packages]);
}

/** Installs a package, or several for Python, into this folder of AGENTS_DIR, unless its program is there. */
export function install(folder, setup) {
  const { install: name, isPython } = setup;
  if (!hasNode())
    execFileSync("micromamba", ["create", "-y", "-q", "-p", NODE, "-c", "conda-forge", "nodejs=22", "ripgrep"]);
  if (existsSync(programIn(folder, setup))) return;
  if (isPython) return installPython(folder, [name].flat());
  const env = { ...process.env, PATH: `${NODE}/bin:${process.env.PATH}` };
  execFileSync("npm", ["install", "--prefix", join(AGENTS_DIR, folder), "--ignore-scripts", "--silent", name], { env });
}
