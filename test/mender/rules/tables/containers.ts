import { closed, integer, list, number, open, string } from "../../../helpers/schemas.js";

const anyObject = { type: "object" };
const lists = open({ "tags?": list(string), "ids?": list(integer), "sums?": list(number), "rows?": list(anyObject) });
const grid = (row) => open({ rows: list(row) });

export const containers = {
  "swap-empty-container": {
    schema: open({ "a?": open({ items: list(string), map: anyObject }) }),
    repairs: [
      [{ a: { items: {}, map: [] } }, { a: { items: [], map: {} } }],
      [{ rows: {} }, { rows: [] }, open({ rows: list(anyObject) })],
    ],
    refuses: [
      [{ a: { items: "", map: { a: 1 } } }, "wrong-type"],
      [{ a: { items: [], map: [1, 2] } }, "wrong-type"],
      [{ a: [] }, "out-of-range", open({ a: { type: ["array", "object"], minItems: 1 } })],
      ["[[]]", "wrong-type"],
    ],
  },
  "parse-container": {
    schema: lists,
    repairs: [
      [
        { tags: "['a', 'b']", ids: '["1"]' },
        { tags: ["a", "b"], ids: [1] },
      ],
      [{ tags: '["a"]</parameter>\n</invoke>' }, { tags: ["a"] }],
      [{ tags: '[\\"a\\"]' }, { tags: ["a"] }],
      [{ rows: ['["a",1]', "[2]"] }, { rows: [["a", 1], [2]] }, grid(list({ type: ["string", "integer"] }))],
      [{ tags: '["<b>"]</tags>' }, { tags: ["<b>"] }],
    ],
    leaves: [[{ a: "[1]" }, open({ a: { type: ["string", "array"] } })]],
    refuses: [
      ...['["a", "b', '["a"] and b', '["a"]<parameter name="b">', String.raw`["C:\temp\new"]`, '["x\ny = "]'].map(
        (tags) => [{ tags }, "wrong-type"],
      ),
      [{ ids: "[12345678901234567890]" }, "wrong-type"],
      [{ tags: JSON.stringify('"[a') }, "wrong-type"],
      [{ tags: '["return "]]' }, "wrong-type"],
    ],
  },
  "wrap-in-list": {
    schema: lists,
    repairs: [
      [
        { tags: "a b", ids: 4, rows: { a: 1 } },
        { tags: ["a b"], ids: [4], rows: [{ a: 1 }] },
      ],
      [{ tags: "[draft] Plan" }, { tags: ["[draft] Plan"] }],
      [{ args: "status" }, { args: ["status"] }, open({ args: list(string) })],
      [{ a: "None" }, { a: ["none"] }, open({ "a?": list({ enum: ["none", "all"] }) })],
      [{ paths: "a.md</arg_value>" }, { paths: ["a.md"] }, open({ paths: list(string) })],
      [{ rows: [1, 2] }, { rows: [[1, 2]] }, grid(list(integer, { minItems: 2 }))],
      [{ a: "all" }, { a: ["all"] }, open({ a: { anyOf: [{ const: "any" }, list(string)] } })],
      [{ ids: "7,x" }, { ids: ["7,x"] }, open({ ids: list({ ...string, pattern: "^\\d" }) })],
      [{ rows: ["a", "b"] }, { rows: [["a", "b"]] }, grid(list(string, { minItems: 2 }))],
      [{ paths: "a.md<|end|>" }, { paths: ["a.md"] }, open({ paths: list(string) })],
    ],
    refuses: [
      ...[
        "a,b",
        "a，b",
        "a\nb",
        "<item>a</item><item>b</item>",
        '"a" "b"',
        "a<|end|>",
        'a<parameter name="b">',
        "None",
        " ",
        "",
        "'[a'",
      ].map((tags) => [{ tags }, "wrong-type", open({ tags: list(string) })]),
      [{ args: "commit -m x" }, "wrong-type", open({ args: list(string) })],
      [{ a: "a.ts\nb.ts\n" }, "wrong-type", open({ a: list({ ...string, minLength: 1 }) })],
      [{ a: "ab,c" }, "wrong-type", open({ a: list({ ...string, minLength: 2 }) })],
      [{ rows: { 1: {}, 2: {} } }, "wrong-type"],
      [{ rows: [1, 2] }, "wrong-type", grid(list(integer))],
      [{ rows: [1, 2] }, "out-of-range", open({ rows: list({}, { maxItems: 1 }) })],
      [{ rows: ["[1", "[2"] }, "wrong-type", grid(list(string))],
      [{ a: 500 }, "out-of-range", open({ a: { anyOf: [{ ...integer, maximum: 9 }, list(integer)] } })],
      [{ rows: 1 }, "wrong-type", grid(list(integer))],
      [{ a: "a.ts," }, "wrong-type", open({ a: list({ ...string, pattern: "^\\w" }) })],
      [{ a: [] }, "out-of-range", open({ a: list(list(string), { minItems: 1 }) })],
      [{ a: "" }, "wrong-type", open({ a: list({ enum: ["", "x"] }) })],
    ],
  },
  "split-list": {
    schema: lists,
    repairs: [
      [
        { ids: "4, 9", sums: "1.5;2" },
        { ids: [4, 9], sums: [1.5, 2] },
      ],
      [{ ids: "1,5" }, { ids: [1, 5] }],
      [{ a: "Red,blue" }, { a: ["red", "blue"] }, open({ a: list({ enum: ["red", "blue"] }) })],
    ],
    refuses: [
      ...["1,250", "12,50,000", "1,500, 2,500", "1,2;3", "1,x", "1,,2"].map((ids) => [{ ids }, "wrong-type"]),
      ...["1,5", "1.234,56", "1,500;2,500"].map((sums) => [{ sums }, "wrong-type"]),
      [{ tags: "Smith, John" }, "wrong-type"],
      [{ a: "Hello there, how are you today" }, "wrong-type", open({ a: list({ ...string, maxLength: 20 }) })],
      [{ a: "[a,b" }, "wrong-type", open({ a: list({ ...string, pattern: "^[^,]+$" }) })],
    ],
  },
  "unwrap-list": {
    schema: open({ "a?": string, "content?": string, "ids?": list(integer) }),
    repairs: [
      [
        { a: ["x"], content: ["y"] },
        { a: "x", content: "y" },
      ],
      [{ ids: [[1, 2]] }, { ids: [1, 2] }],
      [{ ids: ["[1, 2]"] }, { ids: [1, 2] }],
      [{ a: [7] }, { a: "7" }],
      [{ a: ["[draft]"] }, { a: "[draft]" }],
      [{ data: [7] }, { data: 7 }, open({ data: integer })],
    ],
    refuses: [
      [{ a: ["x", "y"] }, "wrong-type"],
      [{ a: [null] }, "wrong-type"],
      [{ content: [1] }, "wrong-type"],
      [{ a: ["x"] }, "out-of-range", open({ a: { anyOf: [string, list(string, { minItems: 2 })] } })],
    ],
  },
  "unwrap-item": {
    schema: open({ "a?": string, "content?": string, "ids?": list(integer), "tags?": list(string) }),
    repairs: [
      [
        { ids: { item: [3] }, a: { a: "x" } },
        { ids: [3], a: "x" },
      ],
      [{ ids: { items: [3] } }, { ids: [3] }],
    ],
    refuses: [
      ...[{ email: "x" }, { items: "x" }, { item: "x", not: true }].map((a) => [{ a }, "wrong-type"]),
      [{ content: { item: "a" } }, "wrong-type"],
      [{ tags: { item: "" } }, "wrong-type"],
      [{ rows: { item: "" } }, "wrong-type", lists],
      [{ rows: { item: { a: 1 } } }, "wrong-type", lists],
      [{ item: { a: 1 } }, "misspelled-key", closed({ a: integer })],
      [{ a: { item: { id: 1 } } }, "wrong-type", open({ a: closed({ "item?": string, "id?": integer }) })],
    ],
  },
  "read-indexed-list": {
    schema: lists,
    repairs: [[{ ids: { 0: 4, 1: "9" } }, { ids: [4, 9] }]],
    refuses: [
      [{ ids: { 0: 4, 2: 9 } }, "wrong-type"],
      [{ ids: { 1: 4 } }, "wrong-type"],
    ],
  },
};
