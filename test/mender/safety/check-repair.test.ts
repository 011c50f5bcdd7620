import { describe, expect, test } from "vitest";
import { createMender } from "../../../src/index.js";
import { boolean, closed, integer, list, open, string } from "../../helpers/schemas.js";

const ids = list(integer, { minItems: 1 });
const where = open({ "id?": integer, "age?": integer, "ids?": ids, "name?": string });
const rows = open({
  "table?": string,
  "where?": where,
  "options?": open({ "filter?": where, "depth?": integer }),
  "ids?": ids,
  "prefix?": string,
  "dryRun?": boolean,
  "timeout?": integer,
});
const table = "t";

const call = (name, inputSchema, args, options = {}, context = {}) =>
  createMender({ tools: [{ name, inputSchema }], ...options }).mend({ name, arguments: args }, context);
const reading = { perTool: { "*": { risk: "read" } } };
const replacing = (path, value) => ({
  rules: [{ name: "replace", repair: (place) => (place.path === path ? { value } : undefined) }],
});

describe("a filter", () => {
  const withFilter = (schema) => open({ table: string, filter: schema });

  test.each([
    [{ where: "" }, "/where"],
    [{ where: null }, "/where"],
    [{ where: "{}" }, "/where"],
    [{ where: [{}] }, "/where"],
    [{ where: { id: "" } }, "/where"],
    [{ where: { age: 3, id: "None" } }, "/where"],
    [{ where: { age: 3, id: null } }, "/where"],
    [{ where: { age: 3, ids: [] } }, "/where"],
    [{ where: '{"age": 3, "id": "undefined"}' }, "/where"],
    [{ where: { name: [""] } }, "/where"],
    [{ filter: [{ ids: "undefined" }, { ids: "7, 8" }] }, "/filter", withFilter(list(where))],
    [{ "where.id": null }, "/where.id"],
    [{ arguments: { where: { id: null } } }, "/arguments/where"],
    [{ options: { filter: { id: null } } }, "/options/filter"],
    [{ scope: { age: 3, id: null } }, "/scope", open({ table: string, scope: where })],
    [{ "scope.id": null }, "/scope.id", open({ table: string, scope: where })],
    [{ filter: { scope: { id: "" } } }, "/filter", withFilter(open({ scope: where }))],
    [{ filter: { scope: [] } }, "/filter", withFilter(open({ scope: { type: "object" } }))],
    [{ scope: [] }, "/scope", open({ table: string, scope: { type: "object" } })],
    [{ filter: [] }, "/filter", withFilter({ type: "object" })],
    [{ filter: "null" }, "/filter", withFilter({ type: ["object", "null"] })],
    [{ filter: "''" }, "/filter", withFilter({ ...string, pattern: "^\\w*$" })],
    [{ filter: [{ id: 1 }, { id: null }] }, "/filter", withFilter(list(where))],
    [{ filter: { id: 1, other: null } }, "/filter", withFilter(closed({ id: integer }))],
  ])("is not weakened for a tool that destroys or updates: %j", (sent, path, schema = rows) => {
    for (const name of ["delete_rows", "update_rows"]) {
      expect(call(name, schema, { table, ...sent }).problems).toMatchObject([{ code: "empty-call", path }]);
      expect(call(name, schema, { table, ...sent }, reading).outcome).toBe("repaired");
    }
    // To a tool that only writes, a plain null says "left out", and `"{}"` is the empty filter that it spells.
    const isLeftOut = /:null|"\{\}"/.test(JSON.stringify(sent));
    expect(call("export_rows", schema, { table, ...sent }).outcome).toBe(isLeftOut ? "repaired" : "rejected");
  });

  test("may lose a null for a tool that only writes, in an envelope too", () => {
    expect(call("export_rows", rows, { arguments: { table, where: { id: null } } }).outcome).toBe("repaired");
  });

  test("is named by its outermost field", () => {
    const schema = withFilter(open({ where }));
    expect(call("delete_rows", schema, { table, filter: { where: { id: "" } } }).problems).toMatchObject([
      { path: "/filter" },
    ]);
  });

  test("gets no condition filled in, while an update's other fields do", () => {
    const status = { ...string, default: "open" };
    expect(call("update_rows", withFilter(open({ status })), { table, filter: {} }).problems).toMatchObject([
      { code: "missing", path: "/filter/status" },
    ]);
    expect(call("update_rows", open({ table: string, status }), { table }).outcome).toBe("repaired");
  });

  test.each([
    ["drops a condition", "/where", { id: "x", age: 3 }, { age: 3 }],
    ["drops an item", "/where/ids", { ids: [1, "x", 3] }, [1, 3]],
    ["empties a value", "/where/name", { name: true }, ""],
    ["moves a condition out", "", { id: "x" }, { table, where: {}, id: "x" }],
  ])("is safe from a custom rule that %s", (_, path, sent, value) => {
    const options = replacing(path, value);
    const schema = { ...rows, additionalProperties: true };
    expect(call("update_rows", schema, { table, where: sent }, options).problems).toMatchObject([
      { code: "empty-call" },
    ]);
    expect(call("list_rows", schema, { table, where: sent }, options).outcome).toBe("repaired");
  });

  test("is safe from a custom rule that drops a condition from JSON text", () => {
    const schema = withFilter({ ...string, maxLength: 10 });
    const result = call("delete_rows", schema, { table, filter: '{"a":1,"b":2}' }, replacing("/filter", '{"a":1}'));
    expect(result.problems).toMatchObject([{ code: "empty-call" }]);
  });

  test("is not opened to perTool", () => {
    const perTool = { delete_rows: { placeholders: { id: [0] } } };
    expect(call("delete_rows", rows, { table, where: { id: 0 } }, { perTool }).problems).toMatchObject([
      { code: "empty-call" },
    ]);
  });
});

