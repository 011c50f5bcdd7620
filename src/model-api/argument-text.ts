import type { WireCall } from "../history/types.js";
import { isContainer, isObject, tryParseJson } from "../json/values.js";
import type { Arguments } from "../mender/types.js";
import { rewriteJson } from "../syntax/rewrite.js";
import { clip } from "../text/display.js";

/** The text of repaired arguments. Numbers that were kept keep their spelling. */
export function repairedText(sent: unknown, repaired: Arguments): string {
  return typeof sent === "string" && isContainer(tryParseJson(sent))
    ? rewriteJson(sent, repaired)
    : JSON.stringify(repaired);
}

const QUOTED_LENGTH = 2000;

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
