import { ModelCheck } from "../commands/check/check-model.js";
import { scoreOf } from "../commands/check/scores.js";
import { Server } from "../commands/check/server.js";
import { TASKS } from "../commands/check/tasks.js";
import { nameList } from "../text/display.js";
import { checkReport } from "./check-report.js";
import { remark, say, toJson, write } from "./io/output.js";
import { StatusLine } from "./io/progress.js";

interface CheckFlags {
  upstream: URL;
  model?: string[];
  keyEnv?: string;
  json?: boolean;
}

const EXIT_ON_INTERRUPT = 130;
/** Where no line can be drawn over, progress is told this seldom. */
const TASKS_PER_LINE = 10;

function keyIn(variable: string | undefined): string | undefined {
  if (variable === undefined) return undefined;
  const key = process.env[variable]?.trim();
  // The flag's value is not quoted, since it may be the key itself.
  if (!key) throw new Error("--key-env: no variable of that name is set; give its name, not the key");
  if (/[^ -~]/.test(key)) throw new Error(`--key-env: ${variable} holds a character that no key has`);
  return key;
}

async function onlyModel(server: Server): Promise<string[]> {
  const models = await server.models();
  if (models.length === 0) throw new Error(`${server.base.href} lists no models; name one with --model`);
  if (models.length > 1) throw new Error(`choose one or more with --model: ${nameList(models)}`);
  return models;
}

async function runWithProgress(check: ModelCheck): Promise<void> {
  const status = new StatusLine();
  const show = (): void => {
    const { tasks, alone, withToolmend } = scoreOf(check.trials);
    const line = `${tasks} of ${TASKS.length} tasks: ${alone} done alone, ${withToolmend} with toolmend`;
    if (process.stderr.isTTY) status.show(line);
    else if (tasks > 0 && tasks % TASKS_PER_LINE === 0) remark(line);
  };
  remark(`Checking ${check.model}. Ctrl-C prints what is known so far.`);
  show();
  await check.run(show).finally(() => status.clear());
}

async function print(checks: ModelCheck[], server: Server, { json }: CheckFlags): Promise<void> {
  const ranked = checks
    .map(({ model, trials, findings }) => ({ model, trials, findings, ...scoreOf(trials) }))
    .filter(({ tasks }) => tasks > 0)
    .sort((a, b) => b.withToolmend / b.tasks - a.withToolmend / a.tasks || b.alone - a.alone);
  if (!json) return say(...checkReport(ranked, server.base));
  const models = ranked.map(({ model, tasks, alone, withToolmend, worse, findings }) => ({
    model,
    tasks,
    alone,
    withToolmend,
    worse: worse.length,
    findings,
  }));
  await write(`${toJson({ models }, 2)}\n`);
}

export async function check(flags: CheckFlags): Promise<void> {
  if (flags.upstream.username || flags.upstream.password)
    throw new Error("--upstream: give the key with --key-env, not in this address");
  const interrupt = new AbortController();
  const server = new Server(flags.upstream, keyIn(flags.keyEnv), interrupt.signal);
  process.once("SIGINT", () => interrupt.abort());
  const checks: ModelCheck[] = [];
  try {
    // All are greeted first, so that a misspelled name does not come to light after an hour.
    for (const model of new Set(flags.model ?? (await onlyModel(server))))
      checks.push(new ModelCheck(server, await server.greet(model)));
    for (const modelCheck of checks) await runWithProgress(modelCheck);
  } catch (error) {
    if (!interrupt.signal.aborted) throw error;
    process.exitCode = EXIT_ON_INTERRUPT;
  } finally {
    if (interrupt.signal.aborted || checks.some(({ trials }) => trials.length > 0)) await print(checks, server, flags);
    await server.close();
  }
}
