import type { JsonObject } from "../json/values.js";
import { asObject, has } from "../json/values.js";
import type { Rule } from "../mender/rules/types.js";
import type { Toolbox } from "../mender/toolbox.js";
import type { MendResult, Problem } from "../mender/types.js";
import type { Rejection } from "../mender/wording/messages.js";
import { noteFor, reject } from "../mender/wording/messages.js";
import { isAttempt } from "./attempt.js";
import { readLeadIn } from "./lead-in.js";
import { RAN_OUT } from "./reading/cursor.js";
import type { Leak } from "./scanning/call-sequence.js";
import type { LeakPolicy, ScanOptions } from "./scanning/scanner.js";
import { LeakScanner } from "./scanning/scanner.js";

const AFTER_QUESTION = "it followed a question, whose answer you may be waiting for";

export interface Said {
  text: string;
  reasoning: string;
}

export interface PlacedLeak extends Leak {
  channel: keyof Said;
}

/** The calls that end a reply's text or, if it has no answer, its reasoning. */
export function findLeak({ text, reasoning }: Said, options: ScanOptions): PlacedLeak | undefined {
  const channel = text.trim() === "" ? "reasoning" : "text";
  const leak = LeakScanner.find(channel === "text" ? text : reasoning, {
    ...options,
    isReasoning: channel === "reasoning",
  });
  if (!leak || (leak.fault && !isAttempt(leak.fault, options))) return undefined;
  const leadIn =
    channel === "text" && leak.reasoningEnd === ""
      ? readLeadIn(text.slice(0, leak.fault?.start ?? leak.start))
      : "meant";
  if (leadIn === "shown") return undefined;
  if (leadIn === "meant" || leak.fault) return { ...leak, channel };
  const { calls, start } = leak;
  const fault = { reason: AFTER_QUESTION, name: calls[0]?.name, start, markup: text.slice(start), calls };
  return { ...leak, channel, start: text.length, calls: [], fault };
}

export function scanOptionsFor(toolbox: Toolbox, policy: LeakPolicy): ScanOptions {
  const fieldsOf = (name: string): JsonObject =>
    asObject(asObject(toolbox.find(name)?.tool.definition.inputSchema).properties);
  return {
    policy,
    toolNames: toolbox.names,
    isTool: (name) => toolbox.find(name) !== undefined,
    isField: (key) => [...toolbox.names].some((name) => has(fieldsOf(name), key)),
  };
}

export function unreadableCall(name: string | undefined, reason: string): Rejection {
  const message = `it came as text in your reply, and ${reason}; if you meant to make it, and not just to show it, send it again through the tool interface and end your reply there`;
  const problems: Problem[] = [{ code: reason === RAN_OUT.reason ? "truncated" : "invalid-json", path: "", message }];
  return name === undefined
    ? { outcome: "rejected", problems, message: `The call was not run: ${message}.` }
    : reject(name, problems);
}

/** The result of mending a call that came as text, with its recovery as the first repair. */
export function asRecovered(result: MendResult, rule: Rule): MendResult {
  if (result.outcome !== "valid" && result.outcome !== "repaired") return result;
  const repairs = [
    { rule: rule.name, path: "", advice: rule.advice },
    ...(result.outcome === "repaired" ? result.repairs : []),
  ];
  return { ...result, outcome: "repaired", repairs, note: noteFor(repairs) };
}
