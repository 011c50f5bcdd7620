import type { WireCall } from "../history/types.js";
import { isContainer, isObject, tryParseJson } from "../json/values.js";
import { argumentsLimitProblem, textLimitProblem } from "../mender/limits.js";
import type { Arguments } from "../mender/types.js";
import { holdsExactNumber, writeJson } from "../syntax/exact-json.js";
import { rewriteJson } from "../syntax/rewrite.js";
import { clip } from "../text/display.js";

const QUOTED_LENGTH = 2000;

export function parsedArguments(args: unknown): unknown {
  if (typeof args !== "string") return args;
  return textLimitProblem(args) ? undefined : tryParseJson(args);
}

/** The mender takes plain values or text, so arguments with an exact number reach it as text. */
export function argumentsToMend({ arguments: args }: WireCall): unknown {
  return isObject(args) && !argumentsLimitProblem(args) && holdsExactNumber(args) ? writeJson(args) : args;
}

/** The text of repaired arguments. Numbers that were kept keep their spelling. */
export function repairedText(sent: unknown, repaired: Arguments): string {
  return typeof sent === "string" && isContainer(tryParseJson(sent))
    ? rewriteJson(sent, repaired)
    : JSON.stringify(repaired);
}

export function keepsLongNumbers(sent: string, repaired: Arguments): boolean {
  const kept = new Set(repairedText(sent, repaired).match(/\d{16,}/g));
  return (sent.match(/\d{16,}/g) ?? []).every((digits) => kept.has(digits));
}

/** Many servers refuse every request whose history holds arguments that are no JSON object. */
export function isUnparsable({ arguments: args, isFreeText }: WireCall): boolean {
  return !isFreeText && typeof args === "string" && !isObject(tryParseJson(args));
}

export function quotedArguments({ arguments: args }: WireCall): string | undefined {
  const text = String(args);
  return text.trim() === ""
    ? undefined
    : `The arguments of this call were not valid JSON. As they were written: ${clip(text, QUOTED_LENGTH)}`;
}
