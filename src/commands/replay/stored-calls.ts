import type { Entry } from "../../logs/state/types.js";
import { type CallWithTool, storedCalls } from "../../telemetry/store/call-queries.js";
import type { StoreConnection } from "../../telemetry/store/connection.js";
import type { CallFilter, StoredCall } from "../../telemetry/types.js";

function whyUnusable({ capped, replayable, problems }: StoredCall): string | undefined {
  if (capped) return "the arguments were over the store's size cap";
  if (!replayable) return "it came as text, or redaction or a check that only Zod could make changes how it is judged";
  // We stopped such a call for its repeats, which say nothing about the rules.
  return problems[0]?.code === "loop" ? "refused as a repeat of an earlier failure" : undefined;
}

export function storedEntry({ call, tool }: CallWithTool): Entry {
  const { name, model, server, truncated, redacted, outcome } = call;
  const wasChecked = tool !== undefined || call.problems[0]?.code === "unknown-tool";
  return {
    source: `#${call.id}`,
    call: {
      name,
      arguments: call.arguments,
      id: call.callId ?? undefined,
      model,
      server,
      truncated,
      redacted,
      offered: wasChecked ? { tools: tool ? [tool] : [], isComplete: true } : undefined,
      status: call.status ?? undefined,
      error: call.error ?? undefined,
      cause: call.cause,
      unusable: whyUnusable(call),
      recorded: { outcome, name: call.tool, arguments: call.repairedArguments },
    },
  };
}

export function* entriesInStore(reader: StoreConnection, filter: CallFilter): Generator<Entry[]> {
  for (const stored of storedCalls(reader, filter)) yield [storedEntry(stored)];
}
