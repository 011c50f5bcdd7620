// Prints the figures of docs/benchmark.md. Arguments choose sections; the exit code says whether every target was met.
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";

const SECTIONS = [
  "speed",
  "accuracy",
  "scaling",
  "stalls",
  "proxy",
  "gateway",
  "memory",
  "team",
  "leaks",
  "context",
  "agents",
  "python",
  "servers",
  "stats",
  "replay",
  "logs",
];
/** It downloads a model and takes long, so it runs only when it is named. */
const ON_REQUEST = ["live"];
const chosen = process.argv.length > 2 ? process.argv.slice(2) : SECTIONS;
const unknown = chosen.find((name) => ![...SECTIONS, ...ON_REQUEST].includes(name));
if (unknown) {
  console.error(`there is no section ${unknown}; choose from ${[...SECTIONS, ...ON_REQUEST].join(", ")}`);
  process.exit(1);
}

const folder = mkdtempSync(join(tmpdir(), "toolmend-bench-"));
console.log(`Node ${process.version}, ${process.platform}, ${cpus().length} × ${cpus()[0]?.model}`);
try {
  for (const name of chosen) {
    process.env.TOOLMEND_HOME = join(folder, name);
    await (await import(`./sections/${name}.mjs`)).measure(folder);
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}
