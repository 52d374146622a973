import type { LogPosition } from "../core/call.js";
import { printable } from "./escape.js";
import { placeText } from "./figures.js";

// Writes a list as CSV, with unrounded numbers, and with no text that a spreadsheet would run as a formula.

export type CsvValue = string | number | boolean | null | undefined;

/** `columns` maps each column's title to the function that gets its value from an item. */
export async function toCsv<Item>(items: Item[], columns: Record<string, (item: Item) => CsvValue>): Promise<string> {
  const { stringify } = await import("csv-stringify/sync");
  const safe = (value: CsvValue): CsvValue => (typeof value === "string" ? printable(value) : value);
  const records = items.map((item) => Object.values(columns).map((get) => safe(get(item))));
  return stringify([Object.keys(columns), ...records], { escape_formulas: true, cast: { boolean: String } });
}

/** Puts several counted things in one cell: `timeout (3) | not found (1)`. */
export function countsCell(causes: { pattern: string; count: number }[] = []): string {
  return causes.map(({ pattern, count }) => `${pattern} (${count})`).join(" | ");
}

/** Puts several places in one cell: `a.jsonl:3 | b.jsonl:7`. */
export function placesCell(places: LogPosition[]): string {
  return places.map(placeText).join(" | ");
}
