import { describe, expect, test } from "vitest";
import { createMender } from "../../../src/index.js";
import { boolean, integer, list, open, string } from "../../helpers/schemas.js";

// Each principle errs in two ways, so each has rows that must run and rows that must not.
// A row is [tool, fields, sent, expected], where `expected` is the repaired arguments, VALID or REJECTED.

const [VALID, REJECTED] = ["valid", "rejected"];
const { raw } = String;
const names = list(string, { minItems: 1 });
const text = { ...string, minLength: 1 };
const described = (description) => ({ ...string, description });

function check(rows) {
  test.each(rows.map(([name, fields, sent, expected]) => [name, sent, expected, fields]))(
    "%s with %j gives %j",
    (name, sent, expected, fields) => {
      const result = createMender({ tools: [{ name, inputSchema: open(fields) }] }).mend({ name, arguments: sent });
      expect(result.outcome === "repaired" ? result.arguments : result.outcome).toEqual(expected);
    },
  );
}

describe("the evidence in text", () => {
  const write = (spelled, content, end = "}") => [
    "write_file",
    { content: string },
    `{"content":"${spelled}"${end}`,
    content === REJECTED ? REJECTED : { content },
  ];
  const edit = { old: string, new: string };
  check([
    write('say(\\"a\\")\nsay(2)\n', 'say("a")\nsay(2)\n'),
    write('re(\\"\\\\d\\")\nx', 're("\\d")\nx'),
    write('a(\\"b\\")\\nc\nd', 'a("b")\nc\nd'),
    write("if x {\n\\ty()\n}", "if x {\n\ty()\n}"),
    write("if x {\\n\ty()\\n}", "if x {\n\ty()\n}"),
    write(`${"a\\n".repeat(10)}b\nc`, `${"a\n".repeat(10)}b\nc`),
    write(`${"a\\n".repeat(9)}b\nc`, REJECTED),
    write(`${"a\\n".repeat(10)}b\nc\nd`, REJECTED),
    write('printf(\\"a\\n\\");\nreturn 0;', REJECTED),
    write("say(\\\"a\\\")\nsep = '\\n'", REJECTED),
    write("row\ncells = row.split('\\t')", REJECTED),
    write("a\npath = C:\\\\x", REJECTED),
    write('if x {\n\\tsay("a")\n}', REJECTED),
    write("x\n\\textbf{x}", REJECTED),
    write('say \\"a\\"\ncd C:\\temp', REJECTED),
    write('say \\"a\\"\n/\\bfoo\\b/', REJECTED),
    write("a\nb", "a\nb"),
    write("<p>\n</p>", "<p>\n</p>"),
    write("a\nfunc f() {", "a\nfunc f() {"),
    write("a\ncase 1:", "a\ncase 1:"),
    write("a\n```", "a\n```"),
    write("a\nif (c === ", REJECTED),
    write("a\nf(x, ", REJECTED),
    write("rm -r", "rm -r", ",}"),
    write("SELECT 1;", "SELECT 1;", ",}"),
    write("Dear Ann, ", "Dear Ann, ", ",}"),
    write('f(\\"a\\") + ', 'f("a") + ', ",}"),
    write("Done!", "Done!", "}}"),
    write("end = ", REJECTED, ",}"),
    write('f("a"); x = {', REJECTED),
    write(raw`echo \$HOME`, REJECTED),
    write(raw`snake\_case`, REJECTED),
    write("\\d \\`a\\`", REJECTED),
    write(raw`^\$\d+`, raw`^\$\d+`),
    write(raw`a\.b\|c`, raw`a\.b\|c`),
    ...[" -n", " -WhatIf", " /P", " limit 5", " | head", " && echo", " > out.txt", " WHERE id IN (x)"].map((rest) =>
      write("ls", REJECTED, `}${rest}`),
    ),
    write("ls", "ls", "};"),
    write("ls", "ls", "} - that is all"),
    ["write_file", { content: string }, '{content:"A call ends with `x"}', REJECTED],
    ["write_file", { content: string }, `{content:"end = '"}`, REJECTED],
    ["write_file", { content: string }, '{content:"Run `ls`"}', { content: "Run `ls`" }],
    ["write_file", { content: string }, `{content:"It is the dogs'"}`, { content: "It is the dogs'" }],
    ["edit", edit, '{"old":"a\\\\b\nc","new":"f(\\"x\\")"}', { old: "a\\b\nc", new: 'f("x")' }],
  ]);

  test("at the token limit, any quote that could open a string is in doubt", () => {
    const mender = createMender({ tools: [{ name: "write", inputSchema: open({ content: string }) }] });
    expect(mender.mend({ name: "write", arguments: '{"content":"a\nx = {"}' }, { truncated: true }).outcome).toBe(
      REJECTED,
    );
  });
});

