import { wordsOf } from "../../text/words.js";

export const RISKS = ["read", "write", "destroy"] as const;

export type Risk = (typeof RISKS)[number];

const DESTROYING_VERBS = new Set(
  `delete del remove rm drop purge prune destroy clear wipe erase truncate unlink discard trash forget flush evict
   uninstall kill terminate stop close cancel revoke reset revert rollback archive disable deactivate
   deletion removal rmdir expunge clean cleanup expire invalidate abort shutdown teardown detach suspend ban
   unsubscribe unpublish unregister deregister unassign unset unshare disconnect deprovision decommission retire
   nuke shred scrub redact empty void dismiss kick`.split(/\s+/),
);
const UPDATING_VERBS = new Set(
  `update modify edit patch set replace upsert move rename mark assign change alter overwrite rewrite toggle enable
   approve reject restart restore transfer refund`.split(/\s+/),
);
/** Some names run the verb into the next word: `flushall`, `dropdb`, `deletemany`. */
const JOINED_ENDING = /(?:all|many|one|db)$/;

function namesVerb(name: string, verbs: ReadonlySet<string>): boolean {
  return wordsOf(name).some((word) => verbs.has(word) || verbs.has(word.replace(JOINED_ENDING, "")));
}

interface DescribedTool {
  name: string;
  annotations?: { readOnlyHint?: boolean | undefined; destructiveHint?: boolean | undefined } | undefined;
}

/** What a wrong call to the tool could do. A name never lowers the level: `get_or_create` and `query` both write. */
export function riskOf({ name, annotations }: DescribedTool, configured: Risk | undefined): Risk {
  if (configured) return configured;
  if (annotations?.readOnlyHint === true) return "read";
  const destroys = annotations?.destructiveHint === true || namesVerb(name, DESTROYING_VERBS);
  return destroys ? "destroy" : "write";
}

/** Whether the tool changes whatever its filter matches. */
export function actsOnMatches(name: string, risk: Risk): boolean {
  return risk === "destroy" || (risk === "write" && namesVerb(name, UPDATING_VERBS));
}
