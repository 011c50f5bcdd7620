import { expect, test } from "vitest";
import { built, run, script } from "../helpers/processes.js";
import { closed, integer, list, mend, open, string } from "../helpers/schemas.js";

const nested = (levels) => `${'{"a":'.repeat(levels)}1${"}".repeat(levels)}`;

test("128 levels pass and 129 do not, as text, as an object or inside a string", () => {
  const schema = open({ a: { type: "object" } });
  for (const form of [String, JSON.parse]) {
    expect(mend(schema, form(nested(128))).outcome).toBe("valid");
    expect(mend(schema, form(nested(129))).message).toContain("128 levels");
  }
  expect(mend(schema, `{'a':${nested(128)}}`.replaceAll('"', "'")).problems).toMatchObject([{ code: "too-deep" }]);
  expect(mend(schema, { a: nested(128) }).outcome).toBe("rejected");
  expect(mend(schema, `{"a":${"(".repeat(129)}`).message).toContain("128 levels");
  const cycle = {};
  cycle.a = cycle;
  expect(mend(schema, cycle).problems).toMatchObject([{ code: "too-deep" }]);
});

test("the size limit counts bytes", () => {
  for (const form of [Object, JSON.stringify]) {
    expect(mend(open({ a: string }), form({ a: "x".repeat(15 * 2 ** 20) })).outcome).toBe("valid");
    expect(mend(open({ a: string }), form({ a: "é".repeat(9 * 2 ** 20) })).message).toContain("16 MiB");
  }
});

test("measuring stops at the size limit", () => {
  const huge = "x".repeat(17 * 2 ** 20);
  const [deepObject, deepList] = [nested(129), "[".repeat(129) + "]".repeat(129)].map((text) => JSON.parse(text));
  for (const a of [[huge, deepList], { huge, deepObject }])
    expect(mend(open({}), { a }).problems).toMatchObject([{ code: "too-large" }]);
});

test("huge and deep input is refused under a cap on memory", async () => {
  const { stdout } = await run(
    script(
      `import { createMender } from "${built("index.js")}";
      const mender = createMender({ tools: [{ name: "t", inputSchema: { type: "object" } }] });
      for (const [unit, count] of [["[", 15e6], ["{'a':", 3e6], ["[],", 7e6]]) {
        console.log(mender.mend({ name: "t", arguments: unit.repeat(count) }).problems[0].code);
      }`,
      "--max-old-space-size=96",
    ),
  );
  expect(stdout).toBe("too-deep\ntoo-deep\ntoo-large\n");
});

test("unions within unions do not multiply the work", () => {
  const node = (tag) => closed({ "next?": { $ref: "#" }, "n?": integer, [`${tag}?`]: list(string) });
  const args = Array.from({ length: 8 }).reduce((next) => ({ next }), { n: "5" });
  expect(mend({ anyOf: ["a", "b", "c"].map(node) }, args).repairs).toMatchObject([{ rule: "parse-number" }]);
});

test("a huge key above very many faults is refused as a whole", () => {
  const schema = { type: "object", additionalProperties: list(integer) };
  const { problems } = mend(schema, { ["k".repeat(100_000)]: Array(5000).fill("1") });
  expect(problems).toMatchObject([{ code: "constraint", path: "" }]);
});

test("only brackets that are open count as depth, in lists too", () => {
  const schema = open({ a: list({}) });
  expect(mend(schema, JSON.stringify({ a: Array(200).fill([{ text: "[{" }]) })).outcome).toBe("valid");
  expect(mend(schema, `{"a":${"[".repeat(128)}${"]".repeat(128)}}`).problems).toMatchObject([{ code: "too-deep" }]);
});
