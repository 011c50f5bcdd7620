import { expect, test, vi } from "vitest";
import { createMender } from "../../src/index.js";
import { closed, integer, list, mend, menderFor, open, string } from "../helpers/schemas.js";

test.each([
  [{ perTol: {} }, "perTol: unknown key; did you mean `perTool`?"],
  [{ perTool: { a: { alias: {} } } }, "perTool.a.alias: unknown key; did you mean `aliases`?"],
  [{ perTool: { a: { paths: "source" } } }, "perTool.a.paths: expected array, received string"],
  [{ disable: ["parse-numbers"] }, 'disable[0]: "parse-numbers" is not known; did you mean `parse-number`?'],
  [{ rules: [{ name: "My Rule", repair() {} }] }, "rules[0].name: expected a kebab-case name, such as split-tags"],
  [{ tools: [{}] }, "tools[0]: expected a tool definition with a name"],
])("a bad option gets one line with the key and the fix: %j", (options, message) => {
  expect(() => createMender({ tools: [], ...options })).toThrow(new TypeError(`createMender: ${message}`));
});

test('"*" merges with a tool\'s own entry, and touches only what the tool declares', () => {
  const perTool = {
    "*": { drop: ["trace"], relations: [{ when: "offset", fill: { limit: 9, page: 1 } }] },
    tool: { paths: ["source"] },
  };
  const schema = open({ source: string, "offset?": integer, "limit?": integer });
  expect(mend(schema, { source: "`a.md`", offset: 1, trace: "t" }, { perTool }).arguments).toEqual({
    source: "a.md",
    offset: 1,
    limit: 9,
  });
});

test("a custom rule sees a copy of the failing place, and its result must fit", () => {
  const repair = vi.fn(({ value }) => (typeof value === "string" ? { value: value.split(" ") } : undefined));
  const mender = menderFor(closed({ tags: list(string, { maxItems: 2 }) }), {
    rules: [{ name: "split-words", repair }],
  });
  expect(mender.mend({ name: "tool", arguments: { tags: "a b" } })).toMatchObject({
    arguments: { tags: ["a", "b"] },
    repairs: [{ rule: "split-words", path: "/tags" }],
  });
  expect(repair).toHaveBeenLastCalledWith({
    value: "a b",
    schema: list(string, { maxItems: 2 }),
    path: "/tags",
    tool: "tool",
  });
  expect(mender.mend({ name: "tool", arguments: { tags: "a b c" } }).repairs).toMatchObject([{ rule: "wrap-in-list" }]);
});

test("a throwing rule or callback is one warning, and the call goes on", () => {
  const onWarning = vi.fn();
  const fail = () => {
    throw new Error(`failure ${Math.random()}`);
  };
  const mender = menderFor(closed({ n: integer }), {
    rules: [{ name: "broken", repair: fail }],
    onResult: fail,
    onWarning,
  });
  for (const args of [{ n: "1" }, { n: "2" }])
    expect(mender.mend({ name: "tool", arguments: args })).toMatchObject({ outcome: "unchecked", arguments: args });
  expect(onWarning.mock.calls).toEqual([
    [expect.stringContaining("custom rule broken threw")],
    [expect.stringContaining("onResult threw")],
  ]);
});

test("a repaired value that is a configured placeholder is left out too", () => {
  const perTool = { tool: { placeholders: { n: [0] } } };
  expect(mend(open({ q: string, "n?": integer }), { q: "a", n: "0" }, { perTool }).arguments).toEqual({ q: "a" });
});

