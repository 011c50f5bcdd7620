import { expect, test } from "vitest";
import { linkTo, texts } from "../helpers/mcp.js";
import { boolean, integer, open, string } from "../helpers/schemas.js";

const inputSchema = open({
  "command?": string,
  "pattern?": string,
  "path?": string,
  "limit?": integer,
  "dryRun?": boolean,
});
const SUSPECTED = { command: 'ls", "limit": 5' };
const MARKUP = 'a</parameter><parameter name="limit">5';

test.each([
  [SUSPECTED, "repair"],
  [SUSPECTED, "strict"],
  [{ pattern: MARKUP }, "repair"],
  [{ path: '["a.md"]' }, "repair"],
])("%j is refused once in mode %s, and runs when it comes again", async (args, mode) => {
  const { call, received } = await linkTo({ inputSchema, mode });
  expect(texts(await call(args)).join()).toContain("send the same call again");
  expect(received).toEqual([]);
  expect(texts(await call(args)).at(-1)).toMatch(/^Warning:/);
  expect(received).toEqual([args]);
});

test("another suspected call is refused in its turn", async () => {
  const { call, received } = await linkTo({ inputSchema });
  await call(SUSPECTED);
  await call({ command: 'pwd", "limit": 5' });
  expect(received).toEqual([]);
});

test.each([
  [{ command: MARKUP }],
  [{ command: 'rm a", "dryRun": true' }],
  [{ command: 'ls", "limit": 5}' }],
  [{ ...SUSPECTED, dry_run: "perhaps" }],
  [{ ...SUSPECTED, path: 7.5 }],
  [{ path: '["a.md"]' }, { paths: ["path"] }],
  [SUSPECTED, { forbiddenText: { command: ["ls"] } }],
])("%j never runs", async (args, entry = {}) => {
  const { call, received } = await linkTo({ inputSchema, perTool: { "*": entry } });
  await call(args);
  await call(args);
  expect(received).toEqual([]);
});
