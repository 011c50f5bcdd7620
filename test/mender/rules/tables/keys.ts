import { boolean, closed, integer, list, open, string } from "../../../helpers/schemas.js";

const page = closed({ size: integer, "sort?": list(string) });
const shell = open({ command: string, "workdir?": string, "timeout?": integer });
const writeOrTouch = { anyOf: [closed({ path: string }), closed({ path: string, content: string, mode: string })] };

export const keys = {
  "respell-key": {
    schema: open({ "dryRun?": boolean, "id?": integer, "-a?": boolean }),
    repairs: [
      "dry_run",
      "Dry-Run",
      "--dry-run",
      "dryRun ",
      "dryRun:",
      "<parameter=dryRun>",
      'parameter name="dryRun"',
      "ns:parameter name='dryRun'",
      'name="dryRun"',
      'dryRun" string="false',
      "<dryRun>",
      "dryRun\u200b",
    ].map((key) => [{ [key]: true }, { dryRun: true }]),
    leaves: [
      [{ _id: 1, "-A": true }],
      [{ dry_run: true, dryRun: false }],
      [{ dry_run: true }, open({ "dryRun?": boolean }, { additionalProperties: true })],
      [{ DRYRUN: true }, open({ "dryRun?": boolean, "dry_run?": boolean })],
      [{ "": 1 }, open({ "-?": integer })],
      [{ [`dry${"_".repeat(200)}run`]: true }],
      [{ "id>": 1, "name=id": 1, "-id": 1 }],
    ],
    refuses: [
      [{ dry_run: true, "dry-run": false }, "misspelled-key"],
      [{ dry_run: true, dryRun: false, id: "1" }, "unknown-key"],
      [{ "<parameter=dryRun>": true, "<parameter=dry_run>": false }, "misspelled-key"],
    ],
  },
  "rename-synonym": {
    schema: shell,
    repairs: [
      [{ cmd: "ls" }, { command: "ls" }],
      [
        { old_string: "a", new_string: "" },
        { oldText: "a", newText: "" },
        open({ oldText: string, "newText?": string }),
      ],
      [
        { command: "ls", cwd: "/srv" },
        { command: "ls", workdir: "/srv" },
      ],
      [{ filename: "a.md" }, { path: "a.md" }, open({ path: string })],
    ],
    leaves: [
      [{ command: "ls", cwd: "/a", workdir: "/b" }],
      [{ filename: "a.md" }, open({ "path?": string })],
      [{ cwd: "/a" }, open({ "workdir?": string }, { additionalProperties: true })],
    ],
    refuses: [
      [{ dir: "src" }, "missing", open({ path: string, "folder?": string })],
      [{ script: "ls" }, "missing"],
    ],
  },
  "unwrap-envelope": {
    schema: shell,
    repairs: [
      ...[
        { arguments: { command: "ls" } },
        { arguments: { cmd: "ls" } },
        { arguments: '{"command":"ls"}' },
        { name: "tool", type: "function", parameters: { command: "ls" } },
        { tool: { input: { command: "ls" } } },
        { action: "tool", action_input: { command: "ls" } },
        { function: { name: "tool", arguments: { command: "ls" } } },
        { payload: { command: "ls" } },
        { response: { command: "ls" } },
        { command: "ls", args: { command: "ls", timeout: null } },
      ].map((sent) => [sent, { command: "ls" }]),
      [
        { command: "ls", params: { Timeout: 5 } },
        { command: "ls", timeout: 5 },
      ],
      [{ command: { command: "ls", timeout: 5 } }, { command: "ls", timeout: 5 }],
      [{ page: { page: { size: 1 } } }, { page: { size: 1 } }, open({ page })],
      [{ name: "tool", arguments: {} }, {}, closed({ "query?": string })],
      [{ name: "tool", arguments: { name: "Ann" } }, { name: "Ann" }, open({ name: string })],
      [{ args: { input: { a: 1 } } }, { a: 1 }, open({ "a?": integer })],
      [{ input: { id: "a" } }, { params: { id: "a" } }, closed({ params: closed({ id: string }) })],
      [
        { command: "ls", params: { timeout: 5 } },
        { command: "ls", timeout: 5 },
      ],
    ],
    leaves: [
      [{ command: "ls", arguments: { other: 1 } }],
      [{ command: "ls", payload: { timeout: 5 } }],
      [{ command: "ls", output: { command: "wc" } }],
      [{ data: { a: 1 } }, open({ "a?": integer })],
      [{ args: { a: 1 } }, open({ "a?": integer }, { additionalProperties: true })],
      [{ command: "ls", args: [1, 2, 3, 4, 5, 6].reduce((args) => ({ args }), { timeout: 5 }) }],
    ],
    refuses: [
      [{ except: { command: "ls" } }, "misspelled-key"],
      [{ name: "other", arguments: { command: "ls" } }, "unknown-key"],
      [{ command: "ls", args: { command: "rm", timeout: 5 } }, "misspelled-key"],
      [{ command: "", args: { command: "ls" } }, "misspelled-key"],
      [{ name: "tool", args: { a: 1 } }, "misspelled-key", open({ "name?": string, "a?": integer })],
      [{ command: { timeout: 5, workdir: "/" } }, "wrong-type"],
      [
        { command: { command: "ls" }, timeout: { timeout: 1, workdir: "/" }, args: { workdir: "/srv" } },
        "misspelled-key",
      ],
      [{ a: { b: 1, c: 2 } }, "wrong-type", open({ "a?": string, "b?": integer, "c?": integer })],
      [
        { a: { a: "x", b: 1 } },
        "missing",
        open({ "a?": open({ c: integer }, { additionalProperties: true }), "b?": integer }),
      ],
      [{ a: { b: 1, c: 2 }, other: "" }, "wrong-type", open({ "a?": string, "b?": integer, "c?": integer })],
      [{ content: { content: 1 }, other: "" }, "wrong-type", open({ content: boolean })],
    ],
  },
  "nest-dotted-keys": {
    schema: open({ "page?": page, "ids?": list(integer), "path?": string, "map?": { type: "object" } }),
    repairs: [
      [{ "page.size": "5", "page.sort[0]": "a" }, { page: { size: 5, sort: ["a"] } }],
      [{ "ids[1]": 9, "ids.0": 4 }, { ids: [4, 9] }],
      [{ "map.a": 1 }, { map: { a: 1 } }],
    ],
    leaves: [
      [{ "path.length": 3 }],
      [{ "map.a.b": 1 }],
      [{ map: {}, "map.a": 1 }],
      [{ "map..a": 1 }],
      [{ "map.a": 1 }, open({ "map?": { type: "object" } }, { additionalProperties: true })],
      [{ "map.a": 1 }, open({ "map?": { type: "object" }, "map.a?": integer })],
      [{ "map.a": 1 }, open({ "map?": { type: "object" } }, { patternProperties: { "^map": {} } })],
      [{ "map.a": 1, other: 1 }, open({ "map?": { type: "object" } }, { patternProperties: { "^map": {} } })],
    ],
    refuses: [
      [{ "ids[0]": 4, "ids[2]": 9 }, "misspelled-key"],
      [{ "ids[0]": 4, "ids.0": 9 }, "misspelled-key"],
      [{ "page.size": 1, "page.sort": ["a"], "page.sort[1]": "b" }, "misspelled-key"],
      [{ "page.size": "many" }, "misspelled-key"],
      [{ ids: ["1"], "ids[0]": 4 }, "unknown-key"],
      [{ "any[0]": 4, "any[2]": 9 }, "misspelled-key", open({ "any?": list({}) })],
    ],
  },
  "add-wrapper": {
    schema: closed({ "page?": page }),
    repairs: [
      [{ size: 5, Sort: [] }, { page: { size: 5, sort: [] } }],
      [
        { old: "a", new: "" },
        { edits: [{ old: "a", new: "" }] },
        closed({ edits: list(closed({ old: string, "new?": string })) }),
      ],
      [
        { id: 1, size: 5, other: "" },
        { id: 1, page: { size: 5 } },
        closed({ id: integer, "page?": open({ size: integer, "id?": integer }) }),
      ],
      [{ size: 5, other: "" }, { page: { size: 5 }, other: "" }, open({ page })],
    ],
    refuses: [
      [{ sort: ["a"] }, "unknown-key"],
      [{ size: 5, page: { size: 6 } }, "unknown-key"],
      [{ size: 5 }, "unknown-key", closed({ "from?": page, "to?": page })],
      [{ size: 5 }, "unknown-key", closed({ "exclude?": page })],
      [{ size: 5 }, "missing", { anyOf: [closed({ page }), closed({ size: integer, unit: string })] }],
    ],
  },
  "name-lone-value": {
    schema: shell,
    repairs: [
      [{ arguments: "ls -la" }, { command: "ls -la" }],
      [{ action_input: "curl https://example.com" }, { command: "curl https://example.com" }],
    ],
    refuses: [
      ...["-la", '{"command"', "cmd=ls", "ls, timeout=5", "None", " "].map((input) => [{ input }, "missing"]),
      [{ note: "ls" }, "missing"],
      [{ args: "src", timeout: 5 }, "missing"],
      [{ args: "5" }, "missing", open({ count: integer })],
      [{ args: "a" }, "missing", open({ from: string, to: { ...string, default: "." } })],
      [{ args: "a" }, "missing", open({ command: string, "args?": string })],
      [{ job: { args: "ls" } }, "missing", open({ job: shell })],
      [{ args: "ls" }, "missing", { anyOf: [shell, open({ from: string, to: string })] }],
      [{ args: 5 }, "missing"],
      [{ args: "ls" }, "unknown-key", closed({ "command?": string })],
      [{ args: "ls", timeout: null }, "missing"],
      [{ args: "a" }, "missing", open({ command: string }, { additionalProperties: true })],
    ],
  },
  "drop-empty-key": {
    schema: closed({ id: integer }),
    repairs: [
      [{ id: 1, a: "", b: null, c: [], d: {} }, { id: 1 }],
      [
        { kind: "a", size: "" },
        { kind: "a" },
        { anyOf: [closed({ kind: { const: "a" } }), closed({ kind: { const: "b" }, size: string })] },
      ],
      [{ a: 1, other: "" }, { a: 1 }, { anyOf: [closed({ a: integer }), closed({ b: integer })] }],
      [{ id: 1, ID: "" }, { id: 1 }],
    ],
    leaves: [[{ id: 1, a: "" }, open({ id: integer })]],
    refuses: [
      ...[true, false, 0, { owner: null }].map((a) => [{ id: 1, a }, "unknown-key"]),
      [{ path: "a", content: "" }, "constraint", writeOrTouch],
    ],
  },
};
