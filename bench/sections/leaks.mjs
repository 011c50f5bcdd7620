import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { repairFetch } from "../../dist/fetch/index.js";
import { LeakScanner } from "../../dist/leaks/scanning/scanner.js";
import { table, target, times } from "../report.mjs";

/** Ten times the input gives 10 if the work is linear and 100 if it is quadratic. */
const LINEAR_ENOUGH = 25;
const PIECE = 16;
const OPTIONS = { policy: "all", toolNames: new Set(["run"]), isTool: (name) => name === "run" };

/** Each text is its head, its middle many times over, and its tail. */
const TEXTS = {
  "plain prose": ["", "The file is read first. Then `a[i] < b` is checked, and the result is kept.\n"],
  "openers in prose": ["", "A <tool_call> tag, [TOOL_CALLS] or <function=run> starts it. "],
  "half openers": ["", "<tool_c\n<|tool_\n[TOOL\n"],
  "brackets and stops": ["", "<[.]!"],
  "white space": ["x\n", " ", "x"],
  "blank lines": ["</think>", "\n", "x"],
  backticks: ["", "`"],
  "fences and quotes": ["", "```\n<tool_call>\n```\n> <tool_call>\n\n"],
  "reasoning tags": ["", '</think>{"name": "run", "arguments": [\n'],
  "calls that prose follows": ["", "<function=run>\n<parameter=a>\nb\n</function>\nNo.\n"],
  "calls with no end": ["", '<tool_call>{"a"\n\nNo.\n'],
  "calls within calls": ["", '{"name": "run", "arguments": [\n', "<b> and more.\n"],
  "values with no end": ["", '<invoke name="run"><parameter name="a">\n'],
  "one run of calls": ["", '<|tool_call>call:run{a:<|"|>b<|"|>}<tool_call|>'],
  "one long call": ['<tool_call>{"name": "run", "arguments": {"a": "', 'b \\" <c>\\n', '"}}</tool_call>'],
};

const WAYS = {
  whole: (text) => LeakScanner.find(text, OPTIONS),
  streamed(text) {
    const scanner = new LeakScanner(OPTIONS);
    for (let at = 0; at < text.length; at += PIECE) scanner.push(text.slice(at, at + PIECE));
  },
};

function timesFor(scan, [head, middle, tail = ""]) {
  const timeAt = (length) => {
    const text = head + middle.repeat(Math.floor(length / middle.length)) + tail;
    // The processor's time, since a busy moment would hit only one of two runs.
    const before = process.cpuUsage();
    scan(text);
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1000;
  };
  timeAt(1e5);
  const [small, large] = [timeAt(1e6), timeAt(1e7)];
  return { large, growth: large / small };
}

function measureScanning() {
  const results = Object.entries(TEXTS).map(([kind, parts]) => ({
    kind,
    ways: Object.values(WAYS).map((scan) => timesFor(scan, parts)),
  }));
  table(
    `Scanning 10 MB of text for calls, whole and in pieces of ${PIECE} characters`,
    ["", "Whole, CPU time", "10 MB ÷ 1 MB", "Streamed, CPU time", "10 MB ÷ 1 MB"],
    results.map(({ kind, ways }) => [
      kind,
      ...ways.flatMap(({ large, growth }) => [`${large.toFixed(0)} ms`, times(growth)]),
    ]),
  );
  target(
    `time grows linearly (under ${LINEAR_ENOUGH}× for 10× the size)`,
    results.every(({ ways }) => ways.every(({ growth }) => growth < LINEAR_ENOUGH)),
  );
}

async function verdictOf({ tools, text, truncated, expect, or }, textCalls) {
  const choices = [{ message: { role: "assistant", content: text }, finish_reason: truncated ? "length" : "stop" }];
  const mended = repairFetch({ fetch: async () => Response.json({ choices }), textCalls, retries: 0, store: "off" });
  const offered = tools.map(({ name, inputSchema }) => ({
    type: "function",
    function: { name, parameters: inputSchema },
  }));
  const body = JSON.stringify({ model: "m", messages: [], tools: offered });
  const reply = await (await mended("http://127.0.0.1/v1/chat/completions", { method: "POST", body })).json();
  const calls = (reply.choices[0].message.tool_calls ?? []).map(({ function: call }) => ({
    name: call.name,
    arguments: JSON.parse(call.arguments),
  }));
  const isDue = expect.calls.length > 0;
  if (calls.length === 0) return !isDue ? "Left alone" : or?.calls.length === 0 ? "Declined" : "Missed";
  if ([expect, or].some((label) => isDeepStrictEqual(label?.calls, calls))) return "Recovered";
  return isDue ? "Wrong" : "False";
}

async function measureAccuracy() {
  const cases = readFileSync(new URL("../../fixtures/text.jsonl", import.meta.url), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const kinds = ["Recovered", "Declined", "Missed", "Wrong", "Left alone", "False"];
  const rows = [];
  for (const textCalls of ["marked", "all"]) {
    const verdicts = await Promise.all(cases.map((fixture) => verdictOf(fixture, textCalls)));
    rows.push([textCalls, ...kinds.map((kind) => verdicts.filter((verdict) => verdict === kind).length)]);
  }
  table(
    `The ${cases.length} model-labelled texts ("declined" is where the label allows that)`,
    ["textCalls", ...kinds],
    rows,
  );
  const count = (row, kind) => row[1 + kinds.indexOf(kind)];
  target(
    "no call is wrong or false, and at most 3 are missed with `all`",
    rows.every((row) => count(row, "Wrong") + count(row, "False") === 0) && count(rows[1], "Missed") <= 3,
  );
}

export async function measure() {
  await measureAccuracy();
  measureScanning();
}
