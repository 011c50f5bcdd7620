import { WORDINGS } from "../agents/index.js";
import { endingOf } from "../history/ending.js";
import type { Call } from "../history/types.js";
import { wordsOf } from "../text/words.js";

// Some results are no mere output: the user speaks in them, or they bring rules to keep following.

/** An agent's own tools that wait for the user. An MCP server's `ask_question` may be anybody's words. */
const ASKS_THE_USER =
  /^(?:ask ?user(?: question)?|(?:request|get) user input|ask followup question|question|exit plan mode)$/;
const MAY_INSTRUCT =
  /^(?:ask ?user|user ?question|(?:request|get) user input|ask (?:followup )?question|question$|exit plan mode$|(?:activate |load |use )?skill$)/;

function wasDeclined({ result }: Call): boolean {
  return WORDINGS.declined.test(result?.text ?? "");
}

export function hasUserBreakingIn(call: Call): boolean {
  return wasDeclined(call) || WORDINGS.typedMeanwhile.test(call.result?.text ?? "");
}

/** Whether a result may hold the user's words, or instructions that the model is to keep following. */
export function bringsInstructions(call: Call): boolean {
  const { name } = call;
  return MAY_INSTRUCT.test(wordsOf(name.slice(name.lastIndexOf("__") + 1)).join(" ")) || hasUserBreakingIn(call);
}

/** Whether a result is surely the user's answer. Any file can begin as a declined call does, but it is then no error. */
export function isUsersAnswer(call: Call): boolean {
  const { name, result } = call;
  if (!result) return false;
  return result.isError
    ? wasDeclined(call)
    : ASKS_THE_USER.test(wordsOf(name).join(" ")) && endingOf(call, WORDINGS)?.state !== "failed";
}
