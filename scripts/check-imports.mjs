// Fails when a source file imports from a neighbour in its layer, from a layer above, or in a circle.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";

/** From the bottom up. A file belongs to the longest name that its path starts with. */
const LAYERS = [
  ["json", "text"],
  ["schema", "syntax", "net"],
  ["mender/safety"],
  ["mender/rules"],
  ["mender"],
  ["index.ts", "report", "leaks"],
  ["history"],
  ["dialects"],
  ["launch", "logs/state"],
  ["agents"],
  ["context"],
  ["pipeline"],
  ["telemetry"],
  ["setup"],
  ["model-api"],
  ["adapters/mcp", "adapters/ai-sdk", "adapters/fetch", "adapters/gateway"],
  ["logs"],
  ["mcp", "ai-sdk", "fetch", "commands"],
  ["cli"],
];
const PURE_PARTS = [
  "json",
  "text",
  "schema",
  "syntax",
  "mender",
  "mender/safety",
  "mender/rules",
  "index.ts",
  "leaks",
  "history",
  "dialects",
  "context",
];
const PURE_PACKAGES = /^(?:@eslint-community\/regexpp|ajv|ajv-formats|jsonrepair|zod|zod-to-json-schema)(?:\/|$)/;

const root = process.argv[2] ?? "src";
const PARTS = LAYERS.flat().sort((a, b) => b.length - a.length);
const partOf = (file) => PARTS.find((part) => `${relative(root, file).replaceAll(sep, "/")}/`.startsWith(`${part}/`));
const layerOf = (part) => LAYERS.findIndex((names) => names.includes(part));
const targetOf = (file, specifier) => join(dirname(file), specifier).replace(/\.js$/, ".ts");

function report(file, fault) {
  console.error(`${file}: ${fault}`);
  process.exitCode = 1;
}

function checkImport(file, specifier) {
  const part = partOf(file);
  if (!specifier.startsWith(".")) {
    if (PURE_PARTS.includes(part) && !PURE_PACKAGES.test(specifier))
      report(file, `${specifier}: ${part} must stay free of I/O`);
    return;
  }
  const target = partOf(targetOf(file, specifier));
  if (target !== part && layerOf(target) >= layerOf(part)) report(file, `${specifier}: imports must point downwards`);
}

const imports = new Map();
for (const name of readdirSync(root, { recursive: true }).filter((entry) => entry.endsWith(".ts"))) {
  const file = join(root, name);
  const specifiers = Array.from(
    readFileSync(file, "utf8").matchAll(/(?:\bfrom |\bimport\(?\s*)"([^"\s]+)"/g),
    (match) => match[1],
  );
  if (!partOf(file)) report(file, "its folder has no place in LAYERS");
  for (const specifier of specifiers) checkImport(file, specifier);
  imports.set(
    file,
    specifiers.filter((specifier) => specifier.startsWith(".")).map((specifier) => targetOf(file, specifier)),
  );
}

// Imports of types count too: they tie files together just as much.
const cleared = new Set();
function findCircles(file, trail) {
  if (trail.includes(file))
    return report(file, `imports itself through ${trail.slice(trail.indexOf(file) + 1).join(", ")}`);
  if (cleared.has(file)) return;
  for (const target of imports.get(file) ?? []) findCircles(target, [...trail, file]);
  cleared.add(file);
}
for (const file of imports.keys()) findCircles(file, []);
