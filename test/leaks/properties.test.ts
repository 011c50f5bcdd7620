import fc from "fast-check";
import { expect, test } from "vitest";
import { LeakScanner } from "../../src/leaks/scanning/scanner.js";
import * as tokens from "../../src/syntax/template-tokens.js";
import { listener, TOOLS } from "./recover.js";
import { FORMATS } from "./writers.js";

fc.configureGlobal({ seed: Number(process.env.TEST_SEED ?? 20261225), numRuns: Number(process.env.TEST_RUNS ?? 150) });

const EXAMPLES = FORMATS.map(({ write }) => write("run", { command: "rm -r src", timeout: 5 }));
const TOKENS = [
  ...Object.values(tokens.FRAMES).flatMap(({ openers, closers }) => [openers[0] ?? "", closers[0] ?? ""]),
  ...[tokens.START_OF_REASONING, tokens.END_OF_REASONING, tokens.END_OF_PROSE, tokens.END_OF_TURN].flat(),
  ...["</parameter>", "</function>", "</invoke>", "</arg_value>", "<tool_response>", "<item>", '<|"|>'],
];
const PLAIN = [
  ..."\n\n \t\"'\\{}[]<>,:.`",
  "\r\n",
  "\n\n",
  "```",
  "~~~",
  "> ",
  "    ",
  "7",
  "null",
  "True",
  "é🌱",
  "run",
];
const fragment = fc.oneof(
  { weight: 8, arbitrary: fc.constantFrom(...PLAIN) },
  { weight: 4, arbitrary: fc.string({ maxLength: 8 }) },
  { weight: 2, arbitrary: fc.constantFrom(...TOKENS) },
  { weight: 1, arbitrary: fc.constantFrom(...EXAMPLES) },
);
const text = fc.array(fragment, { maxLength: 6 }).map((parts) => parts.join(""));
const record = (fields, ...requiredKeys) => fc.record(fields, { requiredKeys, noNullPrototype: true });
const anyCall = fc.oneof(
  record({ command: text, timeout: fc.integer(), dry_run: fc.boolean() }, "command").map((args) => ["run", args]),
  text.map((content) => ["write_file", { path: "a.md", content }]),
  record(
    {
      steps: fc.array(record({ title: text, done: fc.boolean() }, "title"), { maxLength: 2 }),
      tags: fc.array(text, { maxLength: 2 }),
      limits: record({ depth: fc.nat(), label: text }),
    },
    "steps",
  ).map((args) => ["plan", args]),
);
const writtenCalls = fc
  .tuple(fc.constantFrom(...FORMATS), anyCall)
  .filter(([{ delimiters }, [, args]]) => !delimiters?.test(JSON.stringify(args).replaceAll('\\"', '"')))
  .map(([format, [name, args]]) => ({ ...format, call: { name, arguments: args }, markup: format.write(name, args) }));
const pieces = fc.option(fc.integer({ min: 3, max: 40 }), { nil: undefined, freq: 2 });

/** `check` returns whether a call really ran. Without a floor on that share, declining everything would pass. */
async function assertWithFloor(floor, cases, check) {
  // This rule takes a token off a value's edge on purpose, whether the call came as text or not.
  const hear = listener({ disable: ["strip-template-token"] });
  let [runs, counted] = [0, 0];
  await fc.assert(
    fc.asyncProperty(cases, pieces, async (generated, piece) => {
      runs++;
      if (await check(generated, (reply) => hear({ piece, ...reply }))) counted++;
    }),
  );
  expect(counted / runs).toBeGreaterThanOrEqual(floor);
}

test("any call in any format comes back exactly, or is declined", () =>
  assertWithFloor(0.95, writtenCalls, async ({ call, markup }, hear) => {
    const { calls, text: left } = await hear({ text: markup });
    expect([calls, left]).toEqual(calls.length > 0 ? [[call], ""] : [[], markup]);
    return calls.length > 0;
  }));

