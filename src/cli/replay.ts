import type { LiveServer } from "../commands/replay/live-server.js";
import { entriesInStore } from "../commands/replay/stored-calls.js";
import { asObject } from "../json/values.js";
import { findAgentLogs, findLogs, STDIN } from "../logs/find-logs.js";
import type { KnownTool } from "../logs/judging/find-tool.js";
import { Replayer } from "../logs/judging/replayer.js";
import { isInSpan, matches } from "../logs/judging/results.js";
import { entriesInLogs } from "../logs/sources.js";
import { definitionsIn } from "../logs/state/definitions.js";
import type { Entry } from "../logs/state/types.js";
import { Summary } from "../logs/summary.js";
import type { Filter } from "../telemetry/types.js";
import { readJson } from "./io/files.js";
import { remark, write } from "./io/output.js";
import { Progress } from "./io/progress.js";
import { hasPipedInput } from "./io/stdin.js";
import { loadConfig } from "./load-config.js";
import { HOW_TO_GET_DATA, openReader } from "./open-store.js";
import { jsonReport, textReport } from "./replay-report.js";
import { schemaSources } from "./schema-sources.js";
import { VERSION } from "./version.js";

interface ReplayFlags extends Filter {
  logs?: boolean;
  tools?: string;
  config?: string;
  json?: boolean;
  summary?: boolean;
  execute?: boolean;
  allowWrites?: boolean;
  failOnRegression?: boolean;
}

function readToolsFile(path: string): KnownTool[] {
  const json = readJson(path);
  const tools = definitionsIn(
    Array.isArray(json) ? json : (asObject(json).tools ?? asObject(asObject(json).result).tools),
  );
  if (tools.length === 0)
    throw new Error(`${path}: no tools found; expected a list of tool definitions, or { "tools": [...] }`);
  return tools.map((tool) => ({ tool }));
}

export async function replay(paths: string[], serverCommand: string[], flags: ReplayFlags): Promise<void> {
  if (flags.execute && serverCommand.length === 0) throw new Error("--execute needs a server's command after --");
  if (flags.allowWrites && !flags.execute) throw new Error("--allow-writes goes with --execute");
  const config = await loadConfig(flags.config);
  const fileTools = flags.tools === undefined ? [] : readToolsFile(flags.tools);
  const logs = flags.logs
    ? findAgentLogs(paths)
    : findLogs(paths.length === 0 && (await hasPipedInput()) ? [STDIN] : paths);
  const reader = openReader(config.home);
  // A broken store must fail before any output is written or a server is started.
  if (logs.length === 0) reader.rows("SELECT 1");
  const server =
    serverCommand.length > 0
      ? await (await import("../commands/replay/live-server.js")).LiveServer.start(serverCommand, VERSION)
      : undefined;
  const progress = new Progress(logs.reduce((sum, { size }) => sum + size, 0));
  try {
    const served = server?.tools.map((tool) => ({ tool, isServed: true })) ?? [];
    const replayer = new Replayer(config, schemaSources(reader, [...served, ...fileTools]));
    const batches =
      logs.length > 0
        ? entriesInLogs(logs, { onBytes: (bytes) => progress.advance(bytes) })
        : entriesInStore(reader, flags);
    const { counts, unchecked } = await run(batches, replayer, flags.execute ? server : undefined, progress, flags);
    if (counts.calls === 0 && logs.length === 0)
      remark(
        `No stored failures match in ${reader.file}. In process, calls are stored only with store: "calls".`,
        ...HOW_TO_GET_DATA,
      );
    else if (counts.calls === 0) remark("No tool calls were found.");
    if (counts.regressions > 0 && logs.length === 0 && flags.config === undefined && !flags.json)
      remark("If these calls were recorded under a config, give it with --config.");
    const wasUnreadable = counts.unreadable > 0 && (counts.calls === 0 || flags.failOnRegression);
    const isAllSkipped = counts.calls > 0 && counts.calls === unchecked;
    if (isAllSkipped && flags.failOnRegression)
      remark("Every call was skipped, so nothing was checked for a regression.");
    if (wasUnreadable || (flags.failOnRegression && (counts.regressions > 0 || isAllSkipped))) process.exitCode = 1;
  } finally {
    progress.clear();
    await server?.close();
  }
}

async function run(
  batches: AsyncIterable<Entry[]> | Iterable<Entry[]>,
  replayer: Replayer,
  target: LiveServer | undefined,
  progress: Progress,
  flags: ReplayFlags,
): Promise<Summary> {
  const summary = new Summary();
  const report = (flags.json ? jsonReport : textReport)(!flags.summary, target !== undefined);
  const print = (text: string): Promise<void> => {
    if (text !== "" && process.stdout.isTTY) progress.clear();
    return write(text);
  };
  await print(report.start());
  for await (const entries of batches) {
    let text = "";
    for (const entry of entries) {
      if ("call" in entry && !isInSpan(entry.call.time, flags)) continue;
      const result = replayer.replay(entry);
      if (!matches(result, flags)) continue;
      if (target && "call" in entry && result.outcome === "repaired")
        result.execution = await target.execute(entry.call, result, flags, (tool) => replayer.riskOf(tool));
      summary.add(result);
      text += report.result(result);
    }
    await print(text);
  }
  progress.clear();
  await print(report.end(summary));
  return summary;
}
