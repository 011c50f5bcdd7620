import { describe, expect, test } from "vitest";
import { z } from "zod";
import { z as z3 } from "zod/v3";
import { createMender } from "../../src/index.js";
import { boolean, closed, integer, list, mend, number, open, string } from "../helpers/schemas.js";

const DRAFT_07 = "http://json-schema.org/draft-07/schema#";
const tree = {
  $ref: "#/$defs/node",
  $defs: { node: closed({ size: integer, "kids?": list({ $ref: "#/$defs/node" }) }) },
};
const shapes = {
  oneOf: [closed({ kind: { const: "disc" }, radius: number }), closed({ kind: { const: "box" }, sides: list(number) })],
};
const conditional = open(
  { kind: { enum: ["file", "url"] } },
  JSON.parse('{"if":{"properties":{"kind":{"const":"file"}}},"then":{"properties":{"lines":{"type":"integer"}}}}'),
);

test.each([
  [
    "a draft-07 tuple",
    open({ at: { type: "array", items: [integer, boolean] } }, { $schema: DRAFT_07 }),
    { at: ["1", "true"] },
    { at: [1, true] },
  ],
  [
    "an undeclared old tuple",
    open({ at: { type: "array", items: [integer], additionalItems: string } }),
    { at: ["1", 2] },
    { at: [1, "2"] },
  ],
  [
    "a 2020-12 tuple",
    open({ at: { type: "array", prefixItems: [integer], items: boolean } }),
    { at: ["1", "false"] },
    { at: [1, false] },
  ],
  ["2019-09", open({ n: integer }, { $schema: "https://json-schema.org/draft/2019-09/schema" }), { n: "1" }, { n: 1 }],
  [
    "a recursive $ref",
    tree,
    { size: 1, kids: { size: "2", kids: '[{"size":"3"}]' } },
    { size: 1, kids: [{ size: 2, kids: [{ size: 3 }] }] },
  ],
  [
    "an anchor",
    open({ n: { $ref: "#count" } }, { $id: "https://example.com/s", $defs: { c: { $anchor: "count", ...integer } } }),
    { n: "1" },
    { n: 1 },
  ],
  [
    "allOf",
    { allOf: [open({ a: integer }), open({ "dryRun?": boolean })] },
    { a: "1", dry_run: true },
    { a: 1, dryRun: true },
  ],
  [
    "a recursive union",
    { anyOf: [closed({ and: list({ $ref: "#" }) }), closed({ n: integer })] },
    { and: [{ n: "1" }] },
    { and: [{ n: 1 }] },
  ],
  [
    "an optional model",
    open({ "patch?": { anyOf: [open({ "b?": integer }), { type: "null" }] } }),
    { patch: { b: null } },
    { patch: {} },
  ],
  [
    "unique items",
    open({ rows: list(open({ n: integer }), { uniqueItems: true }) }),
    { rows: [{ n: "1" }, { n: 2 }] },
    { rows: [{ n: 1 }, { n: 2 }] },
  ],
  [
    "a map",
    open({ sizes: { type: "object", additionalProperties: integer } }),
    { sizes: { "a/b": "1" } },
    { sizes: { "a/b": 1 } },
  ],
  ["patternProperties", closed({}, { patternProperties: { "^n_": integer } }), { n_a: "1" }, { n_a: 1 }],
  [
    "a tagged union",
    open({ shape: shapes }),
    { shape: { kind: "BOX", sides: "2" } },
    { shape: { kind: "box", sides: [2] } },
  ],
  ["a condition chosen by a repaired value", conditional, { kind: "FILE", lines: "3" }, { kind: "file", lines: 3 }],
  [
    "odd property names",
    open({ "a b/c~%": { ...integer, minimum: 0 }, "id?": string }),
    { "a b/c~%": "1" },
    { "a b/c~%": 1 },
  ],
  [
    "Gemini's spelling",
    { type: "OBJECT", properties: { a: { type: "ARRAY", items: { type: "STRING" }, minItems: "1" } } },
    { a: "x" },
    { a: ["x"] },
  ],
  [
    "nullable without a type",
    open({ a: { nullable: true, allOf: [integer] }, b: integer }),
    { a: null, b: "1" },
    { a: null, b: 1 },
  ],
  ["foreign patterns", open({ a: { ...string, pattern: "(?i)^a\\_b$" } }), { a: ["A_B"] }, { a: "A_B" }],
  ["a decimal multipleOf", open({ price: { ...number, multipleOf: 0.01 } }), { price: "0.07" }, { price: 0.07 }],
])("repairs through %s", (_, schema, sent, repaired) => {
  expect(mend(schema, sent)).toMatchObject({ outcome: "repaired" });
  expect(mend(schema, sent).arguments).toEqual(repaired);
});

