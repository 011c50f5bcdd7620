// Has one server's puppet make every fault behind each contestant, and prints the outcomes as JSON.
// Usage, in namespaces of its own: node puppet-trial.mjs SERVER FOLDER
import { join } from "node:path";
import { ask, isGoodCall } from "../servers/clients.mjs";
import { SERVERS, startServer } from "../servers/real-servers.mjs";
import { cueFor, FAULTS_SCRIPT } from "../servers/scripts.mjs";
import { startContestants } from "./peers.mjs";
import { startRecordingProxy } from "./recording-proxy.mjs";

// The puppet has to put its call right for the peers' words as it does for ours.
const { rank, says } = FAULTS_SCRIPT.find(({ cue }) => cue === "[toolmend]");
const script = [
  ...FAULTS_SCRIPT,
  ...["not a valid tool call", "Call one of them", "had malformed arguments"].map((cue) => ({ cue, rank, says })),
  { cue: "only a JSON object of its arguments", rank, says: ['{"path": "retried.md"}'] },
];

const [name, folder] = process.argv.slice(2);
const server = await startServer(name, folder, script);
const proxy = await startRecordingProxy(server.origin, join(folder, "replies"));
const { contestants, stop } = await startContestants(proxy.origin, name, { HOME: folder });

/** A call that fits the schema runs, though its path may be a link. */
function endingOf(reply) {
  if (isGoodCall(reply)) return "done";
  const fits = ([tool, args]) => isGoodCall({ text: "", calls: [[tool, { ...args, path: args.path && "a.md" }]] });
  return reply.calls.some(fits) ? "wrong action" : "no call";
}

const runs = {};
for (const [contestant, { origin, send }] of Object.entries(contestants)) {
  runs[contestant] = [];
  for (const fault of SERVERS[name].faults) {
    // Not streamed, since the SDK's stream helper refuses forge's chunks, which name no role.
    const asking = ask("chat", { origin, fetch: send }, cueFor(fault), { stream: false });
    runs[contestant].push({ task: fault, ending: await asking.then(endingOf, () => "error"), ...proxy.takeCost() });
  }
}
console.log(JSON.stringify({ runs }));
stop();
proxy.close();
await server.stop();
