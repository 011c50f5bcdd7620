import { saidIn } from "../../dialects/slots.js";
import type { Remedy, Signs } from "./types.js";

function hasNothing({ turn, holdsMore }: Signs): boolean {
  return turn.calls.length === 0 && !holdsMore && saidIn(turn.slots).text.trim() === "";
}

/** The model may have had nothing to add, or no tool that fits. Urged to call one, a small model calls a wrong one. */
export const ARRIVED_EMPTY =
  "Your last reply arrived empty. If it held a tool call, that call was malformed or named a tool that does not exist, and was not run. Send it again only if a tool on offer fits the request. If not, give your answer.";

/** The model stopped by itself, and neither a call nor text arrived. Claude does so on purpose. */
export const empty: Remedy = {
  cause: "empty",
  fits(signs) {
    const { turn, ended, error } = signs;
    const hasStopped =
      turn.stop === "finished" || (ended === "silently" && signs.mayEndEmptyUnsaid && turn.items.length === 0);
    return hasStopped && !error && signs.mayCall && !signs.isForClaude && !signs.isPrefilled && hasNothing(signs);
  },
  message: () => ARRIVED_EMPTY,
  // Some servers lose a call only when they stream.
  streams: () => false,
};
