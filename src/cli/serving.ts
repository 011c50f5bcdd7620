import { constants } from "node:os";
import { setFlagsFromString } from "node:v8";
import type { Config } from "../commands/config-file.js";
import { readablePath } from "../json/pointer.js";
import { causesOf } from "../mender/causes.js";
import type { Watcher } from "../pipeline/pipeline.js";
import type { Verdict } from "../pipeline/verdict.js";
import { maskSecrets } from "../telemetry/redaction/redaction.js";
import { clip } from "../text/display.js";
import { log } from "./io/log.js";

// What `run`, `gateway` and `proxy` have in common.

export interface ServingFlags extends Pick<Config, "mode" | "store" | "server" | "retries" | "textCalls"> {
  model?: string;
  config?: string;
  verbose?: boolean;
  defaultHome?: string;
}

const VERBS = { send: "observed", repair: "repaired", tolerate: "tolerated", refuse: "rejected" };

/** Names places and never values: clients keep a server's stderr in their logs. */
function logVerdict(tool: string, { action, result }: Verdict): void {
  const causes = causesOf(result).slice(0, result.outcome === "repaired" ? 20 : Infinity);
  const listed = causes.map(({ name, path }) => (path ? `${name} at ${maskSecrets(readablePath(path))}` : name));
  if (listed.length > 0) log(clip(`${VERBS[action]} ${maskSecrets(tool)}: ${listed.join(", ")}`, 400));
}

/** The config file's options, with the flags over them. */
export async function resolveOptions(
  flags: ServingFlags,
  usualStore: Config["store"] = "calls",
): Promise<Config & Watcher> {
  const config = flags.config === undefined ? {} : await (await import("./load-config.js")).loadConfig(flags.config);
  return {
    ...config,
    model: flags.model ?? config.model,
    server: flags.server ?? config.server,
    mode: flags.mode ?? config.mode,
    retries: flags.retries ?? config.retries,
    textCalls: flags.textCalls ?? config.textCalls,
    store: flags.store ?? config.store ?? usualStore,
    home: config.home ?? (process.env.TOOLMEND_HOME || flags.defaultHome),
    onWarning: config.onWarning ?? log,
    onVerdict: flags.verbose ? logVerdict : undefined,
  };
}

/** Nearly all that a relay allocates is garbage at once, and V8 would let some 40 MB of it gather. */
export function keepHeapSmall(): void {
  setFlagsFromString("--semi-space-growth-factor=1");
  setFlagsFromString("--heap-growing-percent=40");
}

/** Most of a gateway's code runs once for each request, and V8 would wait for thousands before it optimised that. */
export function optimiseEarly(): void {
  const isNode20 = process.versions.node.startsWith("20.");
  setFlagsFromString(isNode20 ? "--interrupt-budget=8000" : "--invocation-count-for-turbofan=400");
}

/** A second signal does not wait. The counts are written at any exit. */
export function closeOnSignal(running: { close(): Promise<void> }): void {
  let isClosing = false;
  for (const signal of ["SIGTERM", "SIGINT"] as const)
    process.on(signal, () => {
      if (isClosing) process.exit(128 + constants.signals[signal]);
      isClosing = true;
      void running.close().finally(() => process.exit(0));
    });
}
