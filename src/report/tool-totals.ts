// Sums the rows of each tool. Gates and comparisons judge whole tools, even if `--by` has split them into groups.
import type { Counts } from "../core/counts.js";
import type { Report, ReportedCause, ToolRow } from "./types.js";

export interface ToolTotal extends Counts {
  retries: number;
  failedRetries: number;
  /** The largest design effect among the tool's groups. */
  designEffect: number;
  causes: ReportedCause[];
  server: string | undefined;
  /** The most conversations that any one of its groups has, if the log names them. */
  conversations: number | undefined;
}

function emptyTotal(server: string | undefined): ToolTotal {
  return {
    firstTries: 0,
    successes: 0,
    retries: 0,
    failedRetries: 0,
    designEffect: 1,
    causes: [],
    server,
    conversations: undefined,
  };
}

/** One call in doubt is normal, such as the last call of a log that is still being written. */
const MIN_DOUBTFUL = 2;

/** For each tool with doubtful calls, what its total would be if they were all failed first tries. */
export function worstCaseTotals({ tools, doubtful }: Report): Map<string, ToolTotal> {
  const totals = totalsByTool(tools);
  const worstCases = doubtful
    .filter(({ count }) => count >= MIN_DOUBTFUL)
    .map(({ tool, server, count, okWithError, countedAsSuccesses }): [string, ToolTotal] => {
      const total = totals.get(tool) ?? emptyTotal(server);
      const firstTries = total.firstTries + count - countedAsSuccesses;
      const retries = total.retries - (okWithError - countedAsSuccesses);
      return [
        tool,
        { ...total, firstTries, retries, successes: total.successes - countedAsSuccesses, conversations: undefined },
      ];
    });
  return new Map(worstCases);
}

export function totalsByTool(rows: ToolRow[]): Map<string, ToolTotal> {
  const totals = new Map<string, ToolTotal>();
  for (const row of rows) {
    const total = totals.get(row.tool) ?? emptyTotal(row.server);
    total.conversations = row.conversations
      ? Math.max(total.conversations ?? 0, row.conversations)
      : total.conversations;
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
