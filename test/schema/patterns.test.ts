import { RegExpParser } from "@eslint-community/regexpp";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Automaton } from "../../src/schema/patterns/automaton.js";
import { longestSafeText } from "../../src/schema/patterns/cost.js";
import { mend, open, string } from "../helpers/schemas.js";
import { assertWithFloor } from "../mender/properties.js";

const parse = (source) => new RegExpParser().parsePattern(source, 0, source.length, { unicode: true });
const outcome = (pattern, a) => mend(open({ a: { ...string, pattern } }), { a }).outcome;

const { pattern: patterns } = fc.letrec((tie) => ({
  pattern: fc.array(tie("sequence"), { minLength: 1, maxLength: 2 }).map((options) => options.join("|")),
  sequence: fc.array(tie("element"), { minLength: 1, maxLength: 3 }).map((elements) => elements.join("")),
  element: fc.oneof(
    { maxDepth: 2, depthIdentifier: "group" },
    fc
      .tuple(fc.constantFrom("a", "b", ".", "[^a]", "\\w", "\\s", "\\p{Lu}", "😀"), tie("count"))
      .map((parts) => parts.join("")),
    fc.constantFrom("^", "$", "\\b", "\\B"),
    fc.tuple(tie("pattern"), tie("count")).map(([inner, count]) => `(${inner})${count}`),
    fc.tuple(fc.constantFrom("=", "!", "<=", "<!"), tie("pattern")).map(([kind, inner]) => `(?${kind}${inner})`),
  ),
  count: fc.constantFrom("", "", "*", "+", "?", "+?", "{2}", "{1,2}", "{2,}"),
}));

test("the automaton agrees with JavaScript's own engine", () => {
  const texts = fc.string({ unit: fc.constantFrom(..."aabB \né"), maxLength: 6 });
  const check = ([source, flags, text]) => {
    const matches = new RegExp(source, flags).test(text);
    expect(new Automaton(parse(source), flags).test(text)).toBe(matches);
    return !matches;
  };
  assertWithFloor(0.2, fc.tuple(patterns, fc.constantFrom("u", "iu", "mu", "su"), texts), check, { numRuns: 3000 });
});

test.each([
  ["(?i)^abc$", "ABC", "abd"],
  ["\\Aa+\\z", "aa", "ab"],
  ["\\Aa\\Z", "a\n", "a\nb"],
  ["^[[:alpha:][:digit:]_]+$", "a_1", "a-1"],
  ["^(?P<year>\\d{4})$", "2030", "30"],
  ["^[\\w-.]+\\_\\@$", "a-._@", "a+_@"],
  ["^\\p{Han}\\pL\\x{41}$", "漢éA", "aéA"],
  ["^a{,2}$", "aa", "aaa"],
  ["^\\p{Letter}[\\w.]$", "é.", "é-"],
  ["^{a}$", "{a}", "a"],
  ["^.$", "😀", "ab"],
])("%s is read as its own engine reads it", (pattern, good, bad) => {
  expect([outcome(pattern, good), outcome(pattern, bad)]).toEqual(["valid", "rejected"]);
});

test.each([
  ["^[]a]+$", "a]"],
  ["^[^]]+$", "ab"],
  ["^[a-z&&[^b]]+$", "ac"],
  ["^[a-c[x-z]]+$", "ax"],
  ["^[[:^digit:]]+$", "ab"],
  ["^a++$", "aa"],
  ["(?x) ^ a $", "a"],
])("%s has no equal in JavaScript, so the tool decides", (pattern, text) => {
  expect(outcome(pattern, text)).toBe("valid");
});

test("a pattern that backtracks still gets its verdict, with lookaround too", () => {
  const name = "quarterlyrevenuereportforthenorthernregion";
  for (const pattern of ["^([a-zA-Z0-9]+[-_ ]?)*$", "^(?=([a-z]+-?)*$).*(?<!-)$"])
    expect([outcome(pattern, name), outcome(pattern, `${name}.pdf`)]).toEqual(["valid", "rejected"]);
});

test.each([
  ["a back-reference", "^(a+)+\\1$", 60],
  ["too many states", "^(a{1,200}){1,200}$", 60],
  ["too many steps", "^(?:a?){3000}$", 90],
  ["too long a text", "^(a+)+$", 600_000],
])("with %s the value passes", (_, pattern, length) => {
  expect(outcome(pattern, `${"a".repeat(length)}!`)).toBe("valid");
});

test.each([
  ["^(a+)+$", false, 10],
  ["a*b", false, 500],
  ["^[^x]*x", true, 500],
  ["a{9000}b", false, 2000],
])("JavaScript's own engine gets only short text for %s", (source, isMultiline, longest) => {
  expect(longestSafeText(parse(source), isMultiline)).toBeLessThan(longest);
});