/** A row in which one optional field is sent with nothing usable, beside one that is in order. */
const dropping =
  (isDropped) =>
  (name, field, schema, value, rest = { name: "n" }) => [
    name,
    { ...Object.fromEntries(Object.keys(rest).map((key) => [key, string])), [`${field}?`]: schema },
    { ...rest, [field]: value },
    isDropped ? rest : REJECTED,
  ];
const [drops, keeps] = [dropping(true), dropping(false)];

describe("the risk of a call", () => {
  check([
    drops("list_tables", "schemas", names, []),
    drops("search_files", "excludePatterns", names, ""),
    drops("mcp__hubspot__search_objects", "filterGroups", names, []),
    drops("get_close_price", "day", integer, "None"),
    drops("list_trash", "page", integer, ""),
    drops("create_archive", "level", integer, ""),
    drops("browser_tabs", "index", integer, "", { action: "new" }),
    keeps("browser_tabs", "index", integer, "", { action: "close" }),
    keeps("request", "id", integer, "", { method: "DELETE" }),
    keeps("records", "where", open({}), null, { operation: "update" }),
    drops("records", "where", open({}), null, { operation: "select" }),
    keeps("delete_files", "purpose", text, ""),
    keeps("find_and_remove", "age", integer, ""),
    keeps("search_replace", "paths", names, []),
    keeps("get_or_create", "ids", names, []),
    keeps("query", "filter", open({}), ""),
    keeps("firecrawl_interact_stop", "session", integer, "undefined"),
    ["list_pages", { "page?": integer }, "", {}],
    ["get_or_create", { "page?": integer }, "", REJECTED],
    [
      "tabs",
      { action: { enum: ["close"] }, "index?": integer },
      { arguments: { Action: "CLOSE", index: "" } },
      REJECTED,
    ],
    ["delete_text", { oldText: string }, { old_str: "[]" }, { oldText: "[]" }],
  ]);
});

