import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { structuredPatch } from "diff";
import { findEntries, isBehindProxy } from "../commands/wrap/entries.js";
import { findConfigs } from "../commands/wrap/locations.js";
import { type Rewritten, unwrapConfig, wrapConfig } from "../commands/wrap/rewrite-config.js";
import { saveWithBackup } from "../commands/wrap/save.js";
import { formatTable } from "../report/columns.js";
import { storeFile } from "../telemetry/store/database.js";
import { causeOf, readText } from "./io/files.js";
import { say, write } from "./io/output.js";
import { loadConfig } from "./load-config.js";
import type { ProxyFlags } from "./proxy.js";

interface WrapFlags extends Pick<ProxyFlags, "model" | "mode" | "config" | "store" | "verbose"> {
  dryRun?: boolean;
}

const TOML_BY_HAND = "TOML is edited by hand; see docs/agents.md for the Codex entry";

function describeConfig(path: string): string {
  if (path.endsWith(".toml")) return "edit by hand; see docs/agents.md";
  try {
    const entries = findEntries(readText(path));
    return `${entries.filter(isBehindProxy).length} of ${entries.length} wrapped`;
  } catch (error) {
    return causeOf(error);
  }
}

async function listConfigs(): Promise<void> {
  const configs = findConfigs();
  if (configs.length === 0) return say("No client config was found. Give its path: toolmend wrap CLIENT_CONFIG");
  await write(
    `${formatTable(
      ["client", "servers", "config"],
      configs.map(({ client, path }) => [client, describeConfig(path), path]),
      Infinity,
    )}\n`,
  );
  say("", "To put the proxy in front of a config's servers: toolmend wrap CLIENT_CONFIG --model NAME");
}

function change(path: string, rewrite: (text: string) => Rewritten, nothingFound: string, dryRun = false): void {
  if (path.endsWith(".toml")) throw new Error(`${path}: ${TOML_BY_HAND}`);
  const before = readText(path);
  try {
    const { text, notes } = rewrite(before);
    // No context lines: the next ones are often a server's secrets.
    for (const { oldStart, lines } of structuredPatch(path, path, before, text, "", "", { context: 0 }).hunks) {
      say(
        `@@ line ${oldStart}`,
        ...lines.filter((line) => !line.startsWith("\\")).map((line) => line.replace(/\r$/, "").replaceAll("\t", "  ")),
      );
    }
    say(...(notes.length > 0 ? notes : [nothingFound]));
    if (text === before) say("Nothing to change.");
    else if (dryRun) say("Dry run: nothing was written.");
    else say(`Saved ${path}; the old file is ${saveWithBackup(path, before, text)}. Restart the client.`);
  } catch (error) {
    throw new Error(`${path} was not changed: ${causeOf(error)}`);
  }
}

export async function wrap(path: string | undefined, flags: WrapFlags): Promise<void> {
  if (path === undefined) return listConfigs();
  // A bad config would otherwise come to light only as servers that do not start.
  await loadConfig(flags.config);
  const { model, mode, store, config, verbose } = flags;
  // Many clients do not pass the shell's variables on to a server, and its counts must land where `stats` looks.
  const home = (process.env.TOOLMEND_HOME || process.env.XDG_DATA_HOME) && dirname(storeFile());
  const given = {
    model,
    mode,
    store,
    config: config && resolve(config),
    verbose,
    "default-home": home,
  };
  const options = Object.fromEntries(
    Object.entries(given).flatMap(([name, value]) => (value ? [[`--${name}`, value]] : [])),
  );
  const script = fileURLToPath(new URL("main.js", import.meta.url));
  const rewrite = (text: string): Rewritten => wrapConfig(text, { program: [process.execPath, script], options });
  change(path, rewrite, "No MCP servers were found under mcpServers, servers or mcp.", flags.dryRun);
}

export function unwrap(path: string, { dryRun }: WrapFlags): void {
  change(path, unwrapConfig, "No server is wrapped.", dryRun);
}
