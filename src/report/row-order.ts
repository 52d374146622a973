import type { Sort } from "../core/options/types.js";
import { alphabetical } from "../text/words.js";
import { failedCalls } from "./tool-totals.js";
import type { ToolRow } from "./types.js";

// The order of a report's rows, as `--sort` asks for it.

/** A row with a lower key comes first. */
const SORT_KEYS: Record<Sort, (row: ToolRow) => number> = {
  calls: (row) => -row.firstTries,
  rate: (row) => row.rate ?? 1,
  failures: (row) => row.successes - row.firstTries,
  name: () => 0,
};

export function rowOrder(sort: Sort = "calls"): (a: ToolRow, b: ToolRow) => number {
  // The rate of an unranked tool rests on too few calls to sort by, so those are sorted by their failed calls.
  const key = (row: ToolRow): number => (row.ranked || sort === "name" ? SORT_KEYS[sort](row) : -failedCalls(row));
  return (a, b) =>
    Number(b.ranked) - Number(a.ranked) ||
    key(a) - key(b) ||
    alphabetical(a.tool, b.tool) ||
    alphabetical(a.group ?? "", b.group ?? "");
}

/**
 * Under `--by api_key`, each group's name is a secret. We replace it with a number, so that the groups can still be
 * told apart.
 */
export function numberSecretGroups(rows: ToolRow[]): void {
  const numbers = new Map<string, number>();
  for (const row of rows) {
    if (row.group === null) continue;
    if (!numbers.has(row.group)) numbers.set(row.group, numbers.size + 1);
    row.group = `<secret> ${numbers.get(row.group)}`;
  }
}
