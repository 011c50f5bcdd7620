import { diffArrays } from "diff";
import { format } from "jsonc-parser";
import { isContainer, tryParseJson } from "../json/values.js";
import { argumentsLimitProblem } from "../mender/limits.js";
import { rewriteJson } from "../syntax/rewrite.js";
import { clip } from "../text/display.js";

export interface DiffLine {
  mark: " " | "-" | "+";
  text: string;
}

/** The search for the shortest diff is quadratic in the changes. Past this many, all between the equal ends is replaced. */
const MAX_CHANGES = 1000;

function spellsContainer(text: string): boolean {
  return isContainer(tryParseJson(text));
}

/** Only the spaces change: a long number keeps its digits, and a repeated key stays. */
function indented(json: string): string {
  let text = "";
  let from = 0;
  // jsonc-parser's own `applyEdits` copies the whole text for each edit.
  for (const { offset, length, content } of format(json, undefined, { insertSpaces: true, tabSize: 2, eol: "\n" })) {
    text += json.slice(from, offset) + content;
    from = offset + length;
  }
  return text + json.slice(from);
}

/** `source` is the text that parsed arguments may have come from, and gives their numbers' digits. */
function linesOf(args: unknown, source?: string): string[] {
  if (argumentsLimitProblem(args)) return ["(over the size limits)"];
  if (typeof args === "string") return (spellsContainer(args) ? indented(args.trim()) : args).split(/\r?\n/);
  if (source === undefined) return JSON.stringify(args ?? null, null, 2).split("\n");
  return indented(rewriteJson(source, args)).split("\n");
}

/** A line does not differ merely for being last, or for how it escapes a character. */
function meaningOf(line: string): string {
  return line.replace(/,$/, "").replace(/\\(?:u[\da-fA-F]{4}|.)/g, (escaped) => {
    const character = tryParseJson(`"${escaped}"`);
    return character === undefined ? escaped : JSON.stringify(character).slice(1, -1);
  });
}

function diffLines(before: string[], after: string[]): DiffLine[] {
  const [old, now] = [before.map(meaningOf), after.map(meaningOf)];
  const shorter = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === now[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const [removed, added] = [old.slice(head, old.length - tail), now.slice(head, now.length - tail)];
  const runs: { count: number; added?: boolean; removed?: boolean }[] = [
    { count: head },
    ...(diffArrays(removed, added, { maxEditLength: MAX_CHANGES }) ?? [
      { count: removed.length, removed: true },
      { count: added.length, added: true },
    ]),
    { count: tail },
  ];
  let [inBefore, inAfter] = [0, 0];
  return runs.flatMap((run) => {
    const mark = run.added ? "+" : run.removed ? "-" : " ";
    const texts = run.removed
      ? before.slice(inBefore, inBefore + run.count)
      : after.slice(inAfter, inAfter + run.count);
    if (!run.added) inBefore += run.count;
    if (!run.removed) inAfter += run.count;
    return texts.map((text): DiffLine => ({ mark, text }));
  });
}

/** Arguments before and after, line by line. With no `after`, the arguments alone. */
export function diffArguments(before: unknown, after: unknown = before, lineLength = 200): DiffLine[] {
  const isSource = typeof before === "string" && !argumentsLimitProblem(before) && spellsContainer(before);
  return diffLines(linesOf(before), linesOf(after, isSource ? before : undefined)).map(({ mark, text }) => ({
    mark,
    text: clip(text, lineLength),
  }));
}
