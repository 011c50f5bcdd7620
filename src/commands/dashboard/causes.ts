import { RULES } from "../../mender/rules/index.js";
import type { ProblemCode } from "../../mender/types.js";
import { CAUSE_ADVICE, REPLY_ADVICE } from "../../report/advice.js";
import type { Cause } from "./page/api.js";

/** For each problem, what it means, and what helps where the stored calls cannot teach anything better. */
const PROBLEMS: Record<ProblemCode, [description: string, remedy?: string]> = {
  "unknown-tool": [
    "The name matches no tool on offer, or more than one.",
    "See whether the prompt names a tool that is not on offer.",
  ],
  "invalid-json": [
    "The arguments are not JSON, and have no single reading.",
    "Turn on strict tool calls or constrained decoding, if the model's server has it.",
  ],
  truncated: ["The arguments were cut off.", "Raise the model's output limit, or have it write in smaller pieces."],
  "lossy-number": ["A number is too long to be read without losing digits.", "Have the tool take long ids as strings."],
  "too-large": ["The arguments are over the size limit.", "Have the model send less in one call."],
  "too-deep": ["The arguments are nested too deeply."],
  "empty-call": ["A repair would have dropped something that limits what the call hits."],
  missing: ["A required field is absent."],
  "unknown-key": ["The call has a key that the tool does not declare."],
  "misspelled-key": ["A key stands for a declared one, but cannot safely be renamed."],
  "wrong-type": ["A value has the wrong type."],
  "not-allowed": ["A value is not one of those that the tool lists."],
  "bad-format": ["A value is not in the format that the tool asks for."],
  "bad-pattern": ["A value does not match the tool's pattern."],
  "bad-path": ["A path holds markup, or has lost a backslash, and cannot be restored."],
  "leaked-markup": [
    "Call markup in a value has swallowed another field or a second call.",
    "Check that the model's server uses the right chat template and tool parser.",
  ],
  "forbidden-text": ["A value holds text that `perTool.forbiddenText` lists."],
  "out-of-range": ["A value is outside the tool's limits."],
  constraint: ["The arguments break another condition of the schema."],
  loop: ["The same call had already failed too often.", "Open the first of these calls to see why the tool failed it."],
};

const PROBLEMS_BY_CODE = new Map<string, (typeof PROBLEMS)[ProblemCode]>(Object.entries(PROBLEMS));
const RULES_BY_NAME = new Map(RULES.map((rule) => [rule.name, rule]));

export function ruleCause(name: string): Cause {
  // A rule's description starts with its verb.
  const description = RULES_BY_NAME.get(name)?.description.replace(/^./, (first) => `toolmend ${first.toLowerCase()}`);
  return { kind: "rule", name, description: description ?? "A custom rule makes this repair." };
}

export function problemCause(name: string): Cause {
  const description = PROBLEMS_BY_CODE.get(name)?.[0] ?? "A problem that this release does not know.";
  return { kind: "problem", name, description };
}

export function failureCause(name: string): Cause {
  return { kind: "cause", name, description: CAUSE_ADVICE[name]?.[0] ?? "A cause that this release does not know." };
}

export function replyCause(name: string): Cause {
  return {
    kind: "reply",
    name,
    description: REPLY_ADVICE[name]?.join(" ") ?? "A cause that this release does not know.",
  };
}

export function remedyFor(code: string): string | undefined {
  return PROBLEMS_BY_CODE.get(code)?.[1];
}
