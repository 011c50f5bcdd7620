import { describe, expect, test } from "vitest";
import { createMender } from "../../../src/index.js";
import { RULES } from "../../../src/mender/rules/index.js";
import { configured } from "./tables/configured.js";
import { containers } from "./tables/containers.js";
import { fills } from "./tables/fills.js";
import { keys } from "./tables/keys.js";
import { markup } from "./tables/markup.js";
import { names } from "./tables/names.js";
import { paths } from "./tables/paths.js";
import { scalars } from "./tables/scalars.js";
import { text } from "./tables/text.js";

/*
 * A table has a `schema`, perhaps a `perTool` entry, and three lists of rows. A row may end in a schema of its own.
 *   repairs: [sent, repaired]    leaves: [sent], which is valid    refuses: [sent, problem code]
 * Where a table lists `tools`, what is sent and repaired is the name.
 */
const TABLES = { ...configured, ...containers, ...fills, ...keys, ...markup, ...names, ...paths, ...scalars, ...text };

function mend({ schema, perTool, tools }, sent, ownSchema, disable = []) {
  // The tool only reads, so that the tables show what the rules do and not what the safety check stops.
  const define = (name) => ({ name, inputSchema: ownSchema ?? schema, annotations: { readOnlyHint: true } });
  const options = { tools: (tools ?? ["tool"]).map(define), perTool: perTool && { tool: perTool }, disable };
  return createMender(options).mend(tools ? { name: sent, arguments: {} } : { name: "tool", arguments: sent });
}

const rulesOf = ({ repairs = [] }) => repairs.map(({ rule }) => rule);

test("every rule has a table, with cases that it acts on and cases that it does not", () => {
  expect(Object.keys(TABLES).sort()).toEqual(
    RULES.filter(({ recovers }) => !recovers)
      .map(({ name }) => name)
      .sort(),
  );
  for (const [rule, { repairs = [], leaves = [], refuses = [] }] of Object.entries(TABLES))
    expect([repairs, leaves, refuses].filter((rows) => rows.length > 0).length, rule).toBeGreaterThan(1);
});

describe.each(Object.entries(TABLES))("%s", (rule, table) => {
  const { repairs = [], leaves = [], refuses = [] } = table;

  for (const [sent, repaired, schema] of repairs)
    test(`repairs ${JSON.stringify(sent)}`, () => {
      const result = mend(table, sent, schema);
      expect(rulesOf(result), result.message).toContain(rule);
      expect(table.tools ? result.name : result.arguments).toEqual(repaired);
      expect(mend(table, repaired, schema).outcome).toBe("valid");
      expect(rulesOf(mend(table, sent, schema, [rule]))).not.toContain(rule);
    });

  for (const [sent, schema] of leaves)
    test(`leaves ${JSON.stringify(sent)}`, () => {
      expect(mend(table, sent, schema)).toMatchObject({ outcome: "valid" });
      // Beside a fault the call may be refused, as for an unknown key, but only that fault may be repaired.
      if (typeof sent === "string") return;
      const base = schema ?? table.schema;
      const wider = { ...base, properties: { ...base.properties, extra: { type: "integer" } } };
      expect(rulesOf(mend(table, { ...sent, extra: "1" }, wider))).not.toContain(rule);
    });

  for (const [sent, code, schema] of refuses)
    test(`refuses ${JSON.stringify(sent)}`, () => {
      const result = mend(table, sent, schema);
      expect(result.problems?.map((problem) => problem.code) ?? result).toContain(code);
    });
});

test.each([
  ["add-wrapper", { size: 5 }],
  ["nest-dotted-keys", { "ids[0]": 4 }],
  ["fix-quotes", " {n:1}\n"],
])("%s needs no other rule for %j", (rule, sent) => {
  expect(rulesOf(mend(TABLES[rule], sent))).toEqual([rule]);
});

test("text that needs a rule which is switched off is rejected with that rule's advice", () => {
  const { problems } = mend(TABLES["fix-commas"], '{"n":1,}', undefined, ["fix-commas"]);
  expect(problems).toMatchObject([{ code: "invalid-json", message: expect.stringContaining("comma") }]);
});

test("the last string of good JSON is never taken for cut off", () => {
  expect(mend(TABLES["fix-commas"], '{"n":"1","a":"let b: T = "}').arguments).toEqual({ n: 1, a: "let b: T = " });
});

test("an alias beside its target stays in an object that welcomes other keys", () => {
  const table = TABLES["apply-alias"];
  const result = mend(table, { needle: "a", query: "b", limit: "1" }, { ...table.schema, additionalProperties: true });
  expect(result.arguments).toEqual({ needle: "a", query: "b", limit: 1 });
});

test("a configured tool's fault is reported once, also beside a repair", () => {
  const { problems } = mend(TABLES["omit-configured-placeholder"], { cursor: 5, page: "x" });
  expect(problems.map(({ path, message }) => [path, message])).toEqual([
    ["/page", expect.not.stringContaining("more")],
  ]);
});
