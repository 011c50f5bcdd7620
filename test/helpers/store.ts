import { createMender } from "../../src/index.js";
import { openStore } from "../../src/telemetry/index.js";
import { Recorder } from "../../src/telemetry/recorder.js";
import { boolean, closed, integer, list, string } from "./schemas.js";

export const TOOLS = [
  { name: "read", annotations: { readOnlyHint: true }, inputSchema: closed({ path: string, "head?": integer }) },
  { name: "tag", inputSchema: closed({ tags: list(string), "dryRun?": boolean }) },
];

export const pairs = (filter = {}) => openStore().stats(filter).pairs;
export const storedCalls = (filter = {}) => openStore().calls(filter).reverse();

/** Mends and records calls as a program with its own loop would. Each is `[name, arguments, { error, ...event }]`. */
export async function record(calls, { tools = TOOLS, ...options } = {}) {
  const store = openStore({ store: "calls", ...options });
  let more = {};
  const mender = createMender({
    tools,
    onResult: (event) => store.record({ ...event, model: "m1", server: "files", ...more }),
  });
  for (const [name, args, { error = undefined, ...event } = {}] of calls) {
    more = event;
    const result = mender.mend({ name, arguments: args });
    if (result.outcome !== "rejected") store.settle(result, error);
  }
  await store.close();
}

/** Counts failed replies as the gateway does. Each is a cause, or a cause and the fields that differ. */
export async function recordReplies(replies) {
  const recorder = new Recorder({}, () => {});
  for (const [cause, more] of replies.map((reply) => [reply].flat()))
    recorder.recordFailedReply({
      model: "m1",
      server: "api",
      cause,
      rescued: false,
      retries: 0,
      retryTokens: 0,
      ...more,
    });
  await recorder.close();
}
