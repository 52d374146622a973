// Holds each tool's rate against its threshold.

import type { Options } from "../core/options/options.js";
import type { Threshold } from "../core/options/values.js";
import { wilson } from "../core/stats.js";
import { globMatcher } from "../text/glob.js";
import type { Gate, GateCheck, Report } from "./schema.js";
import { isDead, isJudged, type ToolTotal, totalsByTool } from "./tool-totals.js";

/** Null without a threshold. */
export function checkGate(report: Report, { minRate, confident }: Pick<Options, "minRate" | "confident">): Gate | null {
  if (minRate.length === 0) return null;
  const { minSamples } = report.rule;
  const totals = [...totalsByTool(report.tools)];
  const judged = totals.filter(([, total]) => isJudged(total, minSamples)).map(([tool]) => tool);
  const thresholds = minRate.map((threshold) => ({
    ...threshold,
    matches: threshold.glob === undefined ? () => true : globMatcher([threshold.glob]),
  }));

  const tools = totals.flatMap(([tool, total]) => {
    const matching = thresholds.filter(({ matches }) => matches(tool));
    const threshold = matching.findLast(({ glob }) => glob !== undefined) ?? matching.at(-1);
    return (threshold && checkTool(tool, total, threshold, minSamples, confident)) ?? [];
  });
  const unmatched = thresholds.filter(({ matches }) => !judged.some(matches)).map(({ glob }) => glob ?? "*");
  const failed = tools.some(({ status }) => status === "fail");
  const blind = isPartlyUnread(report);
  return {
    status: failed ? "fail" : unmatched.length > 0 || blind ? "undecided" : "pass",
    confident,
    blind,
    tools,
    unmatched,
  };
}

/** The records that may have been calls. A line that only lacks `ok` may be a start event, so it is not among them. */
export function notRead({ unreadable, withoutOk, unread }: Report): number {
  return unreadable - withoutOk + unread;
}

/** One cut line is what a running logger leaves. More than that, and more than 5%, could hide a failing tool. */
export function lostTooMany(report: Report): boolean {
  return notRead(report) >= 2 && 20 * notRead(report) > report.totals.calls;
}

export function isPartlyUnread(report: Report): boolean {
  return report.damaged > 0 || lostTooMany(report);
}

function checkTool(
  tool: string,
  total: ToolTotal,
  { numerator, denominator }: Threshold,
  minSamples: number,
  confident: boolean,
): GateCheck | undefined {
  const { firstTries, successes } = total;
  const [judged, dead] = [isJudged(total, minSamples), isDead(total, minSamples)];
  const below = BigInt(successes) * denominator < numerator * BigInt(firstTries);
  if (!judged && !below) return undefined;
  const threshold = Number(numerator) / Number(denominator);
  const [rate, interval] = firstTries > 0 ? [successes / firstTries, wilson(total, total.designEffect)] : [null, null];
  const ifBelow = !judged ? "few" : confident && interval && interval[1] >= threshold ? "noise" : "fail";
  const status = dead && 10n * numerator > denominator ? "fail" : below ? ifBelow : "pass";
  return { tool, firstTries, successes, rate, interval, dead, threshold, status };
}
