import { asObject, deepEqual } from "../../json/values.js";
import type { RuleSet } from "../../mender/rule-set.js";
import type { ToolSpec } from "../../mender/types.js";
import { foldKey } from "../../syntax/key-spelling.js";
import type { LoggedCall } from "../state/types.js";

export interface KnownTool {
  tool: ToolSpec;
  server?: string | undefined;
  /** A live MCP server lists it. */
  isServed?: boolean;
  /** It was stored from some agent's request to its model, and is that agent's alone. */
  isAgents?: boolean;
}

const MCP_PREFIX = /^mcp__(.+?)__(.+)$/;

/** The server and tool in a name such as `mcp__files__read`. */
export function splitHostName(name: string): { server: string | undefined; tool: string } {
  const [, server, tool = name] = MCP_PREFIX.exec(name) ?? [];
  return { server, tool };
}

const sanitise = (name: string): string => name.replace(/[^\w-]/g, "_");

function hostNames({ tool, server }: KnownTool): string[] {
  if (server === undefined) return [];
  return [`mcp__${server}__`, `${server}__`, `mcp_${server}_`, `${server}_`].map((prefix) =>
    sanitise(prefix + tool.name),
  );
}

/** Finds a call's tool by its own name or the one that a host gave it. Prefixes lose information, so none is split off. */
export function findByName(call: LoggedCall, known: readonly KnownTool[]): ToolSpec | undefined {
  const { name } = call;
  const exact = known.filter(({ tool }) => tool.name === name);
  const found =
    exact.find(({ server }) => server === call.server) ??
    exact[0] ??
    known.find((candidate) => hostNames(candidate).includes(name));
  if (found) return found.tool;
  // In other logs one underscore is no proof of a prefix: `force_delete` is not `delete`.
  if (!call.isNamedByHost && !/^mcp_|__/.test(name)) return undefined;
  const endingIn = (mark: string): KnownTool[] => known.filter(({ tool }) => name.endsWith(mark + sanitise(tool.name)));
  const [match, ...rivals] = name.includes("__") ? endingIn("__") : endingIn("_");
  // One server may be recorded under two names.
  return rivals.every(({ tool }) => deepEqual(tool, match?.tool)) ? match?.tool : undefined;
}

/** Finds a call's tool by a name that the model garbled. */
export function findByGarbledName(call: LoggedCall, tools: readonly ToolSpec[], rules: RuleSet): ToolSpec | undefined {
  const match = rules.matchName(
    call.name,
    tools.map(({ name }) => name),
  );
  return tools.find(({ name }) => name === match?.name);
}

/** Two servers may each have a `search`. A later version of the same tool keeps at least half of its fields. */
export function mayBeSameTool(a: ToolSpec, b: ToolSpec): boolean {
  const [fields = [], others = []] = [a, b].map(({ inputSchema }) =>
    Object.keys(asObject(asObject(inputSchema).properties)).map(foldKey),
  );
  return 2 * fields.filter((field) => others.includes(field)).length >= Math.min(fields.length, others.length);
}
