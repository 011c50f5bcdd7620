import { readFileSync } from "node:fs";
import { AGENTS, agentNamed } from "../agents/index.js";
import { asArray, asObject } from "../json/values.js";
import type { ToolSpec } from "../mender/types.js";
import { mapSchemas } from "../schema/compile.js";
import { withQualifiedNames } from "./state/definitions.js";

let builtIn: Record<string, ToolSpec[]> | undefined;

function builtInTools(agent: string): ToolSpec[] {
  // The path holds in the bundled CLI too, as long as this file is two folders deep.
  builtIn ??= JSON.parse(readFileSync(new URL("../../data/agent-tools.json", import.meta.url), "utf8"));
  return builtIn?.[agent] ?? [];
}

function fingerprint({ name, inputSchema }: ToolSpec): string {
  return [name.toLowerCase(), ...asArray(asObject(inputSchema).required).toSorted()].join();
}

/** To some providers, an agent gives another's name as its own. Its tools give it away. */
function isListOf(agent: string, list: readonly ToolSpec[]): boolean {
  const listed = new Set(list.map(fingerprint));
  const likeness = (name: string): number => builtInTools(name).filter((tool) => listed.has(fingerprint(tool))).length;
  return AGENTS.every(({ command }) => likeness(command) <= likeness(agent));
}

/** An agent's tools by name: from the lists that the gateway has seen, the newest first, or else built in. */
export function toolsOfAgent(agent: string, seenLists: readonly ToolSpec[][]): Map<string, ToolSpec> {
  const seen = seenLists
    .filter((list) => isListOf(agent, list))
    .reverse()
    .flatMap(withQualifiedNames);
  const tools = [...builtInTools(agent), ...seen];
  const unqualified = tools
    .filter(({ name }) => agentNamed(agent)?.quirks.hadNoNamespaces && !name.startsWith("mcp__"))
    .map((tool) => ({ ...tool, name: tool.name.replace(/^.*__/, "") }));
  return new Map([...unqualified, ...tools].map((tool) => [tool.name, tool]));
}

/** What changes from one version of a tool to the next: its set of fields, their choices and their limits. */
const CHANGEABLE = /^(?:required|dependentRequired|enum|const|pattern|format|multipleOf|(?:min|max|exclusive).*)$/;
const forAnyVersion = new WeakMap<ToolSpec, ToolSpec>();

/** The tool with only the types of its fields, which another version of it is likely to share. */
export function inAnyVersion(tool: ToolSpec): ToolSpec {
  const loose = forAnyVersion.get(tool) ?? {
    ...tool,
    inputSchema: mapSchemas(tool.inputSchema, (schema) => ({
      ...Object.fromEntries(Object.entries(schema).filter(([keyword]) => !CHANGEABLE.test(keyword))),
      ...(schema.properties !== undefined && { additionalProperties: true }),
    })),
  };
  forAnyVersion.set(tool, loose);
  return loose;
}
