import { boolean, closed, integer, list, open, string } from "../../../helpers/schemas.js";

const status = { enum: ["todo", "done"] };

export const configured = {
  "apply-alias": {
    schema: open({ "query?": string, "limit?": integer }),
    perTool: { aliases: { needle: "query" } },
    repairs: [
      [{ needle: "a" }, { query: "a" }],
      [{ needle: "a", query: "" }, { query: "a" }],
      [{ needle: "" }, { query: "" }],
    ],
    leaves: [
      [{ needle: "a", query: "b" }],
      [{ needle: "", query: "" }],
      [{ needle: "a" }, open({ "query?": string, "needle?": string })],
      [{ query: "a", map: { needle: "b" } }, open({ query: string, map: { type: "object" } })],
    ],
    refuses: [[{ needle: "a", query: "b", limit: "1" }, "misspelled-key"]],
  },
  "apply-value-alias": {
    schema: open({
      "status?": status,
      "title?": string,
      "tasks?": list(open({ status })),
      "job?": open({ status: { enum: ["completed"] } }),
    }),
    perTool: { valueAliases: { status: { completed: "done" } } },
    repairs: [
      [{ status: "completed" }, { status: "done" }],
      [{ tasks: '[{"status":"completed"}]' }, { tasks: [{ status: "done" }] }],
      [{ status: "completed" }, { status: "done" }, open({ status: string })],
      [{ status: ["completed"] }, { status: ["done"] }, open({ status: list(string) })],
    ],
    leaves: [
      [{ title: "completed", job: { status: "completed" } }],
      [{ status: ["completed"] }, open({ status: list({ enum: ["completed"] }) })],
    ],
    refuses: [[{ status: "finished" }, "not-allowed"]],
  },
  "refuse-forbidden-text": {
    schema: open({ "content?": string, "title?": string, "files?": list(open({ content: string })) }),
    perTool: { forbiddenText: { content: ["...[truncated]"], path: ["</arg_value>"] } },
    leaves: [[{ content: "truncated", title: "...[truncated]" }]],
    refuses: [
      ...[
        { content: "a...[truncated]b" },
        { contents: "a...[truncated]", Content: "b...[truncated]" },
        { files: [{ content: "...[truncated]" }] },
        { files: '[{"content": "...[truncated]"}]' },
        { arguments: { content: "...[truncated]" } },
      ].map((sent) => [sent, "forbidden-text"]),
      [{ path: "a.md</arg_value>" }, "forbidden-text", open({ path: string })],
    ],
  },
  "drop-configured-key": {
    schema: open({ "query?": string, "map?": { type: "object" }, "page?": closed({ size: integer }) }),
    perTool: { drop: ["trace", "query"] },
    repairs: [
      [{ query: "a", trace: "t" }, { query: "a" }],
      [{ page: { size: 1, trace: "t" } }, { page: { size: 1 } }],
      [{ a: 1, trace: "t" }, { a: 1 }, { type: "object" }],
    ],
    leaves: [[{ query: "trace", map: { trace: "t" } }]],
  },
  "omit-configured-placeholder": {
    schema: open({ "cursor?": string, "page?": integer }),
    perTool: { placeholders: { cursor: [""], page: [0] } },
    repairs: [
      [{ cursor: "", page: 1 }, { page: 1 }],
      [{ page: "0" }, {}],
    ],
    leaves: [[{ cursor: "p2" }], [{ cursor: "" }, open({ cursor: string })]],
  },
  "fill-relation": {
    schema: open({
      "command?": { type: ["string", "null"] },
      "dryRun?": boolean,
      "job?": open({ "command?": string, "dryRun?": boolean }),
    }),
    perTool: { relations: [{ when: "command", fill: { dryRun: true } }] },
    repairs: [
      [{ command: "ls" }, { command: "ls", dryRun: true }],
      [
        { command: "ls", job: { command: 7 } },
        { command: "ls", dryRun: true, job: { command: "7" } },
      ],
    ],
    leaves: [
      [{ command: "ls", dryRun: false }],
      [{ command: null, job: { command: "ls" } }],
      [{ command: "ls" }, open({ command: string })],
      [{ command: "ls" }, open({ command: string, "dryRun?": integer })],
      [{ command: "ls" }, open({ command: string, "dryRun?": boolean }, { maxProperties: 1 })],
      [{ job: { command: "ls" }, other: 1 }],
    ],
  },
};
