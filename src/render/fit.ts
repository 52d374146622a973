// Decides how wide each column of the terminal table is. Names and the bar give way; a number never does.
import stringWidth from "string-width";
import { printable } from "./safe.js";
import type { Column, SheetRow } from "./sheet.js";

export const GAP = 2;
const BAR = 10;
const MAX_NAME = 48;
/** With less room than this beside the figures, remarks go under their row. */
const MIN_REMARK = 52;

/** What gives way, in order, and to what width. A bar of width 0 is left out. */
const CONCESSIONS: [Column["kind"], number][] = [
  ["name", 28],
  ["mark", 5],
  ["name", 18],
  ["mark", 0],
  ["name", 6],
];

export interface Fit {
  columns: (Column & { index: number; width: number })[];
  /** The room for remarks beside the figures, or 0 if they go underneath. */
  beside: number;
}

export function fit(columns: Column[], rows: SheetRow[], width: number): Fit {
  const natural = columns.map((column, index) => {
    const widths = rows.map(({ cells }) => stringWidth(printable((cells[index]?.text ?? "").slice(0, 4 * MAX_NAME))));
    const widest = widths.reduce((a, b) => Math.max(a, b), column.title.length);
    return { ...column, index, width: { mark: BAR, name: Math.min(widest, MAX_NAME), figure: widest }[column.kind] };
  });
  // One line a row is worth cutting the longest names for, and nothing more.
  const narrow = squeeze(natural, width - GAP - MIN_REMARK, CONCESSIONS.slice(0, 1));
  const beside = width - used(narrow) - GAP;
  if (beside >= MIN_REMARK && rows.some(({ remarks }) => remarks.length > 0)) return { columns: narrow, beside };
  return { columns: squeeze(natural, width, CONCESSIONS), beside: 0 };
}

function used(columns: Fit["columns"]): number {
  return columns.reduce((total, { width }) => total + (width && width + GAP), -GAP);
}

function squeeze(natural: Fit["columns"], room: number, concessions: typeof CONCESSIONS): Fit["columns"] {
  const columns = natural.map((column) => ({ ...column }));
  for (const [kind, least] of concessions) {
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
