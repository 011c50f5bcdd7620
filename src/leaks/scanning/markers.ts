// The tokens at which the scanner has to stop and look.
import {
  anyToken,
  END_OF_PROSE,
  END_OF_REASONING,
  START_OF_OTHER_TURN,
  START_OF_REASONING,
} from "../../syntax/template-tokens.js";
import { MARKED_STARTS, PLAIN_WRAPPERS } from "../reading/call-run.js";
import { sticky } from "../reading/cursor.js";

export interface Markers {
  readonly tokens: readonly string[];
  readonly pattern: RegExp;
  /** Every first part of a token, for text that is still coming. */
  readonly beginnings: ReadonlySet<string>;
}

function markers(tokens: readonly string[]): Markers {
  const beginnings = tokens.flatMap((token) => Array.from({ length: token.length }, (_, end) => token.slice(0, end)));
  return { tokens, pattern: sticky(anyToken(tokens)), beginnings: new Set(beginnings) };
}

/** The part of a reply that starts after a token such as `<think>` or `</think>`. */
export type Section = "reasoning" | "answer" | "calls" | "other-turn";

const starting = (tokens: string[], meaning: Section): [string, Section][] => tokens.map((token) => [token, meaning]);

export const SECTION_TOKENS: ReadonlyMap<string, Section> = new Map([
  ...starting(START_OF_REASONING, "reasoning"),
  ...starting(END_OF_REASONING, "answer"),
  ...starting(END_OF_PROSE, "calls"),
  ...starting(START_OF_OTHER_TURN, "other-turn"),
]);

const hasBracket = (start: string): boolean => /^[<[\]]/.test(start);

/** These are looked for anywhere in a line. */
export const BRACKETED = markers([...MARKED_STARTS.filter(hasBracket), ...SECTION_TOKENS.keys()]);
/** These could be words or data, so they are looked for only where a line or the answer starts. */
export const BARE = markers(MARKED_STARTS.filter((start) => !hasBracket(start)));
/** What follows a sentence with no space once a server has stripped the template's tokens. */
export const GLUED = markers(["assistantcommentary", "assistantanalysis", "functions."]);
export const UNMARKED = markers([...PLAIN_WRAPPERS, "[", "{", "print(", "default_api.", ...BARE.tokens]);

/** The next character of prose that may start a line, a code span or a marker, or end a sentence before a glued one. */
export const NOTABLE = /\n|`+|[<[\]◁]|[.!?。！？](?=assistant|functions|[a-z]{0,8}$)/g;

/** A colon counts only with no space after it: a template glues its call on, and a writer who quotes one does not. */
export const AFTER_SENTENCE = /(?:(?<!\be\.g|\bi\.e|\n *\d+)[.!?。！？…][)*”]{0,2} {0,2}|[:：])$/;
