import { createMender } from "../../dist/index.js";
import { table, target } from "../report.mjs";

const MEGABYTE = 1e6;
const string = { type: "string" };
const integer = { type: "integer" };
const list = (items) => ({ type: "array", items });
const object = (properties, more = {}) => ({ type: "object", properties, ...more });
const closed = (properties, required = []) => object(properties, { required, additionalProperties: false });
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const nested = (depth, wrap, innermost) => many(depth, String).reduce(wrap, innermost);
const fill = (unit) => unit.repeat(MEGABYTE / unit.length);
const matching = (pattern) => object({ name: { ...string, pattern } });

const FILE_NAME = "quarterlyrevenuereportforthenorthernregion.pdf";
const SELF = { $ref: "#" };
const NOTE = object({ content: string, mode: string, path: string, tags: list(string), count: integer });

/** Each entry gives a schema, the arguments and the outcome that they must have. The tool's name says that it destroys. */
const STALLS = {
  "a pattern that backtracks": () => [matching("^([a-zA-Z0-9]+[-_ ]?)*$"), { name: FILE_NAME }, "rejected"],
  "the same with lookaround": () => [matching("^(?!\\.)(?=([a-z]+-?)*$).*(?<!-)$"), { name: FILE_NAME }, "rejected"],
  "allOf of 11 two-way anyOf": () => [
    { allOf: many(11, (index) => ({ anyOf: ["a", "b"].map((key) => object({ n: integer, [key + index]: string })) })) },
    { n: "1" },
    "repaired",
  ],
  "an and/or/not tree 11 deep": () => [
    {
      anyOf: [
        ...["and", "or", "not"].map((op) => closed({ args: list(SELF), op: { const: op } }, ["args", "op"])),
        closed({ n: integer }, ["n"]),
      ],
    },
    nested(11, (inner) => ({ args: [inner], op: "not" }), { n: "1" }),
    "repaired",
  ],
  "a union without tags 24 deep": () => [
    { anyOf: ["a", "b"].map((key) => object({ next: SELF, path: string, [key]: string })) },
    nested(24, (next) => ({ next }), { path: "`a.md`" }),
    "repaired",
  ],
  "20,000 empty values in a filter": () => [
    object({ table: string, where: list(object({ id: integer })) }),
    { table: "t", where: many(20_000, () => ({ id: "" })) },
    "rejected",
  ],
  "100 wrong values for an enum of 20,000": () => [
    object({ codes: list({ enum: many(20_000, (index) => `code_${index}`) }) }),
    { codes: many(100, (index) => `cdoe_${index}x`) },
    "rejected",
  ],
  "1 MB against a pattern that backtracks": () => [matching("^([a-z]+-?)*$"), { name: `${fill("a")}.`, n: "1" }],
  "a long count in a pattern": () => [matching("[a-z]{9000}!"), { name: "a".repeat(190_000) }],
  "a pattern for each of many lines": () => [matching("(?m)^[^x]*x"), { name: "\n".repeat(190_000) }],
  "1 MB of line breaks after a leaked tag": () => [
    NOTE,
    { content: `a</content><parameter name="mode">b${fill("\n")}` },
    "rejected",
  ],
  "1 MB of XML": () => [NOTE, { content: fill('<parameter name="mode"><path>a</path></parameter>\n') }, "valid"],
  "1 MB of closing tags in a path": () => [NOTE, { path: `a.md${fill("</arg_value>")}` }, "repaired"],
  "1 MB of prose round the arguments": () => [NOTE, `${fill("so: ")}{"count":1}`, "repaired"],
  "a partly escaped object, 8,000 times": () => [NOTE, '{"content":"\\"a\n"}'.repeat(8000), "repaired"],
  "a long key over many remarks": () => [
    object({ n: integer }, { additionalProperties: list(object({ id: integer })) }),
    { n: "1", ["k".repeat(100_000)]: many(20_000, () => ({ note: "a" })) },
    "rejected",
  ],
  "a long key over many numbers": () => [
    object({}, { additionalProperties: list(integer) }),
    `{"${"k".repeat(200_000)}":[${many(100_000, () => 1)},1234567890123456789]}`,
    "rejected",
  ],
  "a long key over many repairs": () => [
    object({}, { additionalProperties: list(integer) }),
    { ["k".repeat(200_000)]: many(50_000, () => "1") },
    "rejected",
  ],
};

function run(make) {
  const [inputSchema, args, wanted] = make();
  const mender = createMender({ tools: [{ name: "delete_rows", inputSchema }] });
  const before = process.cpuUsage();
  const { outcome } = mender.mend({ name: "delete_rows", arguments: args });
  const { user, system } = process.cpuUsage(before);
  return {
    outcome,
    isRight: wanted ? outcome === wanted : outcome !== "unchecked",
    milliseconds: (user + system) / 1000,
  };
}

export function measure() {
  const results = Object.entries(STALLS).map(([name, make]) => ({ name, ...run(make) }));
  table(
    "Inputs that could stall, each as its tool's first call",
    ["", "Outcome", "CPU time"],
    results.map(({ name, outcome, milliseconds }) => [name, outcome, `${milliseconds.toFixed(0)} ms`]),
  );
  target(
    "each has the right outcome",
    results.every(({ isRight }) => isRight),
  );
  target(
    "each takes under 1 s of CPU",
    results.every(({ milliseconds }) => milliseconds < 1000),
  );
}
