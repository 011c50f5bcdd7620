import { boolean, closed, integer, list, number, open, string } from "../../../helpers/schemas.js";

const choice = (...values) => open({ a: { enum: values } });
const nullable = (type) => ({ type: [type, "null"] });
const patch = open({ "a?": open({ "owner?": nullable("string"), why: { ...string, minLength: 1 } }) });

export const scalars = {
  "omit-null": {
    schema: open({ "a?": integer, "ids?": list(integer), "b?": nullable("integer") }),
    repairs: [
      [{ a: null, b: null }, { b: null }],
      [{ a: null }, {}, open({ "a?": { anyOf: [integer, string] } })],
    ],
    leaves: [[{ b: null }]],
    refuses: [
      [{ ids: [1, null] }, "wrong-type"],
      [{ a: null }, "wrong-type", open({ a: integer })],
    ],
  },
  "omit-placeholder": {
    schema: open({ "a?": integer, "ids?": list(integer, { minItems: 1 }), "text?": string }),
    repairs: [
      [{ a: "", ids: [] }, {}],
      [{ a: " ", ids: {} }, {}],
      [{ a: { why: "" } }, {}, patch],
      [{ a: { owner: "", why: null } }, {}, patch],
    ],
    leaves: [[{ text: "" }]],
    refuses: [
      [{ a: "" }, "wrong-type", open({ a: integer })],
      [{ a: "\t" }, "not-allowed", open({ "a?": { enum: [",", ";"] } })],
      [{ a: { owner: null } }, "missing", patch],
      [{ a: { owner: "me" } }, "missing", patch],
      [{ a: { owner: null } }, "wrong-type"],
      [{ a: new Date(0) }, "wrong-type"],
    ],
  },
  "read-null-word": {
    schema: open({ "a?": integer, "b?": nullable("integer"), "text?": string }),
    repairs: [
      [{ a: "None", b: "null" }, { b: null }],
      [{ a: " undefined " }, {}],
    ],
    leaves: [[{ text: "None" }]],
    refuses: [
      [{ a: "none" }, "wrong-type"],
      [{ a: "None" }, "wrong-type", open({ a: integer })],
    ],
  },
  "parse-number": {
    schema: open({ "a?": integer, "b?": number }),
    repairs: [
      [
        { a: " -5 ", b: "1.500" },
        { a: -5, b: 1.5 },
      ],
      [
        { a: "5.0", b: "1e30" },
        { a: 5, b: 1e30 },
      ],
      [{ b: "5.000" }, { b: 5 }],
      [{ b: "0.10000000000000001" }, { b: 0.1 }],
      [{ b: "1.0000000000000002" }, { b: 1.0000000000000002 }],
      [{ b: "1.10000000000000000000" }, { b: 1.1 }],
      [
        { a: "5</parameter>\n</invoke>", b: "6</b>" },
        { a: 5, b: 6 },
      ],
    ],
    refuses: [
      ...["5k", "007", "3.7", "1,000", "5.000", "0x10", "1e30", "9007199254740993"].map((a) => [{ a }, "wrong-type"]),
      ...["1e999", "0.12345678901234567891", "100000000000000000000", "NaN"].map((b) => [{ b }, "wrong-type"]),
      ...["1E999", "1e-999", "0.10000000000000002000001", "1.2345678901234561"].map((b) => [{ b }, "wrong-type"]),
      ...["5<6", "5</other>", '5</a><parameter name="other">1'].map((a) => [{ a }, "wrong-type"]),
    ],
  },
  "parse-boolean": {
    schema: open({ a: boolean }),
    repairs: [
      [{ a: "False" }, { a: false }],
      [{ a: " true" }, { a: true }],
      [{ a: "true</arg_value>" }, { a: true }],
    ],
    refuses: ["yes", "1", 0, 1].map((a) => [{ a }, "wrong-type"]),
  },
  "stringify-integer": {
    schema: open({ a: string }),
    repairs: [[{ a: 42 }, { a: "42" }]],
    refuses: [
      [{ a: 3.1 }, "wrong-type"],
      [{ a: 2 ** 60 }, "wrong-type"],
      [{ a: true }, "wrong-type"],
      ['{"a": 2.0}', "wrong-type"],
      [{ a: 500 }, "out-of-range", open({ a: { anyOf: [{ ...integer, maximum: 9 }, string] } })],
    ],
  },
  "match-enum": {
    schema: choice("fast", "in_depth", "none", "true"),
    repairs: [
      [{ a: "In Depth" }, { a: "in_depth" }],
      [{ a: "fast</arg_value>" }, { a: "fast" }],
      [{ a: true }, { a: "true" }],
      [{ a: "None" }, { a: "none" }, open({ "a?": { enum: ["none", "all"] } })],
      [{ a: "M" }, { a: "m" }, choice("m", "f")],
      [{ a: "mb" }, { a: "MB" }, choice("MB", "GB")],
      [{ a: " -d" }, { a: "-d" }, choice("-d", "-m")],
    ],
    refuses: [
      [{ a: "quick" }, "not-allowed"],
      [{ a: "fast</parameter><parameter=dry_run>" }, "not-allowed"],
      [{ a: "AB" }, "not-allowed", choice("ab", "a_b")],
      [{ a: "M" }, "not-allowed", choice("m", "h", "d")],
      ...[
        "-name name",
        "1-5 15",
        "1M 1m",
        "-D -d",
        "%M %m",
        "MW mW",
        "Mb MB",
        "MA mA",
        "Nm nm",
        "Cal cal",
        "/S /s",
        "\\D \\d",
        "u+X u+x",
        "%Y-%M %Y-%m",
        "Mbar mbar",
        "MBq mBq",
      ]
        .map((pair) => pair.split(" "))
        .map(([sent, listed]) => [{ a: sent }, "not-allowed", choice(listed, "other")]),
      [{ a: `fast${" ".repeat(300)}` }, "not-allowed"],
    ],
  },
  "strip-quotes": {
    schema: closed({ "a?": { enum: ["fast"] }, "n?": integer, "text?": { ...string, maxLength: 6 } }),
    repairs: [
      [
        { a: "'fast'", n: '"5"' },
        { a: "fast", n: 5 },
      ],
      [{ a: "“fast”" }, { a: "fast" }],
    ],
    leaves: [[{ text: "'fast'" }]],
    refuses: [
      [{ text: '"Onward"' }, "out-of-range"],
      [{ a: "'fast" }, "not-allowed"],
      [{ a: "'a' or 'b'" }, "bad-pattern", open({ a: { ...string, pattern: "^\\w" } })],
      [{ a: "xfast'" }, "not-allowed"],
      [{ a: "\"fast'" }, "not-allowed"],
      [{ n: "'" }, "wrong-type"],
    ],
  },
};
