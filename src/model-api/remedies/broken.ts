import type { ServerError } from "../../dialects/failure-form.js";
import { ARRIVED_EMPTY } from "./empty.js";
import type { Remedy } from "./types.js";

/** A decision of the provider's, or a fault of the request's. Neither goes away when it is sent again. */
const IS_FINAL =
  /policy|filter|safety|moderat|refusal|block|prohibit|flagged|sensitive|inappropriate|guardrail|rate.?limit|too many requests|quota|exhausted|billing|credit|auth|permission|invalid.(?:request|argument|prompt)|not.found|too.(?:large|long)|context/i;

function isProviderFailure({ words, status = 500 }: ServerError): boolean {
  return (status >= 500 || status === 408) && !IS_FINAL.test(words);
}

/** A reply broke off before the client had any of its text. After that, a second one would not go on from the first. */
export const broken: Remedy = {
  cause: "broken",
  fits: ({ ended, error, hasShownText, hasBegun }) =>
    hasBegun && !hasShownText && (error ? isProviderFailure(error) : ended !== "properly"),
  // A stream that just ends may hide a parser's error, which the same request would meet again.
  message: ({ ended, mayCall, isForClaude, isPrefilled }) =>
    ended === "silently" && mayCall && !isForClaude && !isPrefilled ? ARRIVED_EMPTY : undefined,
};
