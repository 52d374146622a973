import type { Column, Row } from "./page.js";
import { widthOf } from "./wrap.js";

// Decides how wide each column of a table is. Names and texts may shrink, but a number never does.

export const GAP = 2;
const BAR = 16;
/** A narrower terminal has no room for the bars. */
const MIN_WIDTH_FOR_BARS = 100;
const MAX_TEXT = 300;

/** The columns shrink in this order, each step down to its width. A column of width 0 is left out. */
const SHRINK_STEPS: [Column["kind"], number][] = [
  ["name", 48],
  ["text", 44],
  ["name", 26],
  ["mark", 0],
  ["text", 30],
  ["name", 22],
  ["text", 24],
  ["name", 16],
  ["text", 12],
  ["name", 6],
  ["text", 0],
];

export interface FittedColumn extends Column {
  /** Its place among the cells of a row. */
  index: number;
  width: number;
}

export function fitColumns(columns: Column[], rows: Row[], width: number): FittedColumn[] {
  const hasBars = width >= MIN_WIDTH_FOR_BARS && width < Infinity;
  const fitted = columns.map((column, index) => {
    const widest = rows.reduce(
      (most, { cells }) => Math.max(most, widthOf(cells[index]?.text ?? "")),
      widthOf(column.title),
    );
    return { ...column, index, width: column.kind === "mark" ? Number(hasBars) * BAR : Math.min(widest, MAX_TEXT) };
  });
  for (const [kind, least] of SHRINK_STEPS) {
    while (totalWidth(fitted) > width) {
      const [widest] = fitted.filter((one) => one.kind === kind && one.width > least).sort((a, b) => b.width - a.width);
      if (!widest) break;
      widest.width = least === 0 ? 0 : widest.width - 1;
    }
  }
  return fitted.filter((column) => column.width > 0);
}

function totalWidth(columns: FittedColumn[]): number {
  return columns.reduce((total, { width }) => total + (width && width + GAP), -GAP);
}
