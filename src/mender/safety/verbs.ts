import { wordsOf } from "../../text/words.js";

const setOf = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));

export const READING_VERBS = setOf("get list ls read search find grep glob");
export const DESTROYING_VERBS = setOf(
  `delete del remove rm drop purge prune destroy clear wipe erase truncate unlink discard trash forget flush evict
   uninstall kill terminate stop close cancel revoke reset revert rollback archive disable deactivate
   deletion removal rmdir expunge clean cleanup expire invalidate abort shutdown teardown detach suspend ban
   unsubscribe unpublish unregister deregister unassign unset unshare disconnect deprovision decommission retire
   nuke shred scrub redact empty void dismiss kick`,
);
export const UPDATING_VERBS = setOf(
  `update modify edit patch set replace upsert move rename mark assign change alter overwrite rewrite toggle enable
   approve reject restart restore transfer refund merge migrate pause resume activate lock unlock put`,
);
const OTHER_VERBS = setOf("insert append push pop write save send publish upload execute sync");
/** What follows one of these is mostly its object. After `run` or `confirm`, it is what gets done. */
const TAKES_OBJECT = new Set([
  ...READING_VERBS,
  ...setOf("create add update fetch retrieve show describe check calculate"),
]);
/** As an object these are nouns, even at a name's end: `search_archive`, `get_refund`. */
const NOUNS = setOf(
  "stop close archive trash ban deletion removal cleanup rollback shutdown teardown patch change transfer refund check",
);
/** `list` and `search` are nouns themselves in `list_remove_item` and `search_replace_text`. */
const NEVER_NOUNS = setOf(
  "delete del remove rm purge prune destroy clear wipe erase kill replace update modify set create add insert append write",
);
const CONJUNCTIONS = setOf("and or then");
/** Some names run the verb into the next word: `flushall`, `dropdb`, `deletemany`. */
const JOINED_ENDING = /(?<=..)(?:all|many|one|db)$/;
/** These start no other word but their own forms, such as `deleted`: `deleteuser`, `bulkupdate`. */
const JOINED_VERB = /^(?:bulk|batch)?(delete|remove|purge|update)(?!(?:[ds]|rs?)$)/;

const isKnownVerb = (word: string): boolean =>
  DESTROYING_VERBS.has(word) || UPDATING_VERBS.has(word) || OTHER_VERBS.has(word) || TAKES_OBJECT.has(word);

function withoutJoinedWords(word: string): string {
  return isKnownVerb(word) ? word : (JOINED_VERB.exec(word)?.[1] ?? word.replace(JOINED_ENDING, ""));
}

function isObjectOf(verb: string | undefined, words: string[], index: number): boolean {
  if (verb === undefined || !TAKES_OBJECT.has(verb)) return false;
  const [word = "", isLast] = [words[index], index === words.length - 1];
  // `get` is never a noun, so only a bare pair such as `get_del` is two verbs.
  return NOUNS.has(word) || (verb === "get" ? !isLast || words[index - 1] !== verb : !isLast && !NEVER_NOUNS.has(word));
}

/** The words of a name that stand as verbs: both in `get_or_create`, and only the first in `get_stop_times`. */
export function verbsIn(name: string): string[] {
  const words = wordsOf(name).map(withoutJoinedWords);
  const verbs: string[] = [];
  for (const [index, word] of words.entries()) {
    // Any word that is joined on may be a verb, unless it is a plural: `list_users_and_groups`.
    const isVerb = CONJUNCTIONS.has(words[index - 1] ?? "")
      ? !/[^s]s$/.test(word)
      : isKnownVerb(word) && !isObjectOf(verbs.at(-1), words, index);
    if (isVerb) verbs.push(word);
  }
  return verbs;
}