test.each([
  [
    { aliases: { needle: "qeury" } },
    "aliases names the field `qeury`, which the tool does not declare; did you mean `query`?",
  ],
  [
    { forbiddenText: { body: ["x"] } },
    "forbiddenText names the field `body`, which the tool does not declare; it has query, tasks, status",
  ],
  [
    { valueAliases: { status: { ready: "finished" } } },
    'valueAliases gives "finished", which the field `status` does not take',
  ],
])("an entry that can never apply is one warning, but not under the star: %j", (entry, warning) => {
  const schema = open({ query: string, "tasks?": list(open({ status: { enum: ["done"] } })) });
  const onWarning = vi.fn();
  for (const perTool of [{ tool: entry }, { "*": entry }, { tool: { valueAliases: { status: { ready: "done" } } } }])
    expect(mend(schema, { query: "a" }, { perTool, onWarning }).outcome).toBe("valid");
  expect(onWarning.mock.calls).toEqual([[expect.stringContaining(`perTool.tool.${warning}`)]]);
});

test("a custom rule's name has no effect on how its repair is judged", () => {
  const rules = [{ name: "fill-count", repair: ({ value }) => (value === "few" ? { value: 3 } : undefined) }];
  expect(mend(open({ n: integer }), { n: "few" }, { rules }).arguments).toEqual({ n: 3 });
});

test("a custom rule cannot leave out a required field, and sees references as they were written", () => {
  const repair = vi.fn(() => ({ value: undefined }));
  const schema = open({ n: { anyOf: [{ $ref: "#/$defs/count" }] } }, { $defs: { count: integer } });
  expect(mend(schema, { n: "few" }, { rules: [{ name: "give-up", repair }] }).problems).toMatchObject([
    { code: "wrong-type" },
  ]);
  expect(repair.mock.lastCall[0].schema).toEqual(schema.properties.n);
});

test.each([
  ["an answer without a value", () => ({})],
  ["the value that it was given", ({ value }) => ({ value })],
])("a custom rule passes by %s, and is asked about each value once", (_, answer) => {
  const repair = vi.fn(answer);
  const result = mend(open({ "ids?": list(integer) }), { ids: "'7'" }, { rules: [{ name: "pass", repair }] });
  expect(result.arguments).toEqual({ ids: [7] });
  expect(repair.mock.calls.map(([{ path }]) => path)).toEqual(["", "/ids"]);
});

test("a relation under the star adds no key to an open object, and none adds a placeholder", () => {
  const relations = [{ when: "a", fill: { b: 0 } }];
  const run = (schema, perTool) => mend(schema, { a: 1 }, { perTool }).arguments;
  expect(run({ type: "object" }, { tool: { relations } })).toEqual({ a: 1, b: 0 });
  expect(run({ type: "object" }, { "*": { relations } })).toEqual({ a: 1 });
  expect(run(open({ a: integer, "b?": integer }), { tool: { relations, placeholders: { b: [0] } } })).toEqual({ a: 1 });
});

test("value aliases that lead to each other are not followed", () => {
  const perTool = { tool: { valueAliases: { a: { on: "off", off: "on" } } } };
  expect(mend(open({ a: string }), { a: "on" }, { perTool }).outcome).toBe("valid");
});

test("a rule for text that is switched off is off inside a string too", () => {
  const { problems } = mend(open({ tags: list(string) }), { tags: "['a']" }, { disable: ["fix-quotes"] });
  expect(problems).toMatchObject([{ code: "wrong-type" }]);
});

test("after a custom rule has thrown, each call goes on as it would have, with one warning for all tools", () => {
  const onWarning = vi.fn();
  const rules = [{ name: "broken", repair: () => JSON.parse("") }];
  const tools = ["a", "b"].map((name) => ({ name, inputSchema: open({ n: integer }) }));
  const mender = createMender({ tools, rules, onWarning });
  expect(mender.mend({ name: "a", arguments: '{"n":"x"}' })).toMatchObject({
    outcome: "unchecked",
    arguments: { n: "x" },
  });
  expect(mender.mend({ name: "b", arguments: '{n:"x"}' })).toMatchObject({
    outcome: "unchecked",
    arguments: '{n:"x"}',
  });
  expect(onWarning).toHaveBeenCalledOnce();
});
