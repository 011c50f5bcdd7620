import type { RawArgument } from "../types.js";
import type { Cursor } from "./cursor.js";
import { BrokenCall, sticky } from "./cursor.js";

/** A key within a tag. Schemas have keys such as `$filter`, `page[size]` and `año`. */
export const TAG_KEY = String.raw`[^<>"“”'\n]{1,128}`;

/** Such as one named after the key. It may as well be the end of a document. */
const GARBLED_CLOSER = /<\/[^<>]*>?$/;

/** How a format marks its raw values. All are sources of regular expressions. */
export interface ValueTags {
  opener: string;
  closer: string;
  /** What ends a value once no closer is left in the reply, so that no longer reading of it is possible. */
  lastResort?: string;
  /** What a value may not hold. By default, an opener. */
  ownMarkup?: string;
  /** What ends the call. */
  end: string;
  toArgument(opener: RegExpExecArray, text: string): RawArgument;
}

/** A reader of one call's values, up to and with its end. A raw value cannot escape its own tags, so it may hold none. */
export function taggedValuesReader(tags: ValueTags): (cursor: Cursor) => RawArgument[] {
  const [opener, end] = [sticky(tags.opener), sticky(tags.end)];
  const [closer, lastResort] = [new RegExp(tags.closer, "g"), new RegExp(tags.lastResort ?? tags.closer, "g")];
  const ownMarkup = new RegExp(tags.ownMarkup ?? tags.opener);
  return (cursor) => {
    const values: RawArgument[] = [];
    // Without its end a call may have had more values, such as `dry_run`.
    while (!cursor.take(end)) {
      const tag = cursor.need(opener, "a value's opening tag, or the call's closing tag,");
      const isUnclosed = cursor.isWithout(closer);
      const text = cursor.until(isUnclosed ? lastResort : closer);
      if (isUnclosed && GARBLED_CLOSER.test(text.trimEnd().slice(-140)))
        throw new BrokenCall("a value is closed by another tag than its own");
      if (ownMarkup.test(text)) throw new BrokenCall("a value holds the call's own markup, so its end is not sure");
      values.push(tags.toArgument(tag, text));
    }
    return values;
  };
}