describe("a tool that destroys", () => {
  test.each([
    [{ ids: [] }, "/ids"],
    [{ ids: "None" }, "/ids"],
    [{ options: "{}" }, "/options"],
    [{ dryRun: "" }, "/dryRun"],
    [{ prefix: [""] }, "/prefix/0"],
    [{ options: { depth: "" } }, "/options/depth"],
  ])("loses no field that may select: %j", (sent, path) => {
    expect(call("delete_rows", rows, { table, ...sent }).problems).toMatchObject([{ code: "empty-call", path }]);
    expect(call("update_rows", rows, { table, ...sent }).outcome).toBe("ids" in sent ? "rejected" : "repaired");
  });

  test.each([
    [{ ids: null, timeout: "" }, {}],
    [{ options: { depth: null } }, { options: {} }],
    [
      { ids: "1, 2", dry_run: "true" },
      { ids: [1, 2], dryRun: true },
    ],
    [{ where: '{"id": "7", "name": ""}' }, { where: { id: 7, name: "" } }],
    [
      { where: { ids: { item: 7 } }, Prefix: "" },
      { where: { ids: [7] }, prefix: "" },
    ],
    [{ "where.id": 7 }, { where: { id: 7 } }],
    [{ name: "delete_rows", type: "function", arguments: { ids: [1] } }, { ids: [1] }],
    [{ tool: "delete_rows", function: "delete_rows", args: { prefix: ["[draft"] } }, { prefix: "[draft" }],
    [
      { where: { id: "7" }, options: { depth: "1" } },
      { where: { id: 7 }, options: { depth: 1 } },
    ],
    [{ scope: null }, {}, open({ table: string, "scope?": string })],
    [{ ids: "[5,6]</ids>" }, { ids: [5, 6] }],
    [{ file: "a.md</arg_value>" }, { path: "a.md" }, open({ table: string, path: string })],
    [{ file: "[a.md](http://a.md)" }, { path: "a.md" }, open({ table: string, path: string })],
    [{ constructor: null }, {}, closed({ table: string })],
    [{ query: "a" }, { q: "a" }, open({ table: string, q: string })],
    [{ new_string: "" }, { newText: "" }, open({ table: string, newText: string })],
    [{ tags: '["a", ""]' }, { tags: ["a", ""] }, open({ table: string, tags: list(string) })],
  ])("is still repaired where nothing is lost: %j", (sent, repaired, schema = rows) => {
    expect(call("delete_rows", schema, { table, ...sent }).arguments).toEqual({ table, ...repaired });
  });

  test("gets no limit or default, except for a field that selects nothing", () => {
    const paged = open({ "offset?": integer, "limit?": integer }, { dependentRequired: { offset: ["limit"] } });
    expect(call("delete_rows", paged, { offset: 0 }).problems).toMatchObject([{ code: "missing", path: "/limit" }]);
    const withDefault = (name, schema) => call("delete_rows", open({ table: string, [name]: schema }), { table });
    for (const scope of [{ default: "all" }, { default: [] }, { default: ["a"] }])
      expect(withDefault("scope", scope).problems).toMatchObject([{ code: "missing" }]);
    expect(withDefault("reason", { default: "none" }).outcome).toBe("repaired");
  });

  test.each(["delete_comment", "deleteComments"])("such as %s loses no field that it is named after", (name) => {
    const schema = open({ table: string, "comment?": integer });
    expect(call(name, schema, { table, comment: "undefined" }).problems).toMatchObject([{ path: "/comment" }]);
  });

  test("gets no default that is named like the object around it", () => {
    const schema = open({ table: string, range: open({ "from?": integer, range: { default: "all" } }) });
    expect(call("delete_rows", schema, { table, range: { from: null } }).problems).toMatchObject([{ code: "missing" }]);
  });

  test("is called after empty text if it takes no arguments", () => {
    expect(call("clear_cache", open({}), "").arguments).toEqual({});
  });

  test("does not lose an empty list because another one is filled in", () => {
    const schema = open({ table: string, "ids?": ids, note: { default: [] } });
    expect(call("delete_rows", schema, { table, ids: [] }).problems).toMatchObject([
      { code: "empty-call", path: "/ids" },
    ]);
  });

  test("loses no field just because it holds the tool's name", () => {
    const result = call("delete_rows", rows, { table, ids: "delete_rows" }, replacing("/ids", undefined));
    expect(result.problems).toMatchObject([{ code: "empty-call", path: "/ids" }]);
  });

  test.each([
    [{ drop: ["trace"] }, { trace: "t" }],
    [{ placeholders: { prefix: ["-"] } }, { prefix: "-" }],
    [{ placeholders: { prefix: ["-"] } }, { arguments: JSON.stringify({ prefix: "-" }) }],
  ])("loses a field for %j alone", (entry, sent) => {
    expect(call("delete_rows", rows, { table, ...sent }, { perTool: { delete_rows: entry } }).arguments).toEqual({
      table,
    });
  });

  test("has fields added and dropped as perTool asks, and no others", () => {
    const entry = {
      drop: ["trace"],
      placeholders: { ids: [[0]], prefix: ["-"] },
      relations: [{ when: "table", fill: { dryRun: true } }],
    };
    const options = { perTool: { delete_rows: entry } };
    for (const sent of [{ trace: { id: 1 } }, { ids: [0], prefix: "-" }, { ids: "[0]" }])
      expect(call("delete_rows", rows, { table, ...sent }, options).arguments).toEqual({ table, dryRun: true });
    expect(call("delete_rows", rows, { table, ids: [] }, options).problems).toMatchObject([{ code: "empty-call" }]);
  });
});

