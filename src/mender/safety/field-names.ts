import { Kind } from "../../schema/kinds.js";
import type { Shape } from "../../schema/shape.js";
import { wordsOf } from "../../text/words.js";

/** A longer key is data rather than a name, and reading its words again for each item below it could stall. */
export const LONGEST_NAME = 200;

const FILTER_WORDS = new Set(
  `where having filter filters criteria criterion cond condition conditions predicate predicates selector selectors
   matcher matchers clause clauses`.split(/\s+/),
);
/** Only at a name's end: `query_timeout` and `match_case` hold no conditions. */
const LAST_FILTER_WORDS = new Set(["query", "queries", "match", "matching"]);
/** As a plain value, each of these is as often a setting. */
const GROUP_WORDS = new Set(["q", "search", "scope", "selection", "constraints"]);
/** What a model or its host says about a call, rather than to the tool. */
const REMARK =
  /^(?:tool|call|toolcall|command|task|step)?(?:reason(?:ing)?|comment|note|description|explanation|justification|rationale|thoughts?|thinking|intent|purpose|summary|why|progress)$|^(?:(?:tool)?call|tooluse|trace)id$|^timeout|^verbose$|^waitforprevious$/;
/** Remarks that are also what an event, a file or a payment is known by. */
const MAY_NAME_A_THING = /summary|purpose|intent|progress/i;
const AUDIENCE_WORDS = new Set("recipient recipients audience segment target targets ids users paths".split(" "));
const SENDING_WORDS = new Set(["send", "notify", "broadcast"]);
/** To a tool that sends, each of these may be all that keeps a message from going to everyone. */
const ADDRESS_WORDS = new Set(
  "to user contact customer subscriber member channel topic group room team list email address phone device tag".split(
    " ",
  ),
);
/** These say who sends, or who gets a copy or the answer. */
const OTHER_PARTY_WORDS = new Set(["from", "sender", "reply", "cc", "bcc"]);
const ID_WORDS = new Set(["id", "uuid", "guid", "pk", "sku", "path", "file"]);
/** These often say which thing is meant, but are as often a value to set. */
const LABEL_WORDS = new Set(["name", "number", "key"]);
const AMOUNT_WORDS = new Set(
  "amount amounts amt shares quantity qty cents price sum total percent percentage".split(" "),
);
/** Lists that describe or add to what a call does. Any other list may name its targets. */
const DESCRIBING_LISTS = new Set(
  `tags labels keywords categories attachments images links assignees reviewers cc bcc options headers env args
   arguments inputs modifiers formats notes comments examples metadata blocks embeds reminders children dependencies`.split(
    /\s+/,
  ),
);
/** Text to look for or to put in its place, which is often a piece cut from the middle of something. */
const SOUGHT_WORDS = new Set("pattern patterns regex regexp query q search find needle old".split(" "));
const REPLACING_WORDS = new Set(["new", "replace", "replacement"]);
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

/** The word, and what it may be the plural of. */
function singulars(word: string): string[] {
  return [word, word.replace(/s$/, ""), word.replace(/es$/, ""), word.replace(/ies$/, "y")];
}

function isNamedInTool(word: string, toolName: string): boolean {
  return wordsOf(toolName).some((other) => singulars(other).includes(word));
}

/** A key that changes nothing if the tool ignores it. To `delete_comment`, a `comment` is more than that. */
export function isRemarkName(name: string, toolName: string): boolean {
  const folded = wordsOf(name).join("");
  return REMARK.test(folded) && !isNamedInTool(folded, toolName);
}

/** A field that surely has no say in what a call hits. */
export function isIncidentalName(name: string, toolName: string): boolean {
  return name === "encoding" || (isRemarkName(name, toolName) && !MAY_NAME_A_THING.test(name));
}

export function isAmountName(name: string): boolean {
  return wordsOf(name).some((word) => AMOUNT_WORDS.has(word));
}

/** A field that says whom a call is for, whatever its type. */
export function isAudienceName(name: string): boolean {
  return name === "to" || AUDIENCE_WORDS.has(wordsOf(name).findLast((word) => word !== "id") ?? "");
}

/** A field that says where a tool that sends is to send: `channel`, `to_email`, `device_token`. */
export function isAddressName(name: string, toolName: string): boolean {
  if (!wordsOf(toolName).some((word) => SENDING_WORDS.has(word))) return false;
  const words = wordsOf(name).filter((word) => !/^(?:id|name|number|token)$/.test(word));
  const isAddress = singulars(words.at(-1) ?? "").some((word) => ADDRESS_WORDS.has(word));
  return isAddress && !words.some((word) => OTHER_PARTY_WORDS.has(word));
}

export function isIdName(name: string): boolean {
  return ID_WORDS.has(wordsOf(name).at(-1) ?? "");
}

/** A field that may say which thing a call is about. */
export function mayIdentify(name: string): boolean {
  return isIdName(name) || LABEL_WORDS.has(wordsOf(name).at(-1) ?? "");
}

/** A field that, as a list, surely names none of a call's targets. To `merge_tags`, `tags` does. */
export function isDescribingName(name: string, toolName: string): boolean {
  return wordsOf(name).some(
    (word) => (DESCRIBING_LISTS.has(word) || DESCRIBING_LISTS.has(`${word}s`)) && !isNamedInTool(word, toolName),
  );
}

/** A field that bounds an update: `limit`, `id`, or `user_id` for `update_users`. */
export function isBoundName(name: string, toolName: string): boolean {
  const [last, owner] = wordsOf(name).reverse();
  return last === "limit" || (last === "id" && (owner === undefined || isNamedInTool(owner, toolName)));
}

export function isSoughtName(name: string): boolean {
  return wordsOf(name).some((word) => SOUGHT_WORDS.has(word));
}

export function isFragmentName(name: string): boolean {
  return isSoughtName(name) || wordsOf(name).some((word) => REPLACING_WORDS.has(word));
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
