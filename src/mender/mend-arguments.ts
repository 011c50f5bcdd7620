import { isContainer, isObject, tryParseJson } from "../json/values.js";
import { clip, errorText } from "../text/display.js";
import { argumentsLimitProblem } from "./limits.js";
import { readArguments } from "./read-arguments.js";
import { CustomRuleFailure } from "./rules/custom-rule.js";
import { harmOfRepair } from "./safety/check-repair.js";
import type { Tool } from "./tool.js";
import type { Arguments, MendResult, Repair } from "./types.js";
import { Hazards } from "./walk/hazards.js";
import { repairInPart, TooManyReadings } from "./walk/walk.js";
import { applyZod } from "./walk/zod-issues.js";
import { noteFor, reject, rejectFindings } from "./wording/messages.js";
import { problemOfHarm, wholeCallProblem } from "./wording/problems.js";

/** Checks and repairs one call's arguments. `nameRepair` is set when the tool was found under a garbled name. */
export function mendArguments(tool: Tool, sent: unknown, truncated = false, nameRepair?: Repair): MendResult {
  const name = tool.toolName;
  if (tool.definition.isFreeText)
    return { outcome: "unchecked", name, arguments: sent, reason: "the tool takes free text" };
  try {
    const overLimit = argumentsLimitProblem(sent);
    if (overLimit) return reject(name, [overLimit]);
    const parsed = typeof sent === "string" ? tryParseJson(sent) : sent === undefined ? {} : sent;
    if (!nameRepair && isContainer(parsed) && tool.accepts(parsed) && !Hazards.inValidCall(parsed, tool, sent))
      return { outcome: "valid", name, arguments: parsed as Arguments };
    return repairArguments(tool, sent, parsed, truncated, nameRepair);
  } catch (error) {
    if (error instanceof TooManyReadings)
      return reject(name, [wholeCallProblem("constraint", "they do not fit the schema", tool.shape)]);
    return unchecked(tool, sent, error);
  }
}

function repairArguments(
  tool: Tool,
  sent: unknown,
  parsed: unknown,
  truncated: boolean,
  nameRepair: Repair | undefined,
): MendResult {
  const name = tool.toolName;
  const read = readArguments(sent, parsed, tool, truncated);
  if ("code" in read) return reject(name, [read]);
  const attempt = repairInPart(read.value, tool, sent);
  // A repair may call for a configured one: `"0"` becomes the placeholder 0.
  if (tool.isConfigured && attempt.isClean && attempt.repairs.length > 0)
    attempt.value = attempt.adopt(repairInPart(attempt.value, tool));
  const issues = tool.zod ? applyZod(attempt, tool.zod) : [];
  if (!attempt.isClean || issues.length > 0) return rejectFindings(name, attempt.findings, issues);

  const before = nameRepair ? [nameRepair, ...read.repairs] : read.repairs;
  const repairs = before.length > 0 ? [...before, ...attempt.repairs] : attempt.repairs;
  const args = attempt.value as Arguments;
  if (!isObject(args)) return reject(name, [wholeCallProblem("wrong-type", "they are not an object", tool.shape)]);
  if (repairs.length === 0) return { outcome: "valid", name, arguments: read.value as Arguments };
  const harm = harmOfRepair(read.isNothing ? "" : read.value, args, tool, truncated);
  if (harm) return reject(name, [problemOfHarm(harm, tool.shape)]);
  return { outcome: "repaired", name, arguments: args, repairs, note: noteFor(repairs) };
}

function unchecked(tool: Tool, sent: unknown, error: unknown): MendResult {
  const reason = clip(errorText(error), 300);
  const topic = error instanceof CustomRuleFailure ? `rule ${error.rule}` : `tool ${tool.toolName}`;
  tool.settings.warn(`a call to ${tool.toolName} goes on unchecked: ${reason}`, topic);
  const parsed = typeof sent === "string" ? tryParseJson(sent) : undefined;
  return { outcome: "unchecked", name: tool.toolName, arguments: isContainer(parsed) ? parsed : sent, reason };
}
