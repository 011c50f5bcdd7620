import { expect, test } from "vitest";
import { createMender } from "../../src/index.js";
import { boolean, closed, integer, list, mend, open, string } from "../helpers/schemas.js";

test("a refusal names each field, what was expected, what came and the nearest key", () => {
  const schema = closed({
    query: string,
    "limit?": { ...integer, minimum: 1, maximum: 50 },
    "mode?": { enum: ["fast", "exact"] },
    "maxDepth?": integer,
    "all?": boolean,
  });
  const { problems, message } = mend(schema, { limit: 300, mode: "exactly", depth: 2, all: "true" });
  expect(problems.map(({ code, path }) => `${code} ${path}`)).toEqual([
    "out-of-range /limit",
    "not-allowed /mode",
    "unknown-key /depth",
    "missing /query",
  ]);
  expect(message).toBe(
    [
      "The call to `tool` was not run. Fix this and call again:",
      "- `limit`: expected integer (>= 1, <= 50), got 300",
      '- `mode`: expected "fast" | "exact", got the string "exactly"; did you mean `exact`?',
      "- `depth`: unknown key, expected one of the keys query, limit, mode, maxDepth, all",
      "- `query`: required but missing; expected string",
    ].join("\n"),
  );
});

test("problems are placed where the model put them", () => {
  const schema = closed({ "dryRun?": boolean, "edits?": list(closed({ text: string })) });
  const { problems } = mend(schema, { arguments: { dry_run: "perhaps", edits: "[{}]" } });
  expect(problems.map(({ path }) => path)).toEqual(["/arguments/dry_run", "/arguments/edits/0/text"]);
});

test("a union is explained by the branch that its tag names", () => {
  const schema = open({
    shape: {
      anyOf: [closed({ kind: { const: "disc" }, radius: integer }), closed({ kind: { const: "box" }, side: integer })],
    },
  });
  expect(mend(schema, { shape: { kind: "box" } }).problems).toMatchObject([{ code: "missing", path: "/shape/side" }]);
  expect(mend(schema, { shape: { kind: "ball" } }).problems).toMatchObject([
    { code: "not-allowed", path: "/shape/kind", expected: '"disc" | "box"' },
  ]);
});

test("messages and notes stay short, however much is wrong", () => {
  const schema = closed({ ids: list(integer), name: { ...string, maxLength: 5 } });
  const keys = Object.fromEntries(Array.from({ length: 500 }, (_, index) => [`key${index}`.padEnd(300, "x"), 1]));
  const { message } = mend(schema, { ids: Array(5000).fill("many"), name: "secret".repeat(10_000), ...keys });
  expect(message.length).toBeLessThanOrEqual(1500);
  expect(message).toMatch(/in 4999 more of the items.*a string of 60000 characters.*and \d+ more$/s);
  const { note, repairs } = mend(schema, { ids: Array(5000).fill("1"), name: "a" });
  expect(repairs).toHaveLength(5000);
  expect(note).toBe(
    "Note: the call was adjusted and then run. Next time, `ids[0]`, `ids[1]`, `ids[2]` and 4997 more: send a number without quotes.",
  );
});

test("an unknown tool gets the nearest names", () => {
  const mender = createMender({ tools: ["user_lock", "send_mail"].map((name) => ({ name, inputSchema: open({}) })) });
  expect(mender.mend({ name: "user_lcok", arguments: {} }).message).toContain("did you mean `user_lock`?");
});

test.each([
  ["Europe/Berlin", "Europe/London"],
  ["vegetarian", "vegan"],
  ["remove_function", "rename_function"],
  ["content_omitted", "content"],
  ["unlock", "lock"],
  ["set", "get"],
  ["Iran", "Iraq"],
  ["Iceland", "Ireland"],
  ["remote", "remove"],
  ["internal", "interval"],
  ["lock", "lack"],
  ["ad", "add"],
  ["python2", "python3"],
  ["usd_eur", "eur_usd"],
  ["text_to_speech", "speech_to_text"],
])("%s gets no hint at %s, which means something else", (sent, listed) => {
  expect(mend(open({ a: { enum: [listed, "z"] } }), { a: sent }).message).not.toContain("did you mean");
});

test.each([
  ["archvie", "archive"],
  ["pendng", "pending"],
  ["complated", "completed"],
  ["pendung", "pending"],
  ["completwd", "completed"],
  ["closed", "close"],
  ["file_read", "read_file"],
])("%s gets a hint at %s, of which it is a slip", (sent, listed) => {
  expect(mend(open({ a: { enum: [listed, "z"] } }), { a: sent }).message).toContain(`did you mean \`${listed}\`?`);
});

