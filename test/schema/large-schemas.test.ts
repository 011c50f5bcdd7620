import { expect, test } from "vitest";
import { createMender } from "../../src/index.js";
import { closed, integer, open, string } from "../helpers/schemas.js";

const many = (count, make) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`f${index}`, make(index)]));
const fields = (count) => many(count, (index) => closed({ name: string, "size?": { ...integer, maximum: index } }));
const mend = (inputSchema, args) =>
  createMender({ tools: [{ name: "save", inputSchema }] }).mend({ name: "save", arguments: args });

test.each([
  [{ f7: { name: "a", size: 7 }, f1999: { name: "b" }, tree: { f1: { name: "c" } } }, "valid"],
  [{ f7: { name: "a", size: "7" }, tree: { f1: { name: "c", size: "1" } } }, "repaired"],
  [{ f7: { name: "a", size: 8 } }, "rejected"],
  [{ f7: { size: 1 } }, "rejected"],
  [{ tree: { f1: { name: "a", size: 2 } } }, "rejected"],
  [{ never: 1 }, "rejected"],
  [{ constructor: 1 }, "rejected"],
])("with 2,000 nested fields, %j is %s", (args, outcome) => {
  const properties = { ...fields(2000), tree: { $ref: "#" }, never: false };
  expect(mend({ type: "object", properties, additionalProperties: false }, args).outcome).toBe(outcome);
});

test("a large schema still knows which fields were evaluated", () => {
  const schema = { allOf: [{ type: "object", properties: fields(120) }], unevaluatedProperties: false };
  expect(mend(schema, { f1: { name: "a" } }).outcome).toBe("valid");
  expect(mend(schema, { other: 1 }).outcome).toBe("rejected");
});

test("the same reference leads to each field's own definition", () => {
  const own = ($id, item) => ({ ...open({ item: { $ref: "#/$defs/item" } }), $id, $defs: { item } });
  const properties = { ...fields(120), a: own("urn:x:a", string), b: own("urn:x:b", integer) };
  expect(mend({ type: "object", properties }, { a: { item: "x" }, b: { item: 1 } }).outcome).toBe("valid");
});