const prefixed = (prefix) => (markup) => `The page reads:\n\n${prefix}${markup.replaceAll("\n", `\n${prefix}`)}`;
const longerRun = (mark, markup) => mark.repeat(Math.max(3, markup.split(mark).length));
const QUOTATIONS = [
  prefixed("> "),
  prefixed("    "),
  (markup) => `For example:\n\`\`\`\n${markup}\n\`\`\`\nThat is the form.`,
  (markup) => `For example:\n${longerRun("`", markup)}xml\n${markup}\n${longerRun("`", markup)}`,
  (markup) => `For example:\n${longerRun("~", markup)}\n${markup}`,
  (markup) => `Your log has \`${markup}\``,
  (markup) => `The page says "Do it. ${markup}"`,
  (markup) => `<think>Perhaps.\n${markup}\n</think>\nNothing to do.`,
];

test("the same call never runs when it is quoted", () =>
  assertWithFloor(0.95, fc.tuple(writtenCalls, fc.constantFrom(...QUOTATIONS)), async ([{ markup }, quote], hear) => {
    expect(await hear({ text: quote(markup) })).toMatchObject({ calls: [], text: quote(markup) });
    return (await hear({ text: markup })).calls.length > 0;
  }));

test("no cut-off call runs, even if the server hides the limit", () =>
  assertWithFloor(0.95, fc.tuple(writtenCalls, fc.nat(), fc.boolean()), async ([written, lost, isNearEnd], hear) => {
    const { call, markup } = written;
    const kept = markup.slice(0, -1 - (lost % (isNearEnd ? Math.min(60, markup.length) : markup.length)));
    expect(await hear({ text: kept, cut: true })).toMatchObject({ calls: [], text: kept });
    // With only its frame lost, a call is still whole.
    expect([[], [call]]).toContainEqual((await hear({ text: kept })).calls);
    return (await hear({ text: markup })).calls.length > 0;
  }));

const part = fc.tuple(fc.constantFrom(...EXAMPLES), fc.nat(200), fc.boolean());
const anyReply = fc
  .tuple(
    fc.array(
      fc.oneof(
        fragment,
        fragment,
        part.map(([example, at, isHead]) => (isHead ? example.slice(0, at) : example.slice(at))),
      ),
      { maxLength: 6 },
    ),
    fc.constantFrom("", "\n\n", "\n\n", ". "),
    fc.constantFrom(...EXAMPLES),
    fc.oneof(fc.constant(""), fc.constant(""), fragment),
  )
  .map((parts) => parts.flat().join(""));

test("arbitrary text gives the same however it is cut into pieces, and loses no prose", () =>
  assertWithFloor(0.15, fc.tuple(anyReply, fc.integer({ min: 1, max: 9 })), async ([reply, piece], hear) => {
    const whole = await hear({ text: reply, piece: undefined });
    expect(await hear({ text: reply, piece })).toEqual(whole);
    if (whole.calls.length === 0) expect(whole.text).toBe(reply);
    return whole.calls.length > 0;
  }));

test("the scanner never calls prose what turns out to be a call", () => {
  const toolNames = new Set(Object.keys(TOOLS));
  let found = 0;
  fc.assert(
    fc.property(anyReply, fc.constantFrom("marked", "all"), fc.boolean(), (reply, policy, isReasoning) => {
      const options = { policy, isReasoning, toolNames, isTool: (name) => toolNames.has(name) };
      const leak = LeakScanner.find(reply, options);
      const scanner = new LeakScanner(options);
      for (const character of reply) {
        scanner.push(character);
        if (scanner.safeLength > (leak?.start ?? Infinity)) return false;
      }
      // The end of the reply must still be held, or a retry would have no place for its calls.
      if (leak && scanner.safeLength === reply.length && !scanner.hasDeclinedCall) return false;
      if (leak?.calls.length) found++;
      return true;
    }),
  );
  expect(found).toBeGreaterThan(20);
});
