// Compiles the package and the dashboard's page into dist/, bundles the CLI, and writes the config file's JSON Schema.
import { execFileSync } from "node:child_process";
import { copyFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { z } from "zod";
import { bundleCli } from "./bundle-cli.mjs";

const tsc = join(dirname(createRequire(import.meta.url).resolve("typescript/package.json")), "bin", "tsc");

rmSync("dist", { recursive: true, force: true });
try {
  for (const project of [".", "src/commands/dashboard/page"])
    execFileSync(process.execPath, [tsc, "-p", project], { stdio: "inherit" });
} catch {
  process.exit(1);
}
for (const name of readdirSync("src/commands/dashboard/page").filter((file) => /\.(?:html|css)$/.test(file)))
  copyFileSync(`src/commands/dashboard/page/${name}`, `dist/commands/dashboard/page/${name}`);
await bundleCli();

const { jsonConfig } = await import("../dist/commands/config-file.js");
writeFileSync(
  "config.schema.json",
  `${JSON.stringify({ title: "toolmend config", ...z.toJSONSchema(jsonConfig, { target: "draft-7" }) }, null, 2)}\n`,
);
