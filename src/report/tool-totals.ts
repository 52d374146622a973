// A tool as gates and comparisons see it: its groups summed.
import type { Counts } from "../core/counts.js";
import { failedCalls, type ReportedCause, type ToolRow } from "./schema.js";

export interface ToolTotal extends Counts {
  retries: number;
  failedRetries: number;
  /** The largest of its groups'. */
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

/** A broken tool has few first tries, because its calls become retries. So failed calls are enough to judge it. */
export function isJudged(total: ToolTotal, minSamples: number): boolean {
  const least = Math.max(minSamples, 1);
  return total.firstTries >= least || failedCalls(total) >= least;
}

/** Next to nothing succeeds, retries included. One stuck loop in a tool that mostly works is not that. */
export function isDead(total: ToolTotal, minSamples: number): boolean {
  const calls = total.firstTries + total.retries;
  const mostlyWorks = total.firstTries >= Math.max(minSamples, 1) && 2 * total.successes >= total.firstTries;
  return isJudged(total, minSamples) && 10 * (calls - failedCalls(total)) <= calls && !mostlyWorks;
}
