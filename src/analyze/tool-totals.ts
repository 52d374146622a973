// A tool as gates and comparisons see it: its groups summed.

import type { Counts } from "../model/counts.js";
import type { ReportedCause, Row } from "../model/report.js";
import { failedCalls } from "../model/report.js";

export interface ToolTotal extends Counts {
  failedRetries: number;
  /** The largest of its groups'. */
  designEffect: number;
  causes: ReportedCause[];
}

export function totalsByTool(rows: Row[]): Map<string, ToolTotal> {
  const totals = new Map<string, ToolTotal>();
  for (const row of rows) {
    const total = totals.get(row.tool) ?? {
      firstTries: 0,
      successes: 0,
      failedRetries: 0,
      designEffect: 1,
      causes: [],
    };
    total.firstTries += row.firstTries;
    total.successes += row.successes;
    total.failedRetries += row.failedRetries;
    total.designEffect = Math.max(total.designEffect, row.designEffect);
    total.causes.push(...row.causes);
    totals.set(row.tool, total);
  }
  return totals;
}

/** A broken tool has few first tries, because its calls become retries. So failed calls are enough to judge it. */
export function isJudged(total: ToolTotal, minSamples: number): boolean {
  return total.firstTries > 0 && (total.firstTries >= minSamples || failedCalls(total) >= minSamples);
}
