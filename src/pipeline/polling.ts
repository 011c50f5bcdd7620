import { WORDINGS, withoutStamps } from "../agents/index.js";
import { actionOf } from "../history/actions.js";
import { EDGE } from "../history/ending.js";
import { wordsOf } from "../text/words.js";
import type { Exchange } from "./exchange.js";

const WAITING_TOOL = /^(?:a?wait|poll|sleep|watch)$/;
const WAITING_COMMAND = /(?:^|[\s;&|("'-])(?:sleep\s+[\d$-]|(?:wait|watch)(?![\w./]))/i;
const UNFINISHED =
  /\b(?:pending|queued|in[ _-]progress|elapsed|starting up|still (?:\w+ing)|not (?:yet )?(?:ready|done|finished|complete)|not \w+ yet|(?:try again|retry) (?:later|in|after)|(?:status|state)\W{1,5}(?:running|processing|waiting|starting))/i;
/** What differs between two runs that end alike: how long they took, the time of day, and ids. */
const NOISE =
  /\b\d{1,9}(?:\.\d{1,9} ?(?:m?s|sec(?:ond)?s?)|\s?ms)\b|\d\d:\d\d:\d\d(?:[.,]\d+)?|\b(?:[\da-f]{8,}(?:-[\da-f]{4,})*|0x[\da-f]+|req_\w+)\b/gi;

/** Whether a call waits, or its result says to. Making it again is then right, even if it fails as before. */
export function isPolling({ tool, arguments: args }: Exchange, result: string): boolean {
  const edges = `${result.slice(0, EDGE)}\n${result.slice(-EDGE)}`;
  if (UNFINISHED.test(edges) || WORDINGS.stillRunning.test(edges)) return true;
  if (wordsOf(tool).some((word) => WAITING_TOOL.test(word))) return true;
  const { kind, subjects } = actionOf({ name: tool, arguments: args });
  return kind === "command" && WAITING_COMMAND.test(subjects.join(" "));
}

/** An error without what changes each time. A change in the rest shows that something is moving. */
export function gistOf(error: string): string {
  return withoutStamps(error).replace(NOISE, "");
}