describe("a tool that may write", () => {
  const optional = open({ "ids?": ids, "page?": integer, "prefix?": string, "target?": where });

  test.each([[{ ids: [] }], [{ page: "None" }], [{ page: "", prefix: "" }], [{ target: { id: "" } }], [""], [null]])(
    "is not called with nothing in place of %j",
    (sent) => {
      expect(call("sync", optional, sent).problems).toMatchObject([{ code: "empty-call", path: "" }]);
      expect(call("sync", optional, sent, reading).outcome).toBe("repaired");
    },
  );

  test.each([
    [{ name: "sync", arguments: { ids: [] } }],
    [{ target: {}, page: "" }],
    [{ page: {} }],
    [{ prefix: [""], page: "" }],
  ])("is not called with nothing in place of what only looks like an empty frame: %j", (sent) => {
    expect(call("sync", optional, sent).problems).toMatchObject([{ code: "empty-call" }]);
  });

  test("is not called with a default in place of its only, empty, field", () => {
    const schema = open({ "mode?": { enum: ["a"] }, "ids?": ids });
    expect(call("sync", schema, { mode: "", ids: [] }, replacing("/mode", "a")).problems).toMatchObject([
      { code: "empty-call" },
    ]);
  });

  test("is not called with a default alone", () => {
    const schema = open({ "ids?": ids, mode: { default: "all" } });
    expect(call("sync", schema, { ids: [] }).problems).toMatchObject([{ code: "empty-call" }]);
  });

  test.each([
    [{ page: null }, optional],
    [{ ids: null, prefix: {}, Page: 2 }, optional],
    [{ name: "sync", arguments: {} }, closed({ "page?": integer })],
    [{ ids: {} }, open({ ids: list(integer) })],
    ["", open({})],
  ])("is called after %j", (sent, schema) => {
    expect(call("sync", schema, sent).outcome).toBe("repaired");
  });

  test.each([{ additionalProperties: string }, { patternProperties: { "^a": string } }, { anyOf: [optional] }])(
    "takes arguments also as %j",
    (schema) => {
      expect(call("sync", { type: "object", ...schema }, "").problems).toMatchObject([{ code: "empty-call" }]);
    },
  );
});

test("with the token limit hit, nothing is closed or filled in, and a whole call is still checked and repaired", () => {
  const schema = closed({ a: string, b: { ...string, default: "x" } });
  const cutOff = (sent) => call("find", schema, sent, reading, { truncated: true });
  for (const sent of ['{"a":"1","b":["2"]', '{"a":"1"}', { a: "1" }, { a: 1, b: "2" }]) {
    expect(call("find", schema, sent, reading).outcome).toBe("repaired");
    expect(cutOff(sent).problems).toMatchObject([{ code: "truncated" }]);
  }
  expect(cutOff("").problems).toMatchObject([{ code: "truncated" }]);
  expect(cutOff('{"a":"1","b":"2"}').outcome).toBe("valid");
  expect(cutOff('{"a":1,"b":"2"}').outcome).toBe("repaired");
});
