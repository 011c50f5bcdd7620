import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { deepEqual, holdsRoundedNumber, type JsonObject } from "../../json/values.js";
import type { Execution, ReplayResult } from "../../logs/judging/types.js";
import { definitionsIn } from "../../logs/state/definitions.js";
import type { LoggedCall } from "../../logs/state/types.js";
import type { Risk } from "../../mender/safety/risk.js";
import type { ToolSpec } from "../../mender/types.js";
import { textOf } from "../../net/json-rpc.js";
import { UNKNOWN } from "../../telemetry/store/tally.js";
import { clip, errorText } from "../../text/display.js";

const MAX_PAGES = 256;

/** A server started for one replay: it lists its tools, and with `--execute` gets the repaired calls. */
export class LiveServer {
  private constructor(
    private readonly client: Client,
    readonly tools: readonly ToolSpec[],
    /** Its command and the name that it reports, in lower case. */
    private readonly identity: string,
  ) {}

  static async start([command = "", ...args]: string[], version: string): Promise<LiveServer> {
    const client = new Client({ name: "toolmend-replay", version });
    try {
      await client.connect(new StdioClientTransport({ command, args, env: process.env as Record<string, string> }));
      const tools: ToolSpec[] = [];
      let cursor: string | undefined;
      for (let page = 0; page === 0 || (cursor !== undefined && page < MAX_PAGES); page++) {
        const listed = await client.listTools(cursor === undefined ? {} : { cursor });
        tools.push(...definitionsIn(listed.tools));
        cursor = listed.nextCursor === cursor ? undefined : listed.nextCursor;
      }
      return new LiveServer(client, tools, [command, ...args, client.getServerVersion()?.name].join(" ").toLowerCase());
    } catch (error) {
      await client.close();
      throw new Error(
        `cannot start the server ${command}: ${errorText(error).replace(/^spawn .* ENOENT$/, "command not found")}`,
      );
    }
  }

  async execute(
    call: LoggedCall,
    { tool: name = "", server, after }: ReplayResult,
    allowed: { allowWrites?: boolean; server?: string },
    riskOf: (tool: ToolSpec) => Risk,
  ): Promise<Execution> {
    const tool = this.tools.find((listed) => listed.name === name);
    const mayWrite = !tool || riskOf(tool) !== "read";
    // Tools of two servers can share a name, and a write sent to the wrong one cannot be taken back.
    const isSameServer =
      server === undefined ||
      server === UNKNOWN ||
      server === allowed.server ||
      this.identity.includes(server.toLowerCase()) ||
      call.offered?.tools.some((own) => deepEqual(own, tool));
    const obstacle = [
      !tool && "the server has no such tool",
      call.redacted && "it holds redacted values",
      holdsRoundedNumber(after) && "it holds a number too long to have been kept exactly",
      mayWrite && !allowed.allowWrites && "the tool is not marked read-only; add --allow-writes",
      mayWrite && !isSameServer && `it was made to the server ${server}; if this is that one, add --server ${server}`,
    ].find(Boolean);
    if (obstacle) return { status: "not-sent", detail: obstacle };
    try {
      const result = await this.client.callTool({ name, arguments: after as JsonObject });
      return result.isError ? { status: "failed", detail: clip(textOf(result), 300) } : { status: "succeeded" };
    } catch (error) {
      return { status: "failed", detail: clip(errorText(error), 300) };
    }
  }

  close(): Promise<void> {
    return this.client.close();
  }
}
