import { printable } from "../text/display.js";

export type Cell = string | number;

function csvCell(cell: Cell): string {
  if (typeof cell === "number") return String(cell);
  // A spreadsheet runs a cell that starts like a formula, and may split on semicolons.
  const text = printable(cell).replace(/^\s*[=+\-@＝＋－＠]/, "'$&");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function formatCsv(header: string[], rows: Cell[][]): string {
  return [header, ...rows].map((row) => `${row.map(csvCell).join(",")}\r\n`).join("");
}

/** As sizes are written in options: `32k`. */
export function tokenSize(tokens: number): string {
  if (tokens < 1000) return String(tokens);
  return tokens < 999_500 ? `${Math.round(tokens / 1000)}k` : `${Number((tokens / 1_000_000).toFixed(1))}M`;
}

/** Only none is 0%, and only all is 100%. */
export function percent(share: number): string {
  if (share <= 0 || share >= 1) return `${Math.round(100 * share)}%`;
  return `${Math.min(99.9, Math.max(0.1, 100 * share)).toFixed(share < 0.1 || share > 0.99 ? 1 : 0)}%`;
}
