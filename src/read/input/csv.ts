// CSV and TSV -> records, as a database or a spreadsheet saves them.

import { pipeline } from "node:stream";
import type { Bytes } from "./bytes.js";
import type { ParsedItem } from "./parsed-item.js";
import { MAX_RECORD_BYTES } from "./records.js";

const DELIMITERS = [",", ";", "\t"];
/** A title and empty rows may stand above the header. */
const HEADER_WITHIN = 20;
const MAX_HEAD = 64 * 1024;
/** How databases write null. */
const ABSENT = new Set(["", "NULL", "\\N"]);

const FLAG = /^(?:true|false|[tf01])$/i;
const OPEN_QUOTE = { reason: "an open quote swallows the rows after it", isDamage: true };

export interface CsvHeader {
  line: number;
  delimiter: string;
  names: string[];
}

function linesOf(head: Buffer): string[] {
  return new TextDecoder().decode(head.subarray(0, MAX_HEAD)).split(/\r\n?|\n/);
}

const startsAsJson = (head: Buffer): boolean => /^\s*[[{]/.test(head.toString("utf8", 0, 100));

/** Whether this much of a file shows if it is a table. */
export function isEnoughToFindHeader(head: Buffer): boolean {
  return startsAsJson(head) || head.length >= MAX_HEAD || linesOf(head).length > HEADER_WITHIN;
}

/** The lines that could be a header: two or more names, and no JSON. */
export function headersIn(head: Buffer): CsvHeader[] {
  const lines = startsAsJson(head) ? [] : linesOf(head).slice(0, HEADER_WITHIN);
  return lines.flatMap((text, index) =>
    DELIMITERS.flatMap((delimiter) => {
      const names = text.split(delimiter).map((cell) =>
        cell
          .trim()
          .replace(/^"(.*)"$/, "$1")
          .trim(),
      );
      const isHeader = names.filter(Boolean).length > 1 && names.every((name) => /^[^{}\0]{0,400}$/.test(name));
      return isHeader ? [{ line: index + 1, delimiter, names }] : [];
    }),
  );
}

/** The rows below the header, each as an object without its empty cells. */
export async function* csvRecords(
  bytes: Bytes,
  { line: headerLine, delimiter, names }: CsvHeader,
): AsyncIterable<ParsedItem[]> {
  const { parse } = await import("csv-parse");
  const items: ParsedItem[] = [];
  const parser = parse({
    delimiter,
    record_delimiter: ["\r\n", "\n", "\r"],
    bom: true,
    raw: true,
    // Tabs are written without quoting, so a cell may start with a quote that nothing closes.
    relax_quotes: true,
    relax_column_count: true,
    skip_records_with_error: true,
    max_record_size: MAX_RECORD_BYTES,
  });
  let line = 1;
  let broken = false;
  parser.on("skip", () => {
    broken = true;
  });
  for await (const { record, raw } of pipeline(bytes, parser, () => {}) as AsyncIterable<{
    record: string[];
    raw: string;
  }>) {
    const cells = record.map((cell) => cell.trim());
    const isHeaderAgain = cells.every((cell, index) => cell.toLowerCase() === names[index]?.toLowerCase());
    if (line > headerLine && cells.some(Boolean) && !isHeaderAgain)
      items.push(swallowsRows(cells, names, delimiter) ? { line, ...OPEN_QUOTE } : rowOf(cells, names, line));
    line += raw.match(/\r\n?|\n/g)?.length ?? 0;
    if (parser.readableLength === 0) yield items.splice(0);
  }
  // A log that is still being written may end in the middle of its last row, which loses no other.
  const isDamage = parser.info.lines > line;
  yield broken ? [...items, { line, ...OPEN_QUOTE, isDamage }] : items;
}

/** A stray quote is closed by some later row's, and the rows between become one cell. They have this row's flag or name. */
function swallowsRows(cells: string[], names: string[], delimiter: string): boolean {
  const matchesThisRow = (cell: string, index: number): boolean =>
    (cell !== "" && cell === cells[index]) || (FLAG.test(cell) && FLAG.test(cells[index] ?? ""));
  const isRow = (text: string): boolean => {
    const parts = text.split(delimiter);
    return parts.length >= names.length && parts.some(matchesThisRow);
  };
  return cells.some(
    (cell) =>
      /[\r\n]/.test(cell) &&
      cell
        .split(/\r\n?|\n/)
        .slice(1)
        .some(isRow),
  );
}

function rowOf(cells: string[], names: string[], line: number): ParsedItem {
  if (cells.slice(names.length).some(Boolean))
    return { line, reason: "more cells than the header has: is a quote missing?" };
  const entries = cells.flatMap((cell, index) => (ABSENT.has(cell) ? [] : [[names[index], cell]]));
  return { value: Object.fromEntries(entries), line, array: 0 };
}
