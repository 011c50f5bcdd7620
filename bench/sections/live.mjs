// Puts toolmend and two Python proxies in front of real servers, with a live model and with the puppet.
// The first run installs about 1.5 GB into LIVE_DIR, where the model's replies are recorded too.
// The live model runs on Ollama. LIVE_SERVER=llama.cpp takes that one, whose packaged build is several times slower.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { missingRequirement } from "../install-agents.mjs";
import { GGUF, install, MODEL } from "../live/install.mjs";
import { LACKING_CALLS } from "../live/lacking-calls.mjs";
import { table, target, times } from "../report.mjs";
import { installServer, runIsolated, SERVERS } from "../servers/real-servers.mjs";

const WRONG_ENDINGS = ["wrong action", "needless call"];

function scoreOf(run, alone) {
  const sum = (some, key) => some.reduce((total, task) => total + task[key], 0);
  const right = run.filter(({ ending }) => ending === "done").length;
  const wrong = run.filter(({ ending }) => WRONG_ENDINGS.includes(ending)).length;
  return {
    right,
    wrong,
    lost: run.length - right - wrong,
    spoiled: run.filter(({ ending }, at) => ending !== "done" && alone[at].ending === "done").length,
    requests: sum(run, "requests"),
    output: times(sum(run, "outputTokens") / sum(alone, "outputTokens")),
  };
}

function compare(title, runs) {
  const scores = Object.entries(runs).map(([name, run]) => ({ name, ...scoreOf(run, runs.alone) }));
  table(title, ["", "Right", "Wrong", "Lost", "Spoiled", "Requests", "Output tokens"], scores.map(Object.values));
  const [, ours, ...peers] = scores;
  target(
    "toolmend has more right than each peer, and no more wrong",
    peers.every(({ right, wrong }) => ours.right > right && ours.wrong <= wrong),
  );
}

export function measure(folder) {
  const missing = missingRequirement();
  if (missing) return console.log(`\nskipped the live model: it needs ${missing}`);
  for (const name of Object.keys(SERVERS)) installServer(name);
  install();
  if (!existsSync(GGUF)) runIsolated("../live/convert.mjs", join(folder, "convert"));
  for (const name of Object.keys(SERVERS)) {
    const { runs } = runIsolated("../live/puppet-trial.mjs", name, join(folder, "puppet", name));
    compare(`The puppet's faults on ${name}`, runs);
  }
  const server = process.env.LIVE_SERVER ?? "ollama";
  const { runs, madeUp, report } = runIsolated("../live/model-trial.mjs", server, join(folder, "live"));
  compare(`The tasks of toolmend check, with ${MODEL.id} on ${server}`, runs);
  const rows = Object.entries(madeUp).map(([name, calls]) => [name, calls.length, JSON.stringify(calls[0]) ?? ""]);
  if (rows.length > 0) table(`${LACKING_CALLS.length} calls that lack a value`, ["", "Made up", "The first"], rows);
  console.log(`\n${report}`);
}
