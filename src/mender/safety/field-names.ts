import { Kind } from "../../schema/kinds.js";
import type { Shape } from "../../schema/shape.js";
import { wordsOf } from "../../text/words.js";

const FILTER_WORDS = new Set(
  `where having filter filters criteria criterion cond condition conditions predicate predicates selector selectors
   matcher matchers clause clauses`.split(/\s+/),
);
/** Only at a name's end: `query_timeout` and `match_case` hold no conditions. */
const LAST_FILTER_WORDS = new Set(["query", "queries", "match", "matching"]);
/** As a plain value, each of these is as often a setting. */
const GROUP_WORDS = new Set(["q", "search", "scope", "selection", "constraints"]);
const INCIDENTAL_WORDS = new Set(
  "reason comment note description explanation justification timeout encoding".split(" "),
);
const SAFETY_WORDS = new Set(
  "dry dryrun preview simulate confirm confirmed force overwrite recursive permanent permanently unsafe yes all".split(
    " ",
  ),
);
const DOCUMENT_WORD = /^(?:contents?|body|text|data|json|payload)$/;
const NEGATING_WORD =
  /^(?:except|exclu\w+|ignored?|not|omit|skip|unless|without|deny|keep|preserve|(?:deny|block|black)list)$/;

/** A field that holds the conditions by which a tool picks what to act on. */
export function isFilterName(name: string): boolean {
  const words = wordsOf(name);
  return words.some((word) => FILTER_WORDS.has(word)) || LAST_FILTER_WORDS.has(words.at(-1) ?? "");
}

/** A field that is a filter when it is an object or a list. */
export function isConditionGroupName(name: string): boolean {
  return GROUP_WORDS.has(wordsOf(name).at(-1) ?? "");
}

/** A field that surely has no say in what a call hits. Any other may have, as `comment` has for `delete_comment`. */
export function isIncidentalName(name: string, toolName: string): boolean {
  const [first = "", ...others] = wordsOf(name);
  if (wordsOf(toolName).some((word) => word === first || word === `${first}s`)) return false;
  return INCIDENTAL_WORDS.has(first) && (others.length === 0 || first === "timeout");
}

/** A field that decides whether or how hard a tool acts. */
export function isSafetyName(name: string): boolean {
  return wordsOf(name).some((word) => SAFETY_WORDS.has(word));
}

/** A field that turns round the meaning of whatever is put inside it. */
export function isNegatingName(name: string): boolean {
  return wordsOf(name).some((word) => NEGATING_WORD.test(word));
}

/** Whether a container sent for this string may be the JSON that it was meant to hold, as for a file's content. */
export function mayHoldJson({ name, shape }: { name: string; shape: Shape }): boolean {
  return shape.admits(Kind.string) && DOCUMENT_WORD.test(wordsOf(name).at(-1) ?? "");
}
