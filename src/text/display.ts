/** Cuts text to `limit` characters, ellipsis included, without splitting a surrogate pair. */
export function clip(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** The start and the end of a text: an error names its place first and its cause last. */
export function bothEnds(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const end = text.slice(-Math.ceil(limit / 2)).replace(/^[\udc00-\udfff]/, "");
  return `${clip(text, Math.floor(limit / 2))}\n…${end}`;
}

/** Shows control and direction-changing characters as escapes, so that text cannot steer a terminal. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function errorText(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function quoteKey(key: string): string {
  return `\`${clip(key, 60)}\``;
}

const NAME_LIST_LENGTH = 300;

/** As many whole names as fit a line or three, and how many are left. */
export function nameList(names: Iterable<string>): string {
  const all = [...names];
  let length = 0;
  const shown = all
    .slice(0, NAME_LIST_LENGTH)
    .map((name) => clip(name, 100))
    .filter((name) => {
      length += name.length + 2;
      return length <= NAME_LIST_LENGTH;
    });
  return shown.join(", ") + (shown.length < all.length ? ` and ${all.length - shown.length} more` : "");
}