test.each([
  ["two branches with different results", open({ a: { anyOf: [integer, list(string)] } }), { a: "5" }, "wrong-type"],
  ["a repeated key beside a fault", open({ a: string, n: integer }), '{"a":"x","a":"y","n":"1"}', "invalid-json"],
  [
    "a long number beside a fault",
    open({ id: integer, n: integer }),
    '{"id":12345678901234567890,"n":"1"}',
    "lossy-number",
  ],
  ["a long number in a valid call", open({ id: integer }), '{"id":1234567890123456789}', "lossy-number"],
  [
    "a long number after a string",
    open({ a: string, id: integer }),
    '{"a":"\\"","id":-1234567890123456789}',
    "lossy-number",
  ],
  ["an unknown key with a value beside a fault", open({ n: integer }), { n: "1", preview: true }, "unknown-key"],
  [
    "the same, one level down",
    open({ n: integer, to: open({ id: integer }) }),
    { n: "1", to: { id: 1, cc: 2 } },
    "unknown-key",
  ],
  ["another type that would evade a limit", open({ a: { maxLength: 3 } }), { a: "12345" }, "out-of-range"],
  [
    "items that are repaired into equal ones",
    open({ a: list(integer, { uniqueItems: true }) }),
    { a: ["1", 1] },
    "constraint",
  ],
  [
    "fields that are repaired into too many",
    open({ a: integer, b: integer }, { maxProperties: 1 }),
    { a: "1", b: 1 },
    "out-of-range",
  ],
  ["a number that would evade a pattern", open({ a: { pattern: "^x" } }), { a: "5" }, "bad-pattern"],
  ["too few items", open({ a: list(integer, { minItems: 2 }) }), { a: ["1"] }, "out-of-range"],
  [
    "a path that is damaged under every branch",
    open({ a: { anyOf: [open({ path: string }), open({ path: string, "n?": integer })] } }),
    { a: { path: "a\0" } },
    "bad-path",
  ],
  ["arguments that are no object", {}, '"[1]"', "wrong-type"],
])("refuses %s", (_, schema, sent, code) => {
  expect(mend(schema, sent).problems).toMatchObject([{ code }]);
});

const onlyZodTakes = z.object({ id: z.number(), tag: z.string().regex(/^a$/i) });

test.each([
  ["in a list", open({ a: list(integer) }), "[1,9007199254740993]"],
  ["in a list of lists", open({ a: list(list(integer)) }), "[[1],[9007199254740993]]"],
  ["in a branch", open({ a: { anyOf: [string, open({ id: integer })] } }), '{"id":9007199254740993}'],
  ["under a key that the schema does not name", open({ "b?": integer }), '{"id":9007199254740993}'],
  [
    "in a branch that only Zod takes",
    z.object({ a: z.union([onlyZodTakes, z.array(z.string())]) }),
    '{"id":9007199254740993,"tag":"A"}',
  ],
])("a number that would be rounded is found %s", (_, schema, value) => {
  expect(mend(schema, `{"a":${value.replace("9007199254740993", "7")}}`).outcome).toBe("valid");
  expect(mend(schema, `{"a":${value}}`).problems).toMatchObject([{ code: "lossy-number" }]);
});

test.each([
  '{"id":"1234567890123456789"}',
  '{"id":9007199254740992}',
  '{"id":0.12345678901234567890123}',
  '{"id":12345678901234567890123.5}',
])("long digits in %s are no rounded id", (text) => {
  expect(mend(open({ id: {} }), text).outcome).toBe("valid");
});

test("a call is valid if one branch that takes it is free of damage", () => {
  const anyOf = [open({ "dryRun?": boolean }), open({ "dry_run?": boolean })];
  expect(mend({ anyOf }, { dry_run: true }).outcome).toBe("valid");
});

test("an undefined member counts as absent, and an empty unknown one is left where the schema allows it", () => {
  const schema = open({ n: integer, "dryRun?": boolean, "to?": open({ id: integer }) });
  expect(mend(schema, { n: 1, dry_run: undefined }).outcome).toBe("valid");
  expect(mend(open({ "workdir?": string }), { cwd: "" }).outcome).toBe("valid");
  const to = { id: 1, other: "" };
  const result = mend(schema, { n: "1", dryRun: undefined, to, other: null });
  expect(result.arguments).toStrictEqual({ n: 1, to, other: null });
  expect(result.arguments.to).toBe(to);
});

