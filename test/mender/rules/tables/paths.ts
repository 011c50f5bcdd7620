import { list, open, string } from "../../../helpers/schemas.js";

const schema = open({
  "path?": string,
  "file_names?": list(string),
  "profile?": string,
  "file_text?": string,
  "jsonPath?": string,
  "field_path?": string,
});
const inPath = (...texts) => texts.map((path) => [{ path }]);

export const paths = {
  "unlink-path": {
    schema,
    repairs: [
      [{ path: "docs/[a.md](http://a.md)" }, { path: "docs/a.md" }],
      [{ file_names: ["[A.md](https://a.md/)", "[b.md](b.md)"] }, { file_names: ["A.md", "b.md"] }],
    ],
    leaves: [
      ...inPath("app/[slug]/(auth)", "[a.md](http://b.md)", "report[1](1).pdf", "See\n[a.md](a.md)"),
      [{ profile: "[a.md](http://a.md)", file_text: "[a.md](http://a.md)" }],
    ],
    refuses: [[{ profile: "[a](a)" }, "not-allowed", open({ profile: { enum: ["a"] } })]],
  },
  "strip-path-markup": {
    schema,
    repairs: [
      ...[
        "`a.md`",
        "``a.md``",
        '"a.md"',
        "a.md</arg_value>",
        '<|"|>a.md<|"|>',
        "a.md\n</parameter>",
        "a.md</path>",
      ].map((path) => [{ path }, { path: "a.md" }]),
      [
        { path: "[id].tsx", file_names: "`a`" },
        { path: "[id].tsx", file_names: ["a"] },
      ],
      ...["<escape>/srv/<escape>", "<arg_value>/srv/", "<parameter>/srv/</parameter>"].map((path) => [
        { path },
        { path: "/srv/" },
      ]),
    ],
    leaves: [
      ...inPath(
        "'90s/rock.mp3",
        "<stdin>",
        "/srv/<function>",
        "<function>/a.py",
        '<path d="M0"></path>',
        '""',
        '"one\ntwo"',
        "'a' and 'b'",
      ),
      [{ profile: "`a.md`", jsonPath: '"a.b"', field_path: "`a.b`" }],
    ],
    refuses: [[{ profile: "a</arg_value>" }, "bad-pattern", open({ profile: { ...string, pattern: "^\\w+$" } })]],
  },
  "refuse-bad-path": {
    schema,
    leaves: [
      ...inPath("[id].tsx", "['tis] the season.mp3", "C:\temp", "<a>\n</parameter>\n</a>"),
      [{ jsonPath: "['store']", profile: "a\0b" }],
      [{ path: "[2030]" }],
      [{ path: "a\tb" }],
      [{ profile: "a</arg_value>b" }],
    ],
    refuses: [
      ...['["a.md"]', "r\0esume.md", "a.md</arg_value>b.md", 'a.md<parameter name="other">'].map((path) => [
        { path },
        "bad-path",
      ]),
      [{ path: "C:\temp", file_names: "a" }, "bad-path"],
    ],
  },
};
