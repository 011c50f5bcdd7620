import type { Dialect } from "../dialects/types.js";
import type { PastCall, PastResult } from "../history/types.js";
import type { JsonObject } from "../json/values.js";
import { rewriteJson } from "../syntax/rewrite.js";
import { plural } from "../text/display.js";
import { asOurs } from "../text/our-words.js";
import { countOf } from "../text/words.js";
import { estimate } from "./estimate.js";
import type { TrackedCall } from "./failures.js";
import { bringsInstructions } from "./instructions.js";
import { oneLine } from "./markdown.js";

/** Anything shorter than this many tokens stays, since its stub would save next to nothing. */
const WORTH_MASKING = 100;
const SUBJECT_LENGTH = 80;
const IF_SAFE = "Repeat the call if you need it and that is safe.";
const WAYS_BACK = {
  read: "Read it again if you need it.",
  look: "Run it again if you need it.",
  change: "Read the file to see how it is now.",
  command: IF_SAFE,
  other: IF_SAFE,
};

/** What masking would do to one call. */
export interface Mask {
  /** In tokens. */
  saving: number;
  apply(dialect: Dialect): void;
}

function stubFor({ call, action, hasFailed }: TrackedCall<PastCall>, { text }: PastResult): string {
  const subject = action.subjects.length > 0 ? ` (${oneLine(action.subjects.join(", "), SUBJECT_LENGTH)})` : "";
  const size = text
    ? `${plural(countOf(text.trimEnd(), "\n") + 1, "line")}, ${plural(text.length, "character")}`
    : "no text";
  const [what, advice] = hasFailed ? ["error", "A later call put it right."] : ["result", WAYS_BACK[action.kind]];
  return asOurs(
    `Cleared to save context: the ${what} of ${oneLine(call.name, SUBJECT_LENGTH)}${subject}, ${size}. ${advice}`,
  );
}

/** Long fields are left out, not cut short: a model that copied a cut-off value would write it to a file. */
function shortFields({ call, action: { fields } }: TrackedCall<PastCall>): JsonObject | undefined {
  const short = Object.entries(fields).filter(([, value]) => estimate(JSON.stringify(value)) < WORTH_MASKING);
  return call.isFreeText || short.length === Object.keys(fields).length ? undefined : Object.fromEntries(short);
}

/** Undefined if there is nothing to save. It is for a call that succeeded, or that failed and was put right. */
export function maskFor(tracked: TrackedCall<PastCall>): Mask | undefined {
  const { call } = tracked;
  const { result } = call;
  if (!result || bringsInstructions(call)) return undefined;
  const resultTokens = estimate(result.content());
  const stub = resultTokens < WORTH_MASKING ? undefined : stubFor(tracked, result);
  const kept = tracked.hasFailed ? shortFields(tracked) : undefined;
  const argumentTokens = (fields: JsonObject): number => estimate(JSON.stringify(fields));
  const saving =
    (stub ? resultTokens - estimate(stub) : 0) +
    (kept ? argumentTokens(tracked.action.fields) - argumentTokens(kept) : 0);
  if (saving <= 0) return undefined;
  return {
    saving,
    apply(dialect) {
      if (stub) result.replace(stub);
      if (kept) dialect.setArguments(call, rewriteJson(typeof call.arguments === "string" ? call.arguments : "", kept));
    },
  };
}
