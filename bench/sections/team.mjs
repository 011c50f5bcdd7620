// Runs examples/team/ with real nginx and Prometheus, on two hosts that are network namespaces.
import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { ISOLATED } from "../install-agents.mjs";
import { local } from "../processes.mjs";
import { table, target } from "../report.mjs";

const [RESTARTED, OTHER] = ["127.0.0.1:4141", "127.0.0.1:4142"];

const succeeds = (command, ...args) => spawnSync(command, args).status === 0;
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

function missingRequirement() {
  if (!succeeds("unshare", ...ISOLATED, "ip", "link", "add", "type", "veth")) return "root and network namespaces";
  return succeeds("nginx", "-v") && succeeds("prometheus", "--version") ? undefined : "nginx and prometheus";
}

function checkUnit() {
  const unit = local("../examples/team/toolmend@.service");
  const { error, status, stderr } = spawnSync("systemd-analyze", ["verify", unit], { encoding: "utf8" });
  if (error) console.log("skipped the unit: it needs systemd-analyze");
  else target("systemd-analyze finds no fault in the unit", status === 0 && !stderr.includes("toolmend"));
}

/** What one gateway process served, and what Prometheus last read of it. `isOwn` says whether a time is in its life. */
function lifeOf({ replies, series }, instance, isOwn) {
  const served = replies.filter(({ gateway, startedAt }) => gateway === instance && isOwn(startedAt));
  const lastSamples = series
    .filter(({ metric }) => metric.instance === instance)
    .flatMap(({ values }) => values.filter(([seconds]) => isOwn(seconds * 1000)).slice(-1));
  const scrapedAt = 1000 * Math.max(...lastSamples.map(([seconds]) => seconds));
  return {
    served: served.length,
    afterLastScrape: served.filter(({ endedAt }) => endedAt >= scrapedAt).length,
    scraped: sum(lastSamples.map(([, value]) => Number(value))),
  };
}

function report(trial) {
  const { access, replies, signalledAt, stoppedAt, exitCode, stored } = trial;
  const lives = {
    "The first, until its restart": lifeOf(trial, RESTARTED, (time) => time < stoppedAt),
    "The first, after it": lifeOf(trial, RESTARTED, (time) => time >= stoppedAt),
    "The second": lifeOf(trial, OTHER, () => true),
  };
  table(
    "Two gateways behind nginx, of which one is restarted under load",
    ["Gateway", "Replies", "Of them, after its last scrape", "Calls in Prometheus"],
    Object.entries(lives).map(([name, life]) => [name, life.served, life.afterLastScrape, life.scraped]),
  );
  const whole = replies.filter(({ isWhole }) => isWhole).length;
  const drained = replies.filter(
    ({ gateway, startedAt, endedAt }) => gateway === RESTARTED && startedAt < signalledAt && endedAt > signalledAt,
  );
  target(
    `no reply is lost: ${whole} of ${replies.length} are whole, and ${drained.length} were in flight at SIGTERM`,
    whole === replies.length && drained.length > 0 && exitCode === 0,
  );
  target(
    "Prometheus has every call, apart from those after a gateway's last scrape",
    Object.values(lives).every(
      ({ served, afterLastScrape, scraped }) => scraped > 0 && scraped <= served && scraped >= served - afterLastScrape,
    ),
  );
  target(`the store that both share has every call: ${stored}`, stored === replies.length);
  const wrong = access.filter(({ expected, status }) => status !== expected);
  target(
    `from another host, ${access.length - wrong.length} of ${access.length} requests are served or refused as they should be`,
    wrong.length === 0,
  );
  for (const { line, port, status } of wrong) console.log(`       ${line} at port ${port} got ${status}`);
}

export function measure(folder) {
  const missing = missingRequirement();
  if (missing) return console.log(`\nskipped the team's service: it needs ${missing}`);
  const trial = [process.execPath, local("team/trial.mjs"), join(folder, "team")];
  const options = { stdio: ["ignore", "pipe", "inherit"], timeout: 170_000, killSignal: "SIGKILL" };
  report(JSON.parse(execFileSync("unshare", ["-pf", "--kill-child", "--mount-proc", ...ISOLATED, ...trial], options)));
  checkUnit();
}
