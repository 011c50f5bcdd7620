import { text as readAll } from "node:stream/consumers";
import { correctCall } from "../commands/learn/correct.js";
import { diffArguments } from "../report/call-diff.js";
import { saveCorrection, storedCall } from "../telemetry/store/call-queries.js";
import { say } from "./io/output.js";
import { hasPipedInput } from "./io/stdin.js";
import { loadConfig } from "./load-config.js";
import { openReader } from "./open-store.js";
import { diffLines } from "./replay-report.js";

export async function correct(
  id: number,
  given: string | undefined,
  { remove, config }: { remove?: boolean; config?: string },
): Promise<void> {
  const reader = openReader((await loadConfig(config)).home);
  const stored = storedCall(reader, id);
  if (!stored) throw new Error(`there is no stored call ${id}; toolmend replay lists the ids`);
  if (remove) {
    saveCorrection(reader, id, undefined, false);
    return say(`Call ${id} has no correction now.`);
  }
  const text = given === "-" || (given === undefined && (await hasPipedInput())) ? await readAll(process.stdin) : given;
  if (text !== undefined) correctCall(reader, stored, text);
  const { call } = storedCall(reader, id) ?? stored;
  say(
    `#${id}  ${call.model}  ${call.tool}  ${call.outcome}`,
    ...diffLines(diffArguments(call.arguments, call.correction ?? undefined)),
    text === undefined ? `To enter the right arguments: toolmend correct ${id} '{...}'` : "The correction is saved.",
  );
}
