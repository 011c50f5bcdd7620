import { isObject, type JsonObject } from "../json/values.js";
import { clip } from "../text/display.js";
import { differenceBetween } from "./safety/difference.js";
import { actsOnMatches } from "./safety/risk.js";
import type { Tool } from "./tool.js";
import type { Problem, Repair } from "./types.js";
import { withoutPlaces } from "./walk/attempt.js";
import { findFaults, repairInPart } from "./walk/walk.js";
import { MAX_NOTE_LENGTH, problemLines } from "./wording/messages.js";
import { codeOf } from "./wording/problems.js";

/** The faults that mode `repair` lets through, since the tool often takes such a call. */
export type MinorFaults = readonly Problem["code"][];

/** How a string that only the lenient schema accepts is reported. Inside a union it may be a `constraint`. */
const TEXT_FAULTS: MinorFaults = ["bad-format", "bad-pattern", "constraint"];

/** A quick test, which spares most rejected calls a second look. */
export function mayBeMinor(problems: readonly Problem[], minor: MinorFaults): boolean {
  return problems.every(
    ({ code }) => minor.includes(code) || (minor.includes("bad-format") && TEXT_FAULTS.includes(code)),
  );
}

/** Whether the arguments would go on, were it not for a suspicion. */
export function isOnlySuspected(
  problems: readonly Problem[],
  minor: MinorFaults,
  args: JsonObject,
  tool: Tool,
): boolean {
  if (!mayBeSuspicion(problems)) return false;
  try {
    const faults = findFaults(args, tool);
    const others = faults.filter(({ damage }) => !damage?.isSuspicion);
    return others.length < faults.length && others.every((fault) => minor.includes(codeOf(fault)));
  } catch {
    return false;
  }
}

/** A quick test, by the codes that a suspicion can have. */
export function mayBeSuspicion(problems: readonly { code: string }[]): boolean {
  return problems.some(({ code }) => code === "leaked-markup" || code === "bad-path");
}

/** Whether the only faults, if any, are unknown keys that the tool could safely ignore. */
function hasOnlyUnknownKeys(minor: MinorFaults, args: JsonObject, tool: Tool): boolean {
  const findings = findFaults(args, tool);
  if (findings.length === 0) return true;
  if (!minor.includes("unknown-key") || findings.some((finding) => codeOf(finding) !== "unknown-key")) return false;
  const rest = withoutPlaces(args, findings);
  // In a filter an unknown key is a condition, and a delete that ignored it would hit more.
  const losesCondition =
    actsOnMatches(tool.risk.of(args)) && differenceBetween(args, rest).lost.some(({ filter }) => filter !== undefined);
  return !losesCondition && findFaults(rest, tool).length === 0;
}

/**
 * Whether the arguments, with no repair, have only minor faults. `bad-format` also stands for a pattern that fails
 * only because JavaScript's classes are ASCII. Such strings are checked again under the lenient schema, because a
 * format fault hides whatever else is wrong with them, such as forbidden text.
 */
export function failsOnlyBy(minor: MinorFaults, args: unknown, tool: Tool): boolean {
  if (!isObject(args)) return false;
  try {
    return (
      hasOnlyUnknownKeys(minor, args, tool) ||
      (minor.includes("bad-format") && hasOnlyUnknownKeys(minor, args, tool.lenient))
    );
  } catch {
    // A call that is too costly to check again stays rejected.
    return false;
  }
}

/** The repairs after which only minor faults would be left. Empty if there are no such repairs. */
export function repairsLeavingOnly(minor: MinorFaults, args: unknown, tool: Tool): Repair[] {
  try {
    const { value, repairs } = repairInPart(args, tool);
    return repairs.length > 0 && failsOnlyBy(minor, value, tool) ? repairs : [];
  } catch {
    return [];
  }
}

export function toleranceNote(problems: readonly Problem[]): string {
  return clip(
    `Warning: the call was passed on as sent, but the tool may ignore or refuse part of it:${problemLines(problems)}`,
    2 * MAX_NOTE_LENGTH,
  );
}
