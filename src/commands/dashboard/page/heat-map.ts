import type { Overview } from "./api.js";
import { button, type Child, type Choose, html, shaded, table } from "./dom.js";
import { count, failedText, percent, plural, slipsText } from "./format.js";

type Pair = Overview["pairs"][number];

const MOVES: Record<string, [rows: number, columns: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** Each tool's pairs, the worst first. A tool is as bad as its worst pair. */
export function pairsByTool(pairs: Pair[]): Pair[][] {
  const tools = new Map<string, Pair[]>();
  for (const pair of pairs.toSorted((a, b) => b.lowestRate - a.lowestRate || b.lowestFailureRate - a.lowestFailureRate))
    tools.set(pair.tool, [...(tools.get(pair.tool) ?? []), pair]);
  return [...tools.values()];
}

function cellView(pair: Pair, isTabStop: boolean, drill: Choose): HTMLElement {
  const { model, tool, checked, rising } = pair;
  const rate = percent(pair.malformedRate);
  const state =
    checked === 0 ? `${plural(pair.calls, "call")} unchecked` : `${rate} of ${plural(checked, "call")} malformed`;
  const label = `${model}, ${tool}: ${state}${rising ? ", rising" : ""}; ${slipsText(pair)} slips, ${failedText(pair)}`;
  const opener = button(
    JSON.stringify([model, tool]),
    { class: "cell", "aria-label": label, title: label, tabindex: isTabStop ? 0 : -1 },
    () => drill({ model, tool }),
    rising && "▲ ",
    slipsText(pair),
    html("small", {}, ` of ${count(pair.calls)}`),
    html("small", { class: "own-line" }, ` ${failedText(pair)}`),
  );
  return html("td", {}, shaded(opener, pair.lowestRate));
}

/** Tab stops once in each row, and the arrow keys reach the other cells. */
function moveFocus(event: KeyboardEvent): void {
  const [rows, columns] = MOVES[event.key] ?? [];
  const from = (event.target as Element).closest("td");
  if (!from || rows === undefined || columns === undefined) return;
  event.preventDefault();
  const grid = (from.closest("table") as HTMLTableElement).rows;
  const { rowIndex } = from.parentElement as HTMLTableRowElement;
  for (let steps = 1; ; steps++) {
    const cell = grid[rowIndex + steps * rows]?.cells[from.cellIndex + steps * columns];
    const target = cell?.querySelector("button");
    if (cell && !target) continue;
    target?.focus();
    target?.scrollIntoView({ block: "nearest", inline: "nearest" });
    return;
  }
}

/** `models` gives the order of the columns. One that has called none of these tools gets none. */
export function heatMapView(tools: Pair[][], models: string[], drill: Choose): Child[] {
  const callers = new Set(tools.flat().map(({ model }) => model));
  const columns = models.filter((model) => callers.has(model));
  const map = table(
    "Slips and failures by model and tool",
    ["Tool", ...columns],
    tools.map((pairs) => [
      pairs[0]?.tool ?? "",
      ...columns.map((model) => {
        const pair = pairs.find((candidate) => candidate.model === model);
        return pair ? cellView(pair, pair === pairs[0], drill) : html("td", { class: "blank" });
      }),
    ]),
  );
  map.addEventListener("keydown", moveFocus);
  return [map];
}
