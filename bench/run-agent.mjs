// Runs a real agent against a scripted model, with a scratch home and an empty environment.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { AGENTS, AGENTS_DIR, programIn } from "./agent-setups.mjs";
import { CLI } from "./processes.mjs";
import { startModel } from "./scripted-model.mjs";

export function projectIn(folder) {
  mkdirSync(join(folder, "project"), { recursive: true });
  return join(folder, "project");
}

/** Writes these files into the folder's scratch home, and gives that. */
export function writeHome(folder, files = {}) {
  const home = join(folder, "home");
  mkdirSync(home, { recursive: true });
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), typeof content === "string" ? content : JSON.stringify(content));
  }
  return home;
}

/** Runs a command to its end in the folder's project, with its scratch home and these variables. */
export async function runProgram([program, ...words], folder, env) {
  const basics = {
    HOME: join(folder, "home"),
    LANG: "C.UTF-8",
    TERM: "dumb",
    SHELL: "/bin/bash",
    PATH: `${AGENTS_DIR}/node/bin:/usr/bin:/bin`,
  };
  await once(
    spawn(program, words, {
      cwd: projectIn(folder),
      env: { ...basics, ...env },
      stdio: ["ignore", 2, 2],
      timeout: 300_000,
    }),
    "exit",
  );
}

/**
 * Gives the bodies of the agent's requests. With `runFlags`, even none, it is started by `toolmend run`.
 * `prepare` runs once its home is written, and may return more `env` and `args`.
 */
export async function runAgent(name, folder, replies, runFlags, prepare = () => ({})) {
  const agent = AGENTS[name];
  // Agents also ask for titles and summaries, without their tools.
  const offersTools = (body) => JSON.stringify(body.tools ?? []).includes(`"${agent.shell[0]}"`);
  const model = await startModel((body) => (offersTools(body) && replies.shift()) || { text: "All done." });

  const { files, env, args } = agent.start(model.url);
  const more = prepare(writeHome(folder, files));
  const command = [
    ...(runFlags ? [process.execPath, CLI, "run", ...runFlags, "--"] : []),
    programIn(name, agent),
    ...args,
    ...(more.args ?? []),
  ];
  await runProgram(command, folder, { ...env, ...more.env });
  model.close();
  return model.requests.map(({ body }) => body).filter(offersTools);
}
