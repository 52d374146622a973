import type { Paint } from "./colour.js";
import { printable } from "./escape.js";
import { type Cell, type Column, joinBlocks } from "./page.js";

// Draws the main table for a pipe: one header, and then one whole line for each row, which starts with the tool's name.

/** A name that is longer than this is still written in full, but it does not widen its column for the other rows. */
const MAX_PADDING = 48;

export interface PlainTable {
  columns: Column[];
  rows: Cell[][];
  /** Footnotes never name a tool, so that `grep TOOL` finds only that tool's row. */
  footnotes: string[];
}

export async function plainText({ columns, rows, footnotes }: PlainTable, paint: Paint): Promise<string> {
  const lines = [columns.map(({ title }): Cell => ({ text: title })), ...rows].map((cells) =>
    cells.map(({ text, tone }) => ({ text: printable(text), tone })),
  );
  const textsByColumn = columns.map((_, index) => lines.map((cells) => cells[index]?.text ?? ""));
  // The last column needs no padding.
  const paddedColumns = textsByColumn.slice(0, -1);
  const widthOf = await widthFunction(paddedColumns.flat());
  const widest = (texts: string[]): number => texts.reduce((width, text) => Math.max(width, widthOf(text)), 0);
  const widths = paddedColumns.map((texts) => Math.min(MAX_PADDING, widest(texts)));

  const padCell = ({ text, tone }: Cell, index: number): string => {
    const padding = " ".repeat(Math.max(0, (widths[index] ?? 0) - widthOf(text)));
    return columns[index]?.kind === "figure" ? padding + paint(text, tone) : text + padding;
  };
  const table = lines.map((cells) => cells.map(padCell).join("  ").trimEnd());

  return joinBlocks([rows.length > 0 ? table : [], footnotes.map(printable)]);
}

/** Loading string-width's Unicode tables takes as long as the rest of a small run, and ASCII does not need them. */
async function widthFunction(texts: string[]): Promise<(text: string) => number> {
  if (texts.every((text) => /^[ -~]*$/.test(text))) return (text) => text.length;
  const { default: stringWidth } = await import("string-width");
  return (text) => stringWidth(text.slice(0, 4 * MAX_PADDING));
}
