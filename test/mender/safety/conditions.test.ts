import fc from "fast-check";
import { expect, test } from "vitest";
import { createMender } from "../../../src/index.js";
import { boolean, closed, integer, list, string } from "../../helpers/schemas.js";
import { assertWithFloor } from "../properties.js";

const CONDITIONS = {
  "id?": integer,
  "owner?": { type: ["integer", "null"] },
  "ids?": list(integer, { minItems: 1 }),
  "tags?": list(string),
  "name?": { ...string, pattern: "^\\w*$" },
  "active?": boolean,
};
const inputSchema = closed({ table: string, "where?": closed({ ...CONDITIONS, "not?": closed(CONDITIONS) }) });

const NOTHINGS = [
  null,
  "",
  " ",
  "''",
  "null",
  "None",
  "undefined",
  [],
  "[]",
  {},
  "{}",
  [{}],
  [[]],
  [""],
  [null],
  { item: [] },
];
const USABLE = {
  id: [7, "7", [7]],
  owner: [7, "7"],
  ids: [[7], "[7]", "7, 8", 7],
  tags: ["a", ["a"]],
  name: ["a", 7, "'a'"],
  active: ["true"],
};

/** Conditions that mostly have a usable value, in some form. */
const flat = fc.record(
  Object.fromEntries(
    Object.entries(USABLE).map(([name, values]) => [
      name,
      fc.oneof(
        { weight: 6, arbitrary: fc.constantFrom(...values) },
        { weight: 1, arbitrary: fc.constantFrom(...NOTHINGS, "?") },
      ),
    ]),
  ),
  { requiredKeys: [] },
);
const filters = fc
  .tuple(flat, fc.option(flat, { freq: 2 }))
  .map(([outer, not]) => (not ? { ...outer, not } : { ...outer }));

const FORMS = [
  (where) => ({ table: "t", where }),
  (where) => ({ table: "t", where: JSON.stringify(where) }),
  (where) => ({ table: "t", Where: [where] }),
  (where) => ({ arguments: { table: "t", where } }),
  (where) => `${JSON.stringify({ table: "t", where })}</tool_call>`,
];

/** Custom rules that get any call through, as careless ones do. */
const GIVING_UP = [undefined, null, "", [], {}].map((value) => ({
  name: "give-up",
  repair: ({ path }) => (/where/i.test(path) ? { value } : undefined),
}));
const DROPPING_KEYS = {
  name: "keep-numbers",
  repair: ({ value, path }) =>
    /where$/.test(path) && !Array.isArray(value) && typeof value === "object"
      ? { value: Object.fromEntries(Object.entries(value).filter(([, member]) => typeof member === "number")) }
      : undefined,
};
const menders = [[], [], [], [], [DROPPING_KEYS], ...GIVING_UP.map((rule) => [rule])].map((rules) =>
  createMender({ tools: [{ name: "delete_rows", inputSchema }], rules }),
);

const isNothing = (value) =>
  value === null || value === "" || (typeof value === "object" && Object.values(value).every(isNothing));

function expectConditionsKept(sent, ran) {
  expect(Object.keys(ran).sort()).toEqual(Object.keys(sent).sort());
  for (const [name, value] of Object.entries(ran)) {
    if (name === "not") expectConditionsKept(sent.not, value);
    // The one way to an empty condition is to send it so.
    else if (isNothing(value)) expect(value).toEqual(sent[name]);
  }
}

test("no repair, built-in or custom, drops or empties a condition of a call that destroys", () => {
  const cases = fc.tuple(filters, fc.constantFrom(...FORMS), fc.nat(menders.length - 1));
  assertWithFloor(
    0.15,
    cases,
    ([where, form, index]) => {
      const result = menders[index].mend({ name: "delete_rows", arguments: form(where) });
      if (result.outcome !== "rejected") expectConditionsKept(where, result.arguments.where);
      return result.outcome === "repaired";
    },
    { numRuns: 3000 },
  );
});