describe("a selector", () => {
  check([
    keeps("send_push", "device_tokens", names, []),
    keeps("notify", "recipients", names, ""),
    keeps("send_sms", "to", text, ""),
    keeps("broadcast", "segment_id", integer, "None"),
    keeps("deploy", "hosts", names, "undefined"),
    keeps("deploy", "hosts", names, "null"),
    keeps("merge_tags", "tags", names, []),
    keeps("git_add", "paths", names, {}),
    keeps("git_commit", "files", names, []),
    keeps("restart", "services", names, "[]"),
    keeps("send_campaign", "audience", open({ "plan?": text }), { plan: "" }),
    keeps("send_campaign", "user_ids", { type: ["array", "null"] }, "null"),
    keeps("export", "filter", open({ "year?": integer }), { year: "" }),
    keeps("capture_payment", "amount_to_capture", integer, ""),
    keeps("transfer", "amount", open({ "value?": integer }), { value: "" }),
    keeps("sell", "quantity", integer, "None"),
    keeps("update_users", "user_id", integer, ""),
    keeps("update_rows", "limit", integer, "undefined"),
    keeps("hubspot-batch-update-objects", "id", integer, ""),
    keeps("update_entries", "entry_id", integer, ""),
    keeps("update_addresses", "address_id", integer, ""),
    keeps("mark_read", "message_id", integer, "", { folder: "inbox" }),
    keeps("set_lights", "entity_id", text, "", { state: "on" }),
    keeps("replace_text", "path", text, "", { old: "a", name: "" }),
    keeps("update_issues", "labels", names, [], { state: "done" }),
    drops("update_issue", "labels", names, [], { id: "7" }),
    keeps("send_notification", "userId", integer, "undefined"),
    keeps("send_email", "to_email", text, ""),
    keeps("send_sms", "phone_number", text, ""),
    keeps("slack_send_message", "channel", text, ""),
    keeps("notify", "device_token", text, ""),
    keeps("broadcast", "tags", names, []),
    keeps("sell", "shares", integer, ""),
    drops("send_email", "from_email", text, ""),
    drops("send_email", "reply_to", text, ""),
    drops("send_email", "email_subject", text, ""),
    drops("send_message", "channel", text, null),
    drops("create_task", "user_id", integer, ""),
    drops("update_issue", "milestone_id", integer, "", { issue_number: "7" }),
    drops("set_thermostat", "level", integer, "", { room: "study" }),
    drops("send_push", "device_tokens", names, null),
    drops("refund", "amount", integer, null),
    drops("export", "filter", open({}), null),
    drops("create_issue", "labels", names, []),
    drops("create_issue", "assignees", names, ""),
    drops("send_email", "cc", names, []),
    drops("send_email", "attachments", names, "None"),
    drops("post_message", "thread_id", integer, ""),
    drops("update_issue", "milestone_id", integer, ""),
    drops("create_page", "max_retries", integer, ""),
    drops("update_issue", "milestone", { type: ["integer", "null"] }, "undefined"),
    ["update_issue", { milestone: { type: ["integer", "null"] } }, { milestone: "undefined" }, REJECTED],
    ["send", { body: string, "ids?": list(string) }, { body: "b", ids: "[]" }, { body: "b", ids: [] }],
  ]);
});

describe("a value with a second meaning", () => {
  const pay = (field, schema, sent, value) => [
    "pay",
    { [field]: schema },
    { [field]: sent },
    value === REJECTED ? value : { [field]: value },
  ];
  const wraps = (sent) => pay("items", list(string), sent, [sent]);
  const mayBeSeveral = (sent) => pay("items", list(string), sent, REJECTED);
  check([
    pay("fee", integer, "12.00", REJECTED),
    pay("unit_amount", integer, "12.0", REJECTED),
    pay("amount", integer, "1200", 1200),
    pay("amount", { type: "number" }, "12.00", 12),
    pay("page", integer, "2.0", 2),
    ...[
      "a.ts b.ts",
      "a@x.io/b@x.io",
      "a@x.io and b@x.io",
      "Ann <a@x.io> Bo <b@x.io>",
      "http://a/b | http://a/c",
      "U12 U34",
      "#ops #dev",
    ].map(mayBeSeveral),
    ...["n/a", "none", "(none)", "-", "TBD", "not provided"].map(mayBeSeveral),
    ...[
      "Ann Lee <a@x.io>",
      "My Notes/a b.md",
      "New York",
      "Compare a.ts and b.ts",
      "none of these",
      "2031-04-02 10:00",
    ].map(wraps),
    ["grep", { pattern: string }, { regex: "a+" }, { pattern: "a+" }],
    ["search", { pattern: described("A regular expression") }, { regex: "a+" }, { pattern: "a+" }],
    ["search_files", { pattern: string }, { regex: "a+" }, REJECTED],
    ["find", { pattern: described("A glob pattern, not a regex") }, { regex: "a+" }, REJECTED],
    ["list_directory", { path: string }, { folder: "a" }, { path: "a" }],
    ["list_files", { path: string }, { directory: "a" }, { path: "a" }],
    ["view", { path: described("A file or directory") }, { dir: "a" }, { path: "a" }],
    ["save", { path: described("The file to write, in the current directory") }, { directory: "a" }, REJECTED],
    ["delete_file", { path: string }, { dir: "a" }, REJECTED],
    ["create_directory", { path: string }, { filename: "a.md" }, REJECTED],
  ]);
});

