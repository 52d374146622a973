// Reads CSV and TSV files, as a database or a spreadsheet saves them.

import { pipeline } from "node:stream";
import type { Bytes } from "./bytes.js";
import type { ParsedItem } from "./parsed-item.js";
import { MAX_RECORD_BYTES } from "./records.js";

const DELIMITERS = [",", ";", "\t"];
/** The header must be within this many lines of the top. A title and empty rows may come before it. */
const HEADER_WITHIN = 20;
const MAX_HEAD = 64 * 1024;
/** The ways in which databases write null. */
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

/** Whether we have read enough of a file to tell if it is a table. */
export function isEnoughToFindHeader(head: Buffer): boolean {
  return startsAsJson(head) || head.length >= MAX_HEAD || linesOf(head).length > HEADER_WITHIN;
}

/** Finds the lines that could be a header, which is any line with two or more names and no JSON. */
export function headersIn(head: Buffer): CsvHeader[] {
  const lines = startsAsJson(head) ? [] : linesOf(head).slice(0, HEADER_WITHIN);
  return lines.flatMap((text, index) =>
    DELIMITERS.flatMap((delimiter) => {
      const names = text.split(delimiter).map(unquoted);
      const isHeader = names.filter(Boolean).length > 1 && names.every((name) => /^[^{}\0]{0,400}$/.test(name));
      return isHeader ? [{ line: index + 1, delimiter, names }] : [];
    }),
  );
}

function unquoted(cell: string): string {
  return cell
    .trim()
    .replace(/^"(.*)"$/, "$1")
    .trim();
}

/** Yields the rows below the header. Each is an object that leaves out its empty cells. */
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
    // TSV is written without quoting, so a cell may start with a quote that is never closed.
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
  const rows: AsyncIterable<{ record: string[]; raw: string }> = pipeline(bytes, parser, () => {});
  for await (const { record, raw } of rows) {
    const cells = record.map((cell) => cell.trim());
    const isHeaderAgain = cells.every((cell, index) => cell.toLowerCase() === names[index]?.toLowerCase());
    if (line > headerLine && cells.some(Boolean) && !isHeaderAgain)
      items.push(swallowsRows(cells, names, delimiter) ? { line, ...OPEN_QUOTE } : rowOf(cells, names, line));
    line += raw.match(/\r\n?|\n/g)?.length ?? 0;
    if (parser.readableLength === 0) yield items.splice(0);
  }
  // A log that is still being written may end in the middle of its last row. That is not damage, because no other row
  // is lost.
  const isDamage = parser.info.lines > line;
  yield broken ? [...items, { line, ...OPEN_QUOTE, isDamage }] : items;
}

/**
 * Detects a stray quote that a later row's quote has closed, which turns the rows in between into one cell. We
 * recognise such a cell because its lines look like this row: they have as many columns, and share a name or a flag
 * with it.
 */
function swallowsRows(cells: string[], names: string[], delimiter: string): boolean {
  const matchesThisRow = (cell: string, index: number): boolean =>
    (cell !== "" && cell === cells[index]) || (FLAG.test(cell) && FLAG.test(cells[index] ?? ""));
  const isRow = (text: string): boolean => {
    const parts = text.split(delimiter);
    return parts.length >= names.length && parts.some(matchesThisRow);
  };
  const laterLinesOf = (cell: string): string[] => cell.split(/\r\n?|\n/).slice(1);
  return cells.some((cell) => /[\r\n]/.test(cell) && laterLinesOf(cell).some(isRow));
}

function rowOf(cells: string[], names: string[], line: number): ParsedItem {
  if (cells.slice(names.length).some(Boolean))
    return { line, reason: "more cells than the header has: is a quote missing?" };
  const entries = cells.flatMap((cell, index) => (ABSENT.has(cell) ? [] : [[names[index], cell]]));
  return { value: Object.fromEntries(entries), line, array: 0 };
}
