import { agentNamed } from "../../agents/index.js";
import type { RuleSet } from "../../mender/rule-set.js";
import type { ToolSpec } from "../../mender/types.js";
import type { LoggedCall } from "../state/types.js";
import { objectionTo } from "./agent-objections.js";
import { findByGarbledName, findByName, type KnownTool, mayBeSameTool } from "./find-tool.js";

export interface SchemaSources {
  /** From `--tools` or a live server. These come first: they are what the user wants to try. */
  given: readonly KnownTool[];
  /** Asked only when nothing else has the tool. */
  stored(): readonly KnownTool[];
  /** For an agent's log that lacks its schemas. */
  ofAgent?(agent: string): ReadonlyMap<string, ToolSpec>;
}

export type SchemaChoice =
  /** `isAgents`: the agent lists the tool. `isBorrowed`: perhaps another version did than wrote the log. */
  | { definition: ToolSpec; isNameGarbled?: boolean; isAgents?: boolean; isBorrowed?: boolean }
  /** The name is the model's mistake, and these were the right ones. */
  | { definition?: undefined; alternatives: readonly ToolSpec[] }
  | undefined;

function forAnyCall(call: LoggedCall, { given, stored }: SchemaSources, rules: RuleSet): SchemaChoice {
  const alternatives = call.offered?.tools ?? [];
  const offered = alternatives.map((tool) => ({ tool }));
  const isClosedList = call.offered?.isComplete === true && !call.isNamedByHost;
  // Where the model saw the names itself, a prefix is its own mistake.
  const own = isClosedList ? alternatives.find(({ name }) => name === call.name) : findByName(call, offered);
  const newer = isClosedList && !own && offered.length > 0 ? undefined : findByName(call, given);
  const definition =
    (newer && (!own || mayBeSameTool(own, newer)) ? newer : own) ??
    (isClosedList ? undefined : findByName(call, stored()));
  if (definition) return { definition };
  const candidates = offered.length > 0 ? alternatives : given.map(({ tool }) => tool);
  const meant = call.isNamedByHost ? undefined : findByGarbledName(call, candidates, rules);
  if (meant) return { definition: meant, isNameGarbled: true };
  return isClosedList ? { alternatives } : undefined;
}

/** An agent's call to an MCP server shows that in its name. Its own `write_file` is not some server's. */
function storedForAgent(call: LoggedCall, stored: readonly KnownTool[]): ToolSpec | undefined {
  const served = stored.filter(
    ({ tool, isAgents }) => !isAgents && (call.server !== undefined || tool.name !== call.name),
  );
  return findByName({ ...call, isNamedByHost: agentNamed(call.agent)?.quirks.hasBareServerPrefix === true }, served);
}

function forAgentCall(call: LoggedCall, agent: string, sources: SchemaSources, rules: RuleSet): SchemaChoice {
  const name = call.server === undefined ? call.name : `mcp__${call.server}__${call.name}`;
  const logged = call.offered?.tools ?? [];
  const borrowed = sources.ofAgent?.(agent) ?? new Map<string, ToolSpec>();
  const isUnknownToAgent = objectionTo(call) === "name";
  if (!isUnknownToAgent) {
    const own = logged.find((tool) => tool.name === name);
    const agents = own ?? borrowed.get(name);
    // A live server's tool has a prefix in the agent's list, so one with the very same name is another tool.
    const given = sources.given.filter(({ tool, isServed }) => !(agents && isServed && tool.name === name));
    const newer = findByName(call, given);
    if (newer && (!own || mayBeSameTool(own, newer))) return { definition: newer };
    if (agents) return { definition: agents, isAgents: true, isBorrowed: !own };
    const definition = storedForAgent(call, sources.stored());
    if (definition) return { definition };
    if (call.status === "succeeded") return undefined;
  }
  const alternatives = (logged.length > 0 ? logged : [...borrowed.values()]).filter((tool) => tool.name !== name);
  const meant = findByGarbledName(call, alternatives, rules);
  // Unless the agent says so, a name that we do not know may be that of a plugin's tool.
  const isMistake = isUnknownToAgent || call.leaked !== undefined || meant?.name.toLowerCase() === name.toLowerCase();
  if (meant && isMistake) return { definition: meant, isAgents: true, isNameGarbled: true };
  return isUnknownToAgent ? { alternatives } : undefined;
}

/** The schema that is to judge a call, if any may. */
export function chooseSchema(call: LoggedCall, sources: SchemaSources, rules: RuleSet): SchemaChoice {
  return call.agent ? forAgentCall(call, call.agent, sources, rules) : forAnyCall(call, sources, rules);
}
