import { isPeriod } from "../../core/labels.js";
import type { Column, Tone } from "../../render/page.js";
import type { ToolRow } from "../../report/types.js";
import { alphabetical } from "../../text/words.js";

// What the table for a person and the table for a pipe have in common.

export const GOOD_RATE = 0.8;

export function rateTone({ rate, ranked }: ToolRow): Tone {
  if (rate === null || !ranked) return "dim";
  if (rate >= GOOD_RATE) return "good";
  return rate > 0.5 ? "warn" : "bad";
}

export function groupColumn(by: string | undefined): Column[] {
  return by ? [{ title: by, kind: isPeriod(by) ? "figure" : "name" }] : [];
}

/** Unless an order was asked for, a tool's groups stay together and in order, so that they can be compared. */
export function groupsTogether(rows: ToolRow[]): ToolRow[] {
  const place = new Map(rows.map((row, index): [string, number] => [row.tool, index]).reverse());
  const byTool = (a: ToolRow, b: ToolRow): number => (place.get(a.tool) ?? 0) - (place.get(b.tool) ?? 0);
  return rows.toSorted(
    (a, b) => Number(b.ranked) - Number(a.ranked) || byTool(a, b) || alphabetical(a.group ?? "", b.group ?? ""),
  );
}
