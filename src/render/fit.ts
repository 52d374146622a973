// Decides how wide each column of the terminal table is. Names and the bar may shrink, but a number never does.

import stringWidth from "string-width";
import { printable } from "./escape.js";
import type { Column, PageRow } from "./page.js";

export const GAP = 2;
const BAR = 10;
const MAX_NAME = 48;
/** If there is less room than this beside the figures, notes go under their row. */
const MIN_NOTE_WIDTH = 52;

/** The columns shrink in this order, each step down to its width. A bar of width 0 is left out. */
const SHRINK_STEPS: [Column["kind"], number][] = [
  ["name", 28],
  ["mark", 5],
  ["name", 18],
  ["mark", 0],
  ["name", 6],
];

export interface ColumnLayout {
  columns: (Column & { index: number; width: number })[];
  /** The room for notes beside the figures, or 0 if they go underneath. */
  noteWidth: number;
}

export function fitColumns(columns: Column[], rows: PageRow[], width: number): ColumnLayout {
  const natural = columns.map((column, index) => {
    const widths = rows.map(({ cells }) => stringWidth(printable((cells[index]?.text ?? "").slice(0, 4 * MAX_NAME))));
    const widest = widths.reduce((a, b) => Math.max(a, b), column.title.length);
    return { ...column, index, width: { mark: BAR, name: Math.min(widest, MAX_NAME), figure: widest }[column.kind] };
  });
  // To fit the notes beside the figures, we will shorten the longest names, but nothing else.
  const narrow = squeeze(natural, width - GAP - MIN_NOTE_WIDTH, SHRINK_STEPS.slice(0, 1));
  const noteWidth = width - used(narrow) - GAP;
  if (noteWidth >= MIN_NOTE_WIDTH && rows.some(({ notes }) => notes.length > 0)) return { columns: narrow, noteWidth };
  return { columns: squeeze(natural, width, SHRINK_STEPS), noteWidth: 0 };
}

function used(columns: ColumnLayout["columns"]): number {
  return columns.reduce((total, { width }) => total + (width && width + GAP), -GAP);
}

function squeeze(natural: ColumnLayout["columns"], room: number, steps: typeof SHRINK_STEPS): ColumnLayout["columns"] {
  const columns = natural.map((column) => ({ ...column }));
  for (const [kind, least] of steps) {
    while (used(columns) > room) {
      const [widest] = columns
        .filter((one) => one.kind === kind && one.width > least)
        .sort((a, b) => b.width - a.width);
      if (!widest) break;
      widest.width = least === 0 ? 0 : widest.width - 1;
    }
  }
  return columns.filter(({ width }) => width > 0);
}
