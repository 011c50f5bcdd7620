// Writes fixtures/servers.jsonl anew, from real Ollama and llama.cpp servers. It needs what the benchmark's servers need.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { missingRequirement } from "../bench/install-agents.mjs";
import { installServer, runIsolated, SERVERS } from "../bench/servers/real-servers.mjs";

const missing = missingRequirement();
if (missing) throw new Error(`the servers need ${missing}`);
const folder = mkdtempSync(join(tmpdir(), "toolmend-captures-"));
try {
  const captures = Object.keys(SERVERS).flatMap((name) => {
    installServer(name);
    return runIsolated("capture-replies.mjs", name, join(folder, name));
  });
  const lines = captures.map((capture) => `${JSON.stringify(capture)}\n`);
  writeFileSync(new URL("../fixtures/servers.jsonl", import.meta.url), lines.join(""));
} finally {
  rmSync(folder, { recursive: true, force: true });
}