describe("a valid call", () => {
  const search = { pattern: string, "path?": string, "limit?": integer };
  const edit = { old_string: string, new_string: string, "mode?": string };
  const shell = { command: string, "timeout?": integer, "dry_run?": boolean };
  check([
    ["json_get", { path: string }, { path: '["a","b"]' }, VALID],
    ["set_value", { path: string }, { path: "['users'][0]" }, VALID],
    ["config_write", { path: described("JSON path into the file") }, { path: '"a.b"' }, VALID],
    ["edit_json_file", { file: string, path: string }, { file: "a.json", path: '["a"]' }, VALID],
    ["update_document", { path: string }, { path: "`first name`" }, VALID],
    ["schedule", { exePath: string }, { exePath: '"C:/My Tools/a.exe"' }, VALID],
    ["read_file", { path: string }, { path: '"My Notes"' }, { path: "My Notes" }],
    ["load", { path: described("The JSON file to load") }, { path: "`data`" }, { path: "data" }],
    ["load", { out_dir: string }, { out_dir: "'build'" }, { out_dir: "build" }],
    ["load", { path: string }, { path: "`src/a`" }, { path: "src/a" }],
    ["Read", { path: string }, { path: '["a","b"]' }, REJECTED],
    ["grep", search, { pattern: 'name", "path": "src"' }, VALID],
    ["grep", search, { pattern: 'x", "limit": 5}' }, VALID],
    ["edit", edit, { old_string: 'a.txt", mode="r")', new_string: 'b.txt", mode="w")' }, VALID],
    ["bash", shell, { command: 'ls", "timeout": 5' }, REJECTED],
    ["bash", shell, { command: 'rm a", dry_run=True' }, REJECTED],
  ]);
});

describe("an extra key beside a repair", () => {
  const shell = { command: string, "timeout?": integer };
  const extra = (key, value, isCarried) => [
    "bash",
    shell,
    { command: "ls", timeout: "5", [key]: value },
    isCarried ? { command: "ls", timeout: 5, [key]: value } : REJECTED,
  ];
  const where = open({ "id?": integer });
  const edits = list(open({ line: integer }));
  check([
    ...["description", "explanation", "reason", "thought", "toolCallId", "task_progress"].map((key) =>
      extra(key, "why", true),
    ),
    extra("dry_run", true, false),
    extra("encoding", "base64", false),
    extra("host", "staging", false),
    ["bash", shell, '{"cmd":"ls","description":"d",}', { command: "ls", description: "d" }],
    ["edit", { edits }, { edits: [{ line: "1", note: "n" }] }, { edits: [{ line: 1, note: "n" }] }],
    ["edit", { edits }, { line: 1, reason: "r" }, { edits: [{ line: 1 }], reason: "r" }],
    ["delete_rows", { where }, { where: { id: "1" }, reason: "r" }, { where: { id: 1 }, reason: "r" }],
    ["delete_rows", { where }, { where: { id: "1", description: "old" } }, REJECTED],
    ["delete_events", { day: integer }, { day: "1", summary: "Standup" }, REJECTED],
    ["edit", { line: integer }, { line: "1", summary: "s" }, { line: 1, summary: "s" }],
    ["delete_comments", { post: integer }, { post: "1", comment: "7" }, REJECTED],
    ["sync", { "page?": integer }, { page: "", description: "d" }, REJECTED],
  ]);
});
