import { type ByCause, FAILURE_CAUSES } from "./causes.js";

/** What agents write into a conversation, by kind. */
export interface Wordings<Pattern> {
  /** How a result begins when the call failed. Case is ignored. */
  failure: Pattern;
  /** How the text of a failure begins, after any `Error: `, by its cause. It is asked only about a call that failed. */
  causes: ByCause<Pattern>;
  /** How a line of a command's result begins when the command was stopped. */
  cancelled: Pattern;
  /** Near the end of a result whose command ran out of time. */
  timedOut: Pattern;
  /** How a line begins when the command goes on in the background. */
  stillRunning: Pattern;
  /** A whole line that is stamped on results. It says nothing, and makes no two alike. */
  stamp: Pattern;
  /** How a result begins when the user would not allow the call. */
  declined: Pattern;
  /** Anywhere in a result that carries what the user typed meanwhile. */
  typedMeanwhile: Pattern;
  /** The name of a tag that is put in a user's message, before or after what the user wrote. */
  injectedTag: Pattern;
  /** How a text in the user's name begins when the agent wrote all of it. */
  injectedText: Pattern;
  /** The whole text of a user's message that only carries a result's image. */
  mediaCaption: Pattern;
  /** The whole of a text after which come the files that the user named. */
  filesFollow: Pattern;
}

/** One pattern of each kind, for a conversation that may be any of these agents'. */
export function mergeWordings(all: readonly Wordings<readonly RegExp[]>[]): Wordings<RegExp> {
  const joined = (patterns: RegExp[]): string => `(?:${patterns.map(({ source }) => source).join("|")})`;
  const anyOf = (kind: Exclude<keyof Wordings<unknown>, "causes">): string =>
    joined(all.flatMap((wordings) => wordings[kind]));
  const causes = FAILURE_CAUSES.flatMap((cause) => {
    const patterns = all.flatMap((wordings) => wordings.causes[cause] ?? []);
    return patterns.length > 0 ? [[cause, new RegExp(`^${joined(patterns)}`)]] : [];
  });
  return {
    causes: Object.fromEntries(causes),
    cancelled: new RegExp(`^${anyOf("cancelled")}`, "m"),
    failure: new RegExp(`^\\s*${anyOf("failure")}`, "i"),
    timedOut: new RegExp(anyOf("timedOut")),
    stillRunning: new RegExp(`^${anyOf("stillRunning")}`, "m"),
    stamp: new RegExp(`^${anyOf("stamp")}$\\n?`, "gm"),
    declined: new RegExp(`^(?:Error: )?${anyOf("declined")}`),
    typedMeanwhile: new RegExp(anyOf("typedMeanwhile")),
    injectedTag: new RegExp(anyOf("injectedTag")),
    injectedText: new RegExp(`^${anyOf("injectedText")}`),
    mediaCaption: new RegExp(`^${anyOf("mediaCaption")}$`),
    filesFollow: new RegExp(`^\\s*${anyOf("filesFollow")}\\s*$`),
  };
}
