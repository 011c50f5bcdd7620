import { pointerKeys, valueAt } from "../json/pointer.js";
import { parsedArguments } from "../pipeline/argument-text.js";
import type { CheckedCall } from "../pipeline/checked-turn.js";
import { mendedCall } from "../pipeline/checked-turn.js";

/** What a model writes where it has no value. */
const FILLER =
  /^[<[]?(?:unknown|unspecified|not[ _](?:specified|provided|given|available)|n\/a|tbd|placeholder|your[_-][\w-]+)[>\]]?$/i;

/** Whether a retry has answered "this field is missing" with a word that only says so again. */
export function fillsGapWithFiller(retry: CheckedCall, refusedCalls: readonly CheckedCall[]): boolean {
  const args = parsedArguments(mendedCall(retry).arguments);
  const isInSchema = (word: string): boolean => JSON.stringify(retry.tool?.definition).includes(JSON.stringify(word));
  return refusedCalls
    .flatMap(({ tool, refusal }) => (tool === retry.tool && refusal?.places) || [])
    .map(({ code, path }) => code === "missing" && valueAt(args, pointerKeys(path)))
    .some((value) => typeof value === "string" && FILLER.test(value) && !isInSchema(value));
}
