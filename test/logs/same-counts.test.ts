import fc from "fast-check";
import { expect, test } from "vitest";
import { repairFetch } from "../../src/fetch/index.js";
import { bodyFor } from "../context/histories.js";
import { tempFile, toLines } from "../helpers/files.js";
import { DIALECTS, render } from "../helpers/model-replies.js";
import { requestFor, TOOLS } from "../helpers/model-requests.js";
import { cliJson } from "../helpers/processes.js";
import { closed, string } from "../helpers/schemas.js";
import { pairs } from "../helpers/store.js";

const CONVERSATIONS = 25;
const COUNTS = ["calls", "valid", "repaired", "unchecked", "toolErrors", "loops"];
const tools = { ...TOOLS, bash: closed({ command: string }) };

const sent = fc.constantFrom(
  { name: "read", args: { paths: ["a.md"] } },
  { name: "read", args: { paths: "a.md" } },
  { name: "read", args: { head: 1 } },
  { name: "write", args: { path: "a", content: "b", extra: 1 } },
  { name: "made_up", args: {} },
  { name: "bash", args: { command: "cat a.txt" } },
);
const answer = fc.constantFrom(
  { result: "text", isError: false },
  { result: "Error: boom", isError: true },
  { result: "it broke", isError: true },
  { result: "cat: a.txt: No such file or directory", isError: false },
);
const call = fc.tuple(sent, answer).map(([made, answered]) => ({ ...made, ...answered }));
/** A step may come several times in a row, and the user may speak before it. */
const stretch = fc
  .tuple(fc.boolean(), fc.array(call, { minLength: 1, maxLength: 2 }), fc.constantFrom(1, 1, 4))
  .map(([userSpeaks, calls, times]) => [...(userSpeaks ? ["go on"] : []), ...Array(times).fill({ calls })]);
const conversation = fc.array(stretch, { minLength: 1, maxLength: 3 }).map((stretches) => stretches.flat());

/** Each request of a conversation, with its reply. The model's name keeps its counts apart from the others'. */
function exchangesOf(dialect, steps, model) {
  const entries = [`task of ${model}`, ...steps, { text: "Done.", calls: [] }].map((entry, index) =>
    typeof entry === "string"
      ? entry
      : { ...entry, calls: entry.calls.map((made, place) => ({ ...made, id: `call_${model}_${index}_${place}` })) },
  );
  return entries.flatMap((entry, index) => {
    if (typeof entry === "string") return [];
    const calls = entry.calls.map(({ id, name, args }) => ({ id, name, args: JSON.stringify(args) }));
    const reply = JSON.parse(render(dialect, { text: entry.text, calls }, false, index));
    return {
      request: bodyFor(dialect, entries.slice(0, index), { model, tools }),
      response: { ...reply, id: `${model}_${index}`, model },
    };
  });
}

function countsOf(row) {
  // Observe mode counts a minor fault as rejected, and --logs says that repair mode would tolerate it.
  return { ...Object.fromEntries(COUNTS.map((key) => [key, row[key]])), invalid: row.rejected + row.tolerated };
}

const countsIn = (rows) => Object.fromEntries(rows.map((row) => [`${row.model} ${row.tool}`, countsOf(row)]));

test.each(DIALECTS)("traffic in %s gives the same counts live and under --logs", async (dialect) => {
  const records = [];
  const fetch = repairFetch({
    mode: "observe",
    store: "counts",
    fetch: async (_input, init) =>
      init.method === "POST" ? Response.json(records.at(-1).response) : new Response(null, { status: 404 }),
  });
  for (const [index, steps] of fc.sample(conversation, { seed: 17, numRuns: CONVERSATIONS }).entries()) {
    const model = `m${index}`;
    const url = `http://127.0.0.1${requestFor(dialect, { model }).path}`;
    for (const exchange of exchangesOf(dialect, steps, model)) {
      records.push(exchange);
      await (await fetch(url, { method: "POST", body: JSON.stringify(exchange.request) })).text();
    }
  }

  const logged = (await cliJson(["stats", "--logs", tempFile("log.jsonl", toLines(records))])).pairs;
  for (const key of ["valid", "repaired", "rejected", "toolErrors", "loops"])
    expect(
      logged.map((row) => row[key]),
      key,
    ).toContainEqual(expect.toSatisfy((count) => count > 0));
  await expect.poll(() => countsIn(pairs()), { timeout: 5000 }).toEqual(countsIn(logged));
});
