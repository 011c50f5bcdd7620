import stringWidth from "string-width";
import { clip, printable } from "../text/display.js";
import type { Cell } from "./cells.js";

/** What a report may take up, so that it fits any terminal. */
const LINE_WIDTH = 80;
const GAP = "  ";
const MAX_CELL = 64;

/** In a terminal's columns, of which most Chinese characters and emoji take two. */
const widthOf = (text: string): number => stringWidth(text);

const widest = (texts: string[]): number => texts.reduce((width, text) => Math.max(width, widthOf(text)), 0);

function padded(text: string, width: number, side: "start" | "end" = "end"): string {
  const padding = " ".repeat(Math.max(0, width - widthOf(text)));
  return side === "start" ? padding + text : text + padding;
}

/** Aligned columns for a terminal. Numbers, sizes and percentages go to the right. */
export function formatTable(header: string[], rows: Cell[][], maxCell = MAX_CELL): string {
  const texts = [header, ...rows].map((row) => row.map((cell) => clip(printable(String(cell)), maxCell)));
  const columns = header.map((_, index) => ({
    width: widest(texts.map((row) => row[index] ?? "")),
    isNumeric: rows.every(
      (row) => typeof row[index] === "number" || /^(?:[<>]?[\d.]+[%kM]?|-)$/.test(String(row[index])),
    ),
  }));
  const align = (text: string, index: number): string =>
    padded(text, columns[index]?.width ?? 0, columns[index]?.isNumeric ? "start" : "end");
  return texts.map((row) => row.map(align).join(GAP).trimEnd()).join("\n");
}

/** Breaks a line at spaces, and inside a word only if that is longer than a line. All parts keep its indent. */
export function wrapped(line: string): string[] {
  const text = printable(line);
  if (widthOf(text) <= LINE_WIDTH) return [text];
  const indent = /^ {0,8}/.exec(text)?.[0] ?? "";
  const room = LINE_WIDTH - indent.length;
  const pieces = (text.match(/\S+ */g) ?? []).flatMap((word) =>
    widthOf(word.trimEnd()) > room ? Array.from(new Intl.Segmenter().segment(word), ({ segment }) => segment) : [word],
  );
  const lines = [""];
  for (const piece of pieces) {
    if (widthOf(lines.at(-1) + piece.trimEnd()) > room) lines.push(piece);
    else lines[lines.length - 1] += piece;
  }
  return lines.map((part) => indent + part.trimEnd());
}

export interface NamedRow {
  names: string[];
  figures: Cell[];
  /** Goes on lines of its own below the row. */
  details?: string;
}

interface Line {
  label: string;
  row?: NamedRow;
}

function sideBySide(rows: NamedRow[]): Line[] {
  const widths = (rows[0]?.names ?? []).map((_, index) => widest(rows.map(({ names }) => names[index] ?? "")));
  const align = (name: string, index: number): string => padded(name, widths[index] ?? 0);
  return rows.map((row) => ({ label: row.names.map(align).join(GAP).trimEnd(), row }));
}

/** Each first name is a heading, where its first row would have been. */
function underHeadings([header, ...rows]: NamedRow[]): Line[] {
  const groups = new Map<string, Line[]>();
  for (const row of rows) {
    const [heading = "", ...rest] = row.names;
    const lines = groups.get(heading) ?? [{ label: heading }];
    lines.push({ label: GAP + rest.join(GAP), row });
    groups.set(heading, lines);
  }
  return [{ label: header?.names.join(" and ") ?? "", ...(header && { row: header }) }, ...[...groups.values()].flat()];
}

/** A table that fits a line whatever its names, and cuts none. One that is too long goes above its figures. */
export function formatNamedRows(header: NamedRow, body: NamedRow[]): string {
  const rows = [header, ...body].map((row) => ({ ...row, names: row.names.map(printable) }));
  const texts = formatTable(
    header.figures.map(String),
    body.map((row) => row.figures),
  ).split("\n");
  const figures = new Map<NamedRow, string | undefined>(rows.map((row, index) => [row, texts[index]]));
  const room = LINE_WIDTH - widthOf(texts[0] ?? "") - GAP.length;
  const fits = ({ label }: Line): boolean => widthOf(label) <= room;
  const plain = sideBySide(rows);
  const lines = header.names.length === 1 || plain.every(fits) ? plain : underHeadings(rows);
  const width = Math.min(room, widest(lines.map(({ label }) => label)));
  const indent = lines === plain ? GAP : GAP + GAP;
  return lines
    .flatMap((line) => {
      const { label, row } = line;
      if (!row) return wrapped(label);
      return [
        ...(fits(line) ? [] : wrapped(label)),
        padded(fits(line) ? label : "", width) + GAP + figures.get(row),
        ...(row.details ? wrapped(indent + row.details) : []),
      ];
    })
    .join("\n");
}
