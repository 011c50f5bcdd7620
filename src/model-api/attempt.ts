import { saidIn } from "../dialects/slots.js";
import type { Dialect, Turn } from "../dialects/types.js";
import { parsedArguments } from "../pipeline/argument-text.js";
import type { CheckedTurn } from "../pipeline/checked-turn.js";
import type { JudgedLeak } from "../pipeline/leaked-calls.js";
import type { Arrival } from "./arrival.js";
import type { PendingRequest } from "./pending-request.js";
import { REMEDIES } from "./remedies/index.js";
import type { Generation, Remedy, Signs } from "./remedies/types.js";

/** Ollama lists a character that spans two tokens as this one. */
const SPOILED_CHARACTER = "\ufffd";

/** One try of the model's at a turn. */
export interface Attempt {
  signs: Signs;
  /** Set when no call arrived that should have. */
  remedy: Remedy | undefined;
  /** The turn as it arrived or, with `isRecovered`, as the model wrote it. */
  checked: CheckedTurn;
  isRecovered: boolean;
  /** The text that the client has, or will have. */
  shownText: string;
}

/** A finished turn with this text alone, in the dialect's own form. */
export function turnWith({ readReply, failures }: Dialect, text: string): Turn {
  return readReply(failures.replyWith(text, { model: "", promptTokens: 0 }))?.turns[0] as Turn;
}

/** The calls in a text that the server kept from us. All rules for leaked calls hold for it. */
function recover(
  { dialect, turns }: PendingRequest,
  { text, mayFollowCall }: Generation,
  { isUnstored }: Turn,
  isSurelyCall: boolean,
): CheckedTurn | undefined {
  const isSure = ({ start, calls }: JudgedLeak): boolean =>
    !text.includes(SPOILED_CHARACTER, start) &&
    // A call that changes something may depend on the one before it.
    !(mayFollowCall && calls.some(({ tool, call }) => tool?.risk.of(parsedArguments(call.arguments)) !== "read"));
  return turns.recoverFrom({ ...turnWith(dialect, text), isUnstored }, isSurelyCall, isSure);
}

function howItEnded({ stop }: Turn, { error, streamEnd }: Arrival): Signs["ended"] {
  if (stop !== undefined || error || !streamEnd) return "properly";
  return streamEnd === "broke" ? "by a break" : "silently";
}

/** Judges and counts what has arrived, and takes the call out of an error or a list of tokens if it is there. */
export function attemptIn(arrival: Arrival, request: PendingRequest): Attempt {
  const { reply, error, streamEnd, heldFrom, tokenText, isPartlyUnread } = arrival;
  const { dialect, turns, terms, server } = request;
  server.isOllama ||= tokenText !== undefined;
  const sent = reply?.turns[0] ?? { ...turnWith(dialect, ""), stop: undefined };
  const hasWholeCalls = error?.hasWholeCalls === true && sent.calls.length > 0 && terms.mayCall;
  const [asSent] = turns.check({
    id: reply?.id,
    turns: [hasWholeCalls ? { ...sent, stop: "finished" } : sent],
    outputTokens: reply?.outputTokens,
  });
  const checked = asSent as CheckedTurn;
  const { turn } = checked;
  const hasEnded = turn.stop !== undefined && !error;
  const shownText = saidIn(turn.slots).text.slice(0, hasEnded ? undefined : heldFrom);
  const signs: Signs = {
    ...terms,
    turn,
    error,
    hasBegun: reply !== undefined,
    ended: howItEnded(turn, arrival),
    hasShownText: shownText.trim() !== "",
    holdsMore: dialect.failures.holdsMore(turn.items),
    isFromOllama: server.isOllama,
    mayEndEmptyUnsaid: dialect.failures.mayEndEmptyUnsaid === true,
  };
  const isAtLimit = turn.stop === "cut-off" || turns.isAtLimit(reply?.outputTokens);
  if (checked.leak || isPartlyUnread || isAtLimit)
    return { signs, remedy: undefined, checked, isRecovered: false, shownText };

  const remedy = REMEDIES.find(({ fits }) => fits(signs));
  // After a break, the list of tokens is not whole.
  const hasWholeList =
    tokenText && turn.calls.length === 0 && streamEnd !== "broke" && (remedy || turn.stop === "finished");
  const generation = hasWholeList ? { text: tokenText } : remedy?.generation?.(signs);
  const recovered = generation && recover(request, generation, turn, !hasWholeList || !signs.hasShownText);
  return { signs, remedy, checked: recovered ?? checked, isRecovered: Boolean(recovered) || hasWholeCalls, shownText };
}
