import { BLAME_NAMES } from "../../core/outcome.js";
import { toCsv } from "../../render/csv.js";
import type { ToolRow } from "../../report/types.js";

export function tableCsv(rows: ToolRow[]): Promise<string> {
  return toCsv(rows, {
    tool: (row) => row.tool,
    group: (row) => row.group,
    ranked: (row) => row.ranked,
    firstTries: (row) => row.firstTries,
    successes: (row) => row.successes,
    rate: (row) => row.rate,
    low: (row) => row.interval?.[0],
    high: (row) => row.interval?.[1],
    designEffect: (row) => row.designEffect,
    retries: (row) => row.retries,
    failedRetries: (row) => row.failedRetries,
    args: (row) => row.failures.args,
    error: (row) => row.failures.error,
    useful: (row) => row.failures.useful,
    verdict: (row) => row.verdict,
    finding: (row) => row.finding?.pattern,
    findingCount: (row) => row.finding?.count,
    lead: (row) => row.lead,
    ...Object.fromEntries(BLAME_NAMES.map((blame) => [blame, (row: ToolRow) => row.blame?.[blame]])),
    hidden: (row) => row.hidden,
  });
}
