import { withoutTokens } from "./strip-markup.js";

const ALREADY_FOLDED = /^[a-z\d]*$/;
/** Here the key is inside the token, not beside it. */
const NAMING_TAG =
  /^\s*<?(?:(?:[｜|]DSML[｜|]|\w{1,12}:)?parameter(?:=| name=)|name=(?="))(["']?[\w-]+["']?)(?: string="\w+"?)?>?\s*$/;
/** `<path>`, and the end of DeepSeek's tag. One bracket alone may be a comparison, as in `price>`. */
const TAG_REMAINS = /^<([\w-]+)>$|" string="\w+"?>?$/;

function withoutMarkup(key: string): string {
  return withoutTokens(key.replace(NAMING_TAG, "$1").replace(TAG_REMAINS, "$1")).replace(/["'`“”\s\p{Cf}]/gu, "");
}

/** A leading underscore or minus and a flag's case carry meaning: neither `_id` nor `-id` is `id`, nor is `-a` `-A`. */
export function foldKey(key: string): string {
  if (ALREADY_FOLDED.test(key)) return key;
  const bare = /^[\w-]*$/.test(key) ? key : withoutMarkup(key);
  return /^-[a-z]$/i.test(bare) ? bare : bare.toLowerCase().replace(/^--|(?!^)[_-]|[:=]$/g, "");
}
