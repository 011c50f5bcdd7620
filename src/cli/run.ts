import { homedir } from "node:os";
import { startGateway } from "../adapters/gateway/server.js";
import { checkHasNoKey } from "../adapters/gateway/upstreams.js";
import { type Ending, endLike, runChild } from "../commands/run/child.js";
import { planRun, savedAddresses } from "../commands/run/plan.js";
import { recognise } from "../commands/run/recognise.js";
import { Routes } from "../commands/run/routes.js";
import { RunSummary } from "../commands/run/summary.js";
import { TemporaryFiles } from "../commands/run/temporary-files.js";
import { addWorth } from "../telemetry/store/tally.js";
import { type GatewayFlags, gatewayOptions } from "./gateway.js";
import { causeOf, readJson, readText } from "./io/files.js";
import { log } from "./io/log.js";

const MAX_HELD_LINES = 1000;

/** Lines that wait for the agent's end, since it may have the whole screen. */
class HeldOutput {
  readonly #writers: (() => void)[] = [];
  #leftOut = 0;

  hold(write: () => void): void {
    if (this.#writers.length < MAX_HELD_LINES) this.#writers.push(write);
    else this.#leftOut++;
  }

  release(): void {
    for (const write of this.#writers) write();
    if (this.#leftOut > 0) log(`${this.#leftOut} more lines were left out`);
  }
}

export async function run(words: string[], flags: GatewayFlags & { upstream?: URL }): Promise<void> {
  if (!words[0]) throw new Error("name the agent to run, as in: toolmend run -- opencode");
  if (flags.upstream) checkHasNoKey(flags.upstream);
  const routes = new Routes(flags.upstream);
  const summary = new RunSummary();
  const options = await gatewayOptions(flags, (event) => summary.noteSaturation(event));
  const output = new HeldOutput();
  const temporary = new TemporaryFiles();
  const gateway = await startGateway(
    (url) => routes.find(url),
    { port: 0 },
    {
      ...options,
      startedAgent: recognise(words)?.agent.command,
      onModelRequest: () => summary.countRequest(),
      onRetried: (calls) => summary.countRetried(calls),
      onFailedReply: (reply) => summary.countFailedReply(reply),
      onWorth: (change) => addWorth(summary.worth, change),
      onWarning: (message) => output.hold(() => options.onWarning?.(message)),
      onVerdict(tool, verdict) {
        summary.countCall(verdict);
        if (options.onVerdict && verdict.result.outcome !== "valid")
          output.hold(() => options.onVerdict?.(tool, verdict));
      },
    },
  );
  routes.origin = gateway.origin;

  const plan = planRun(words, {
    env: process.env,
    cwd: process.cwd(),
    home: homedir(),
    files: { readText, readJson },
    routes,
    writeTemporary: (name, text) => temporary.write(name, text),
  });
  const ending = await runChild(plan.words, plan.env, () => plan.warnings.forEach(log)).catch(
    (error: NodeJS.ErrnoException) => error,
  );
  temporary.remove();
  await gateway.close();
  output.release();
  for (const warning of await savedAddresses(plan, gateway.origin)) log(warning);
  if (ending instanceof Error) return endLike(reportFailedStart(words[0], ending));
  // A full-screen agent may have wiped the warning that came before it.
  log(summary.line(plan.warnings[0]));
  endLike(ending);
}

/** With the exit codes that a shell would give. */
function reportFailedStart(command: string, error: NodeJS.ErrnoException): Ending {
  const isMissing = error.code === "ENOENT";
  log(`cannot start ${command}: ${isMissing ? "no such command" : causeOf(error)}`);
  return { code: isMissing ? 127 : 126, signal: null };
}
