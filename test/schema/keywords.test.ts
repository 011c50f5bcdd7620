import { expect, test } from "vitest";
import { closed, integer, list, mend, menderFor, number, open, string } from "../helpers/schemas.js";

const codeOf = (schema, a) => mend(open({ a: schema }), { a }).problems?.[0].code ?? "accepted";
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const nested = (depth, wrap, innermost) => many(depth, String).reduce(wrap, innermost);
const SELF = { $ref: "#" };

test.each([
  [0.01, [0.07, 19.99, -1234567.89, 98765432109.87], [0.075, 1234567.891]],
  [0.1, [0.3, 0.1 + 0.2], [0.35]],
  [1e-8, [1.23456789], [1.234567891]],
  [5, [0, -15, 1e21], [7, 5.5, 2 ** 53 - 1]],
])("multipleOf %d", (multipleOf, good, bad) => {
  expect(good.filter((value) => codeOf({ ...number, multipleOf }, value) !== "accepted")).toEqual([]);
  expect(bad.filter((value) => codeOf({ ...number, multipleOf }, value) !== "out-of-range")).toEqual([]);
});

test("uniqueItems ignores the order of keys, and counts only when true", () => {
  const twice = [
    { a: 1, b: 2 },
    { b: 2, a: 1 },
  ];
  expect(codeOf(list({}, { uniqueItems: true }), twice)).toBe("constraint");
  expect(codeOf(list({}, { uniqueItems: false }), twice)).toBe("accepted");
});

test("a long enum is checked and matched like a short one", () => {
  const codes = { enum: many(3000, (index) => `code_${index}`) };
  expect([codeOf(codes, "code_7"), codeOf(codes, "code_x")]).toEqual(["accepted", "not-allowed"]);
  expect(mend(open({ a: codes }), { a: "CODE_7" }).arguments).toEqual({ a: "code_7" });
});

test("a fault in a nullable field or behind a reference has its own code", () => {
  expect(codeOf({ anyOf: [{ ...string, format: "date-time" }, { type: "null" }] }, "noon")).toBe("bad-format");
  const schema = open(
    { a: { anyOf: [{ $ref: "#/$defs/small" }, { type: "null" }] } },
    { $defs: { small: { ...integer, maximum: 9 } } },
  );
  expect(mend(schema, { a: 10 }).problems).toMatchObject([{ code: "out-of-range" }]);
});

// Without their bounds, the calls below would outlast any time-out.

test("an allOf of many unions is repaired", () => {
  const allOf = many(30, (index) => ({
    anyOf: ["a", "b"].map((key) => open({ n: integer, [`${key}${index}?`]: string })),
  }));
  expect(mend({ allOf }, { n: "1", b7: "x" }).arguments).toEqual({ n: 1, b7: "x" });
});

test("a deep tree whose tag comes last is repaired", () => {
  const operators = ["and", "or", "not"].map((op) => closed({ args: list(SELF), op: { const: op } }));
  const tree = (n) => nested(30, (inner) => ({ args: [inner], op: "not" }), { n });
  expect(mend({ anyOf: [...operators, closed({ n: integer })] }, tree("1")).arguments).toEqual(tree(1));
});

test("a path at the bottom of a deep union without tags is repaired", () => {
  const anyOf = ["a?", "b?"].map((key) => open({ "next?": SELF, "path?": string, [key]: string }));
  const chain = (path) => nested(40, (next) => ({ next }), { path });
  expect(mend({ anyOf }, chain("`a.md`")).arguments).toEqual(chain("a.md"));
});

test("references that multiply without end leave the call unchecked", () => {
  const twice = (index) => ({ allOf: many(2, () => ({ $ref: `#/$defs/d${index + 1}` })) });
  const $defs = { ...Object.fromEntries(many(40, (index) => [`d${index}`, twice(index)])), d40: integer };
  const result = mend(open({ a: { $ref: "#/$defs/d0" } }, { $defs }), { a: 1 }, { onWarning: () => {} });
  expect(result).toMatchObject({ outcome: "unchecked", reason: expect.stringContaining("references expand") });
});

test("a verdict on a reference is not kept from one call to the next", () => {
  const mender = menderFor({ anyOf: [closed({ next: SELF }), closed({ n: integer })] });
  const call = { name: "tool", arguments: { next: { n: 1 } } };
  expect(mender.mend(call).outcome).toBe("valid");
  call.arguments.next.n = "many";
  expect(mender.mend(call).outcome).toBe("rejected");
});

test("unevaluatedItems sees the items behind a reference", () => {
  const a = { allOf: [{ $ref: "#/$defs/pair" }], unevaluatedItems: false };
  const schema = open({ a }, { $defs: { pair: { prefixItems: [integer, integer] } } });
  expect(mend(schema, { a: [1, 2] }).outcome).toBe("valid");
});

test("unevaluatedProperties sees the fields behind a reference", () => {
  const schema = {
    allOf: [{ $ref: "#/$defs/base" }],
    unevaluatedProperties: false,
    $defs: { base: open({ a: integer }) },
  };
  expect([{ a: 1 }, { a: 1, b: 2 }].map((sent) => mend(schema, sent).outcome)).toEqual(["valid", "rejected"]);
});
