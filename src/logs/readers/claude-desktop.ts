import { asObject, isObject, tryParseJson } from "../../json/values.js";
import type { LogState } from "../state/log-state.js";
import { digest } from "../state/repeats.js";
import type { ToolList } from "../state/types.js";
import { readRpcMessage } from "./mcp.js";

const LOG_LINE = /^(\d{4}-\d\d-\d\dT\S+) \[([^\]]*)\] (?:\[([^\]]*)\] )?(?:Message from (client|server): )?/;
const LEVEL = /^(?:info|warn|error|debug)$/;
const CUT_MARKER = /\[\d+ chars truncated\]/;

/** Claude Desktop's MCP logs: text lines, with a server's stderr mixed in. */
export class ClaudeDesktopReader {
  #isDesktopLog = false;
  readonly #toolsByServer = new Map<string | undefined, ToolList | undefined>();

  /** Once the log has shown itself to be one of these, it takes every line. */
  takesLine(text: string, log: LogState, source: string): boolean {
    const match = text[0] === "{" ? null : LOG_LINE.exec(text);
    this.#isDesktopLog ||= match?.[4] !== undefined || (match !== null && text.includes("Initializing server"));
    if (!match?.[4]) return this.#isDesktopLog || match?.[3] !== undefined;
    const [head, time, first = "", second] = match;
    // The combined log swaps the two tags, and repeats what each server's own log has.
    const server = LEVEL.test(first) ? second : first;
    const payload = text
      .slice(head.length)
      .replace(/ \{ metadata: undefined \}\s*$/, "")
      .trim();
    const isCall = /"method":\s*"tools\/call"|^method="tools\/call"/.test(payload);
    if (isCall && !log.seen.isFirst(digest(time, server, payload))) return true;

    log.beginRecord(source, text.length);
    log.setTime(time);
    const message = tryParseJson(payload) ?? tryParseJson(payload.slice(0, payload.lastIndexOf(" { metadata:")));
    const isCut = CUT_MARKER.test(payload);
    if (isObject(message) && !(isCut && (isCall || asObject(message.result).tools))) {
      log.offered = this.#toolsByServer.get(server);
      readRpcMessage(message, log, server);
      this.#toolsByServer.set(server, log.offered);
    } else if (isCall) {
      const unusable = isCut
        ? "the log cut the call short"
        : "this log holds no payloads; record calls with toolmend proxy instead";
      log.call(
        { name: /"name":\s*"([^"]*)"/.exec(payload)?.[1] ?? "", arguments: undefined, server, unusable },
        "never",
      );
    }
    return true;
  }
}
