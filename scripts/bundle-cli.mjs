// The proxy's start-up is part of a client's, and loading its 300 small files one by one takes longer than Node's own.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { rolldown } from "rolldown";

const FOLDER = "dist/cli";
/**
 * The dependencies that the proxy loads before it can relay. The others stay imports. Whatever the CLI uses of the
 * devDependencies is bundled too: that is how `replay` has the MCP SDK's client without the 84 packages that it brings.
 */
const INLINED = [
  "@eslint-community/regexpp",
  "ajv",
  "ajv-formats",
  "env-paths",
  "jsonrepair",
  "lru-cache",
  "signal-exit",
  "zod",
];

function licenceOf(packageFolder) {
  const file = readdirSync(packageFolder).find((name) => /^licen[cs]e/i.test(name));
  const { name, version } = JSON.parse(readFileSync(join(packageFolder, "package.json"), "utf8"));
  return `${name} ${version}\n\n${readFileSync(join(packageFolder, file), "utf8").trim()}\n`;
}

/** Replaces the compiled CLI with a few files, each loaded by the commands that need it. */
export async function bundleCli() {
  const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
  const imported = Object.keys(dependencies).filter((name) => !INLINED.includes(name));
  const bundle = await rolldown({
    input: join(FOLDER, "main.js"),
    platform: "node",
    external: (id) => imported.some((name) => id === name || id.startsWith(`${name}/`)),
  });
  const { output } = await bundle.generate({ format: "esm" });
  for (const name of readdirSync(FOLDER)) rmSync(join(FOLDER, name), { recursive: true });
  for (const { fileName, code } of output)
    writeFileSync(join(FOLDER, fileName), code, { mode: fileName === "main.js" ? 0o755 : 0o644 });
  const packages = output.flatMap(({ moduleIds }) =>
    moduleIds.flatMap((id) => /^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(id) ?? []),
  );
  writeFileSync(join(FOLDER, "LICENSES.txt"), [...new Set(packages)].map(licenceOf).join("\n\n"));
}
