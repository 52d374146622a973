// Draws a page's table as text.

import CliTable from "cli-table3";
import { serverOf } from "../core/labels.js";
import type { Paint } from "./colour.js";
import { type FittedColumn, fitColumns, GAP } from "./fit.js";
import type { Cell, Row, Table, Tone } from "./page.js";
import { cut, wrap } from "./wrap.js";

/** cli-table3 takes time that grows with the square of the number of rows, so we give it a few at a time. */
const ROWS_AT_A_TIME = 25;
const BORDERS =
  "top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid";
const NO_BORDERS = { ...Object.fromEntries(BORDERS.split(" ").map((name) => [name, ""])), middle: " ".repeat(GAP) };
/** From one eighth of a character to seven eighths. */
const PART_BLOCKS = "▏▎▍▌▋▊▉";

export function tableLines({ columns, sections }: Table, { width, paint }: { width: number; paint: Paint }): string[] {
  const allRows = sections.flatMap(({ rows }) => rows);
  const fitted = fitColumns(columns, allRows, width);
  const draw = (rows: Row[]): string[] =>
    aligned(
      rows.map(({ cells }) => fitted.map((column) => cellText(cells[column.index], column, paint))),
      fitted,
    );
  const header =
    allRows.length > 0 ? draw([{ cells: columns.map(({ title }) => ({ text: title, tone: "dim" })) }]) : [];
  return sections.flatMap(({ title, rows, folded }, index) => [
    ...(index > 0 ? [""] : []),
    ...(title ? wrap(title, width) : []),
    ...(index === 0 ? header : []),
    ...draw(rows),
    ...(folded ? wrap(folded.sentence, width).map((line) => paint(line, "dim")) : []),
  ]);
}

function aligned(rows: string[][], columns: FittedColumn[]): string[] {
  const lines: string[] = [];
  for (let start = 0; start < rows.length; start += ROWS_AT_A_TIME) {
    const table = new CliTable({
      chars: NO_BORDERS,
      style: { head: [], border: [], "padding-left": 0, "padding-right": 0 },
      colWidths: columns.map(({ width }) => width),
      colAligns: columns.map(({ kind }) => (kind === "figure" ? "right" : "left")),
    });
    table.push(...rows.slice(start, start + ROWS_AT_A_TIME));
    lines.push(
      ...table
        .toString()
        .split("\n")
        .map((line) => line.trimEnd()),
    );
  }
  return lines;
}

function cellText({ text = "", tone, mark }: Partial<Cell> = {}, { kind, width }: FittedColumn, paint: Paint): string {
  if (mark) return bar(mark.rate, width, tone, paint);
  if (kind !== "name") return paint(cut(text, width), tone);
  // The tools of one MCP server differ only at the end of their names.
  return paint(cut(text, width, serverOf(text) ? "start" : "middle"), tone);
}

/** A bar is full or empty only when the rate is. */
function bar(rate: number, width: number, tone: Tone | undefined, paint: Paint): string {
  const most = 8 * width;
  const eighths = rate > 0 && rate < 1 ? Math.min(Math.max(Math.round(rate * most), 1), most - 4) : rate * most;
  const filled = "█".repeat(Math.floor(eighths / 8)) + (PART_BLOCKS[(eighths % 8) - 1] ?? "");
  return paint(filled, tone) + paint("·".repeat(width - filled.length), "dim");
}
