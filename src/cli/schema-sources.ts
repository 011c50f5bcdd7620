import { agentOfClient } from "../agents/index.js";
import { toolsOfAgent } from "../logs/agent-tools.js";
import type { SchemaSources } from "../logs/judging/choose-schema.js";
import type { KnownTool } from "../logs/judging/find-tool.js";
import type { ToolSpec } from "../mender/types.js";
import { storedTools } from "../telemetry/store/call-queries.js";
import type { StoreConnection } from "../telemetry/store/connection.js";
import { keptToolLists } from "../telemetry/store/tool-lists.js";
import { causeOf } from "./io/files.js";
import { remark } from "./io/output.js";

/** The gateway counts an agent's calls under the host of the model's API. */
const HOST = /^localhost$|[.:]/;

/** The schemas for a log. The store is read only when one is needed, and a log must replay even when it is broken. */
export function schemaSources(reader: StoreConnection, given: KnownTool[]): SchemaSources {
  let isBroken = false;
  const query = <Row>(read: () => Row[]): Row[] => {
    try {
      return isBroken ? [] : read();
    } catch (error) {
      remark(`toolmend: ${causeOf(error)}`);
      isBroken = true;
      return [];
    }
  };
  let stored: KnownTool[] | undefined;
  const byAgent = new Map<string, ReadonlyMap<string, ToolSpec>>();
  return {
    given,
    stored() {
      stored ??= query(() => storedTools(reader)).map(({ server, client, tool }) => ({
        server,
        tool,
        isAgents: HOST.test(server) && agentOfClient(client) !== undefined,
      }));
      return stored;
    },
    ofAgent(agent) {
      const tools =
        byAgent.get(agent) ??
        toolsOfAgent(
          agent,
          query(() => keptToolLists(reader, agent)),
        );
      byAgent.set(agent, tools);
      return tools;
    },
  };
}