test("a namespace's members are checked, and a custom tool's free text is left alone", () => {
  const member = (name, schema) => ({ type: "function", name, parameters: open({ id: schema }) });
  const mender = createMender({
    tools: [
      { type: "namespace", name: "crm", tools: [member("find", integer), member("list", integer)] },
      { type: "namespace", name: "wiki", tools: [member("find", string)] },
      { type: "custom", custom: { name: "chat_patch" } },
      { type: "custom", name: "responses_patch" },
    ],
    onWarning: () => {},
  });
  expect(mender.mend({ name: "list", arguments: { id: "1" } }).arguments).toEqual({ id: 1 });
  expect(mender.mend({ name: "find", namespace: "crm", arguments: { id: "1" } }).arguments).toEqual({ id: 1 });
  expect(mender.mend({ name: "find", namespace: "wiki", arguments: { id: "1" } }).outcome).toBe("valid");
  expect(mender.mend({ name: "find", arguments: { id: "1" } }).outcome).toBe("unchecked");
  for (const name of ["chat_patch", "responses_patch"])
    expect(mender.mend({ name, arguments: "{'a': 1}" })).toMatchObject({
      outcome: "unchecked",
      reason: "the tool takes free text",
      arguments: "{'a': 1}",
    });
});

test("OpenAI and Anthropic definitions work as they are", () => {
  const schema = open({ n: integer });
  const mender = createMender({
    tools: [
      { type: "function", function: { name: "chat", parameters: schema } },
      { type: "function", name: "responses", parameters: schema },
      { name: "anthropic", input_schema: schema },
      { type: "function", function: { name: "bare" } },
      { type: "web_search" },
    ],
  });
  for (const name of ["chat", "responses", "anthropic"])
    expect(mender.mend({ name, arguments: '{"n":"1"}' }).arguments).toEqual({ n: 1 });
  expect(mender.mend({ name: "bare", arguments: "" }).arguments).toEqual({});
});

test("a schema is not looked at until its tool is called", () => {
  const touched = new Set();
  const tools = Array.from({ length: 1000 }, (_, index) => ({
    name: `tool_${index}`,
    inputSchema: {
      type: "object",
      get properties() {
        touched.add(index);
        return {};
      },
    },
  }));
  createMender({ tools }).mend({ name: "tool_7", arguments: {} });
  expect([...touched]).toEqual([7]);
});

describe.each([
  ["Zod 4", z],
  ["Zod 3", z3],
])("%s", (_, zod) => {
  const schema = zod
    .object({
      from: zod.number(),
      to: zod.number().default(10),
      name: zod
        .string()
        .transform((text) => text.toUpperCase())
        .optional(),
      code: zod
        .string()
        .refine((text) => text.length === 2, "two letters")
        .optional(),
      dryRun: zod.boolean().optional(),
    })
    .refine(({ from, to }) => from <= to, { message: "must not be after to", path: ["from"] });

  test("repairs the input side, without defaults or transforms", () => {
    expect(mend(schema, { from: "1", name: "a", code: "", dry_run: true }).arguments).toEqual({
      from: 1,
      name: "a",
      dryRun: true,
    });
  });

  test("changes nothing that Zod takes as it is", () => {
    const loose = zod
      .object({ words: zod.preprocess((text) => String(text).split(" "), zod.array(zod.string())), n: zod.number() })
      .passthrough();
    expect(mend(loose, { words: "a b", n: "1", extra: true }).arguments).toEqual({ words: "a b", n: 1, extra: true });
    expect(() => mend({ n: zod.number() }, {})).toThrow("z.object()");
  });

  test("reports a refinement", () => {
    expect(mend(schema, { from: "11" }).problems).toEqual([
      { code: "constraint", path: "/from", message: "must not be after to" },
    ]);
  });

  test("leaves alone what Zod takes, and what it cannot check", () => {
    expect(mend(zod.object({ n: zod.coerce.number() }), { n: "1" }).outcome).toBe("valid");
    expect(
      mend(
        zod.object({}).refine(async () => true),
        {},
        { onWarning: () => {} },
      ).outcome,
    ).toBe("unchecked");
  });
});

test("a call with no arguments at all is valid where none are required", () => {
  expect(mend(open({ "a?": string }), undefined)).toMatchObject({ outcome: "valid", arguments: {} });
});
