import { asObject, isBlank, type JsonObject, tryParseJson } from "../../json/values.js";
import { isSafetyName } from "../../mender/safety/field-names.js";
import type { PerToolOptions, RepairOptions } from "../../mender/types.js";
import { findFaults } from "../../mender/walk/walk.js";
import { plainTool } from "../../telemetry/redaction/faithful.js";
import type { CallWithTool } from "../../telemetry/store/call-queries.js";

/** A line to write, or why the call gives none. */
export type Exported = JsonObject | string;

function countSafetyKeys(args: unknown): number {
  const members = Object.entries(asObject(typeof args === "string" ? tryParseJson(args) : args));
  return members.filter(([key, value]) => isSafetyName(key) && !isBlank(value)).length;
}

/** A retry also succeeds by giving up its dry run, or with a key that the tool ignores. Neither is one to learn from. */
function hasExemplaryRetry({ call, tool }: CallWithTool): boolean {
  if (call.retry === null || !tool || countSafetyKeys(call.retry) < countSafetyKeys(call.arguments)) return false;
  const compiled = plainTool(tool);
  return compiled.isCheckable && findFaults(call.retry, compiled).length === 0;
}

/** The best known right arguments: a person's word counts most, then what is known to have worked. */
export function rightCall(stored: CallWithTool): { source: string; arguments: unknown } | undefined {
  const { call } = stored;
  if (call.correction !== null) return { source: "correction", arguments: call.correction };
  if (call.outcome === "repaired" && call.status === "succeeded")
    return { source: "repair", arguments: call.repairedArguments };
  return hasExemplaryRetry(stored) ? { source: "retry", arguments: call.retry } : undefined;
}

export function obstacle({ call, tool }: CallWithTool): string | undefined {
  if (call.capped) return "over the size cap";
  if (!call.replayable) return "not replayable as stored";
  if (call.problems[0]?.code === "loop") return "refused as a repeat";
  return tool?.inputSchema === undefined || call.outcome === "unchecked" ? "no schema" : undefined;
}

/** `options` are those that the call was judged under; the fixture carries the part that concerns its tool. */
export function toFixture(stored: CallWithTool, { perTool = {}, disable }: RepairOptions): Exported {
  const { call, tool } = stored;
  const repairedTo = (args: unknown): JsonObject => ({ outcome: "repaired", name: call.tool, arguments: args });
  const right = rightCall(stored);
  const entries = Object.entries<PerToolOptions>(perTool).filter(([name]) => name === "*" || name === call.tool);
  const options = { ...(entries.length > 0 && { perTool: Object.fromEntries(entries) }), ...(disable && { disable }) };
  return (
    obstacle(stored) ?? {
      id: `call-${call.id}`,
      model: call.model,
      tools: [tool],
      ...(Object.keys(options).length > 0 && { options }),
      call: { name: call.name, arguments: call.arguments },
      ...(call.truncated && { truncated: true }),
      ...(call.redacted && { redacted: true }),
      expect:
        call.outcome === "repaired"
          ? repairedTo(call.repairedArguments)
          : { outcome: call.outcome === "valid" ? "valid" : "rejected" },
      // A later release that repairs the call to its right form passes too.
      ...(right && right.source !== "repair" && { or: repairedTo(right.arguments) }),
    }
  );
}
