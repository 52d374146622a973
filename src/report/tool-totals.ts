// Sums the rows of each tool. Gates and comparisons judge whole tools, even if `--by` has split them into groups.
import type { Counts } from "../core/counts.js";
import type { ReportedCause, ToolRow } from "./types.js";

export interface ToolTotal extends Counts {
  retries: number;
  failedRetries: number;
  /** The largest design effect among the tool's groups. */
  designEffect: number;
  causes: ReportedCause[];
}

export function totalsByTool(rows: ToolRow[]): Map<string, ToolTotal> {
  const totals = new Map<string, ToolTotal>();
  for (const row of rows) {
    const total = totals.get(row.tool) ?? {
      firstTries: 0,
      successes: 0,
      retries: 0,
      failedRetries: 0,
      designEffect: 1,
      causes: [],
    };
    total.firstTries += row.firstTries;
    total.successes += row.successes;
    total.retries += row.retries;
    total.failedRetries += row.failedRetries;
    total.designEffect = Math.max(total.designEffect, row.designEffect);
    total.causes.push(...row.causes);
    totals.set(row.tool, total);
  }
  return totals;
}

/**
 * Whether there are enough calls to judge the tool. A broken tool has few first tries, because most of its calls are
 * retries, so enough failed calls will do too.
 */
export function isJudged(total: ToolTotal, minSamples: number): boolean {
  const least = Math.max(minSamples, 1);
  return total.firstTries >= least || failedCalls(total) >= least;
}

/**
 * Whether almost every call fails, retries included. A tool that mostly works is not dead because of one stuck loop.
 */
export function isDead(total: ToolTotal, minSamples: number): boolean {
  const calls = total.firstTries + total.retries;
  const mostlyWorks = total.firstTries >= Math.max(minSamples, 1) && 2 * total.successes >= total.firstTries;
  return isJudged(total, minSamples) && 10 * (calls - failedCalls(total)) <= calls && !mostlyWorks;
}

/** The number of calls that failed, first tries and retries together. */
export function failedCalls(row: Pick<ToolRow, "firstTries" | "successes" | "failedRetries">): number {
  return row.firstTries - row.successes + row.failedRetries;
}
