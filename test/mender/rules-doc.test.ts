import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { createMender } from "../../src/index.js";
import { RULES } from "../../src/mender/rules/index.js";

const page = readFileSync("docs/rules.md", "utf8");
const options = JSON.parse(readFileSync("examples/rules.json", "utf8"));
const rows = [...page.matchAll(/^\| `([a-z-]+)` \| `(.+?)`(?: for `(\w+)`)? \| (?:`(.+?)`|Rejected) \| `(.+?)`/gm)].map(
  ([, rule, before, tool = "find_files", after, leftAlone]) => ({ rule, tool, before, after, leftAlone }),
);

test("the page lists every rule once", () => {
  expect(rows.map(({ rule }) => rule).sort()).toEqual(
    RULES.filter(({ recovers }) => !recovers)
      .map(({ name }) => name)
      .sort(),
  );
});

test.each(rows)(
  "$rule does what the page says, and can be switched off",
  ({ rule, tool, before, after, leftAlone }) => {
    const isName = rule === "match-tool-name";
    const call = (example) => (isName ? { name: example, arguments: {} } : { name: tool, arguments: example });
    const result = createMender(options).mend(call(before));
    const without = createMender({ ...options, disable: [rule] }).mend(call(before));
    if (after === undefined) {
      expect(result.outcome).toBe("rejected");
      expect(without.outcome).toBe("valid");
      expect(createMender(options).mend(call(leftAlone)).outcome).toBe("valid");
      return;
    }
    expect(result.repairs.map((repair) => repair.rule)).toContain(rule);
    expect(isName ? result.name : result.arguments).toEqual(isName ? after : JSON.parse(after));
    expect(createMender(options).mend(call(leftAlone)).outcome).toMatch(/valid|rejected/);
    expect(without.outcome).toMatch(/valid|rejected/);
  },
);

test("the page on calls that come as text lists every rule that recovers one", () => {
  const listed = readFileSync("docs/text-calls.md", "utf8").match(/(?<=^\| `)recover-[\w-]+-call/gm);
  expect(listed.sort()).toEqual(RULES.flatMap(({ name, recovers }) => (recovers ? name : [])).sort());
});