const note = open({ content: string, mode: string });
const timeout = { ...integer, maximum: 600, description: "Seconds" };
const edit = { oneOf: [open({ id: string, content: string }), open({ id: string, old: string, new: string })] };

test.each([
  [
    "where a swallowed field landed",
    note,
    { content: 'a</content><parameter name="mode">append' },
    "`content`: `mode` has landed inside this value, with the call's markup; end each value before the next begins, and send every field by itself",
  ],
  [
    "where a field that is one level too deep landed",
    open({ tool: string, options: { type: "object" } }),
    { options: { tool: "a", team: "b" } },
    "`tool`: it was sent inside `options`; move it out, to stand beside that field",
  ],
  [
    "where a field that is in an item landed",
    open({ path: string, edits: list({ type: "object" }) }),
    { edits: [{ path: "a" }] },
    "`path`: it was sent inside `edits`; move it out, to stand beside that field",
  ],
  [
    "that a field is missing when the items have one of their own",
    open({ id: string, rows: list(open({ id: string })) }),
    { rows: [{ id: "a" }] },
    "`id`: required but missing; expected string",
  ],
  [
    "to quote a value of several words",
    note,
    '{"content": /tmp/a b}',
    'arguments: expected a value at character 13, found "/tmp/a b}"; if it is text, put it in double quotes; send one complete JSON object',
  ],
  ["that prose is no object", note, "hello", "arguments: the text holds no JSON object; send one complete JSON object"],
  [
    "to remove a wrapper",
    note,
    { reply: { content: "a", mode: "b" } },
    "`reply`: the tool takes no such key; remove this wrapper and send the fields inside it directly",
  ],
  [
    "what to leave out for a oneOf",
    edit,
    { id: "1", content: "a", old: "b", new: "c" },
    "arguments: send either `content`, or `old` with `new`, and leave the other keys out altogether, even if they are empty",
  ],
  [
    "to quote a value",
    note,
    '{"content": hello}',
    'arguments: expected a value at character 13, found "hello}"; if it is text, put it in double quotes; send one complete JSON object',
  ],
  [
    "the description of a field that is out of range",
    open({ timeout }),
    { timeout: 30_000 },
    '`timeout`: expected integer (<= 600), got 30000; the field is described as "Seconds"',
  ],
  [
    "the same for a nullable field",
    open({ timeout: { anyOf: [timeout, { type: "null" }] } }),
    { timeout: 30_000 },
    '`timeout`: expected integer (<= 600) | null, got 30000; the field is described as "Seconds"',
  ],
  [
    "that a field with a zero is optional",
    open({ "count?": { ...integer, minimum: 1 } }),
    { count: 0 },
    "`count`: expected integer (>= 1), got 0; it is optional, so leave it out if you have no value",
  ],
])("a refusal says %s, and nothing else", (_, schema, sent, line) => {
  expect(mend(schema, sent).message.split("\n- ").slice(1)).toEqual([line]);
});

test("a note names the right key and the wrong one", () => {
  expect(mend(open({ dryRun: boolean }), { dry_run: true }).note).toBe(
    "Note: the call was adjusted and then run. Next time, use `dryRun`, not `dry_run`.",
  );
});

test("a long list of tools ends with a whole name", () => {
  const tools = Array.from({ length: 100 }, (_, index) => ({ name: `tool_${index}_of_many`, inputSchema: open({}) }));
  const { message } = createMender({ tools }).mend({ name: "other", arguments: {} });
  expect(message).toMatch(/_of_many and \d+ more$/);
});

test.each([
  [{ minItems: 2 }, ["x"], ["wrong-type /a/0", "out-of-range /a"]],
  [{ maxItems: 1 }, ["x", 1], ["wrong-type /a/0", "out-of-range /a"]],
  [{ uniqueItems: true }, ["1", 1], ["constraint /a"]],
])("a list that breaks %j is reported beside its items", (limit, a, expected) => {
  const { problems } = mend(open({ a: list(integer, limit) }), { a });
  expect(problems.map(({ code, path }) => `${code} ${path}`)).toEqual(expected);
});

test("an empty key that may not be dropped is named", () => {
  const { problems } = mend(closed({}), { a: "" }, { disable: ["drop-empty-key"] });
  expect(problems).toMatchObject([{ code: "unknown-key", path: "/a" }]);
});

test("the token limit is blamed only for text that it has cut off", () => {
  const blames = (text, truncated) => mend(note, text, {}, { truncated }).message.includes("token limit");
  expect(blames('{"a', true)).toBe(true);
  expect(blames('{"a', false)).toBe(false);
  expect(blames('{"a": b}', true)).toBe(false);
});
