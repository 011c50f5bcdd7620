import { deepEqual, isObject, tryParseJson } from "../../json/values.js";
import { MAX_DEPTH } from "../../mender/limits.js";
import { mendArguments } from "../../mender/mend-arguments.js";
import { MAX_PAYLOAD } from "../../mender/snapshot.js";
import { findFaults } from "../../mender/walk/walk.js";
import { adviceFor, problemLines, rejectFindings } from "../../mender/wording/messages.js";
import { readContainerText } from "../../syntax/argument-text.js";
import { Unreadable } from "../../syntax/readings.js";
import { plainTool, redactFaithfully } from "../../telemetry/redaction/faithful.js";
import { type CallWithTool, saveCorrection } from "../../telemetry/store/call-queries.js";
import type { StoreConnection } from "../../telemetry/store/connection.js";

/** Stores a person's right arguments for a call. Throws unless they are valid exactly as they are written. */
export function correctCall(reader: StoreConnection, { call, tool }: CallWithTool, text: string): void {
  if (!tool) throw new Error(`call ${call.id} has no stored schema to check a correction against`);
  if (text.length > MAX_PAYLOAD) throw new Error("the correction is larger than the store's limit of 64 KiB");
  const args = tryParseJson(text);
  if (!isObject(args)) throw new Error(`the correction must be a JSON object, such as '{"path": "a.md"}'`);
  const reading = readContainerText(text, MAX_DEPTH);
  if (reading instanceof Unreadable) throw new Error(`the correction cannot be stored: ${reading.reason}`);
  const compiled = plainTool(tool);
  const checked = mendArguments(compiled, args);
  // A key that the tool would ignore is valid, but no example to learn from.
  const strays = checked.outcome === "valid" ? findFaults(args, compiled) : [];
  const result = strays.length > 0 ? rejectFindings(call.tool, strays) : checked;
  if (result.outcome !== "valid") {
    const faults =
      result.outcome === "rejected"
        ? problemLines(result.problems).replaceAll("\n- ", " ").trim()
        : result.outcome === "repaired"
          ? adviceFor(result.repairs)
          : result.reason;
    throw new Error(`the correction does not fit ${call.tool}: ${faults}`);
  }
  const { values, redacted } = redactFaithfully(tool, false, args);
  if (deepEqual(values[0], call.arguments)) throw new Error("the correction is the same as the stored call");
  saveCorrection(reader, call.id, values[0], redacted);
}
