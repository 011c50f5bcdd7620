import type { Line } from "./api.js";
import { button, type Child, html } from "./dom.js";
import { plural } from "./format.js";

const LINE_TAGS = { " ": "span", "-": "del", "+": "ins" } as const;
/** How much shows beside a change, and how much more there must be for a fold to be worth its button. */
const LINES = { context: 3, opening: 20, worthFolding: 5 };
const CHARACTERS = { context: 120, worthFolding: 200 };

/** A button that gives way to what it hides, and hands the focus to it. */
export function fold(label: string, hidden: () => HTMLElement): HTMLElement {
  const unfold = (pressed: HTMLElement): void => {
    const content = Object.assign(hidden(), { tabIndex: -1 });
    pressed.replaceWith(content);
    content.focus({ preventScroll: true });
  };
  return button(label, { class: "fold" }, unfold, label);
}

/** An index that does not part the two halves of a character. */
function boundary(text: string, index: number): number {
  return /[\udc00-\udfff]/.test(text.charAt(index)) ? index - 1 : index;
}

function foldedText(text: string): Child[] {
  if (text.length < 2 * CHARACTERS.context + CHARACTERS.worthFolding) return [text];
  const [from, to] = [boundary(text, CHARACTERS.context), boundary(text, text.length - CHARACTERS.context)];
  const middle = fold(plural(to - from, "more character"), () => html("span", {}, text.slice(from, to)));
  return [text.slice(0, from), middle, text.slice(to)];
}

/** With `other`, the line's other form, the part that differs is marked, and so shows however long the line is. */
function lineView({ mark, text }: Line, other: string | undefined): HTMLElement {
  if (other === undefined) return html(LINE_TAGS[mark], { class: "line" }, `${mark} `, ...foldedText(text));
  const shorter = Math.min(text.length, other.length);
  let [head, tail] = [0, 0];
  while (head < shorter && text[head] === other[head]) head++;
  while (head + tail < shorter && text.at(-1 - tail) === other.at(-1 - tail)) tail++;
  const [from, to] = [boundary(text, head), boundary(text, text.length - tail)];
  return html(
    LINE_TAGS[mark],
    { class: "line" },
    `${mark} `,
    ...foldedText(text.slice(0, from)),
    to > from && html("mark", {}, ...foldedText(text.slice(from, to))),
    ...foldedText(text.slice(to)),
  );
}

function runsOf(lines: Line[]): Line[][] {
  const runs: Line[][] = [];
  for (const line of lines) {
    if (runs.at(-1)?.[0]?.mark === line.mark) runs.at(-1)?.push(line);
    else runs.push([line]);
  }
  return runs;
}

/** Changed lines always show. Long stretches of the others are folded. */
export function diffView(lines: Line[]): HTMLElement {
  const runs = runsOf(lines);
  const plain = (some: Line[]): HTMLElement[] => some.map((line) => lineView(line, undefined));
  const views = runs.flatMap((run, index) => {
    const mark = run[0]?.mark;
    if (mark !== " ") {
      const partner = runs[mark === "-" ? index + 1 : index - 1];
      const isPaired = partner?.length === run.length && partner[0]?.mark !== " ";
      return run.map((line, at) => lineView(line, isPaired ? partner[at]?.text : undefined));
    }
    const from = runs.length === 1 ? LINES.opening : index === 0 ? 0 : LINES.context;
    const to = run.length - (index === runs.length - 1 ? 0 : LINES.context);
    if (to - from < LINES.worthFolding) return plain(run);
    const middle = fold(plural(to - from, "more line"), () =>
      html("span", { class: "lines" }, ...plain(run.slice(from, to))),
    );
    return [...plain(run.slice(0, from)), middle, ...plain(run.slice(to))];
  });
  return html("pre", {}, ...views);
}
