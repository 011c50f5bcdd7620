import { clip } from "../text/display.js";

/** The start of a text, on one line. */
export function oneLine(text: string, limit: number): string {
  const start = clip(text, 4 * limit).trim();
  return clip(start.replace(/\s+/g, " "), limit);
}

/** More backticks than the text has in a row, so that nothing in it can end the span or the fence. */
function delimiter(text: string, least: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return "`".repeat(Math.max(least, longest + 1));
}

export function codeSpan(text: string): string {
  const [ticks, space] = [delimiter(text, 1), text.includes("`") ? " " : ""];
  return ticks + space + text + space + ticks;
}

export function fenced(text: string): string {
  const ticks = delimiter(text, 3);
  return `${ticks}text\n${text}\n${ticks}`;
}

/** The last items that fit into `room` characters, in their order, after a line that counts the rest. */
export function newestThatFit<Item>(items: readonly Item[], room: number, write: (item: Item) => string): string[] {
  const shown: string[] = [];
  let left = room;
  for (const item of items.toReversed()) {
    const text = write(item);
    left -= text.length + 2;
    if (left < 0 && shown.length > 0) break;
    shown.push(text);
  }
  if (shown.length < items.length) shown.push(`(${items.length - shown.length} more are left out.)\n`);
  return shown.reverse();
}
