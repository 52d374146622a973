// Holds each tool's rate against its threshold.

import type { Threshold } from "../model/option-values.js";
import type { Options } from "../model/options.js";
import type { Gate, GateCheck, Report } from "../model/report.js";
import { globMatcher } from "../text/glob.js";
import { wilson } from "./stats.js";
import type { ToolTotal } from "./tool-totals.js";
import { isJudged, totalsByTool } from "./tool-totals.js";

/** Null without a threshold. */
export function gate(report: Report, { minRate, confident }: Pick<Options, "minRate" | "confident">): Gate | null {
  if (minRate.length === 0) return null;
  const { minSamples } = report.rule;
  const totals = [...totalsByTool(report.tools)].filter(([, total]) => total.firstTries > 0);
  const judged = totals.filter(([, total]) => isJudged(total, minSamples)).map(([tool]) => tool);
  const thresholds = minRate.map((threshold) => ({
    ...threshold,
    matches: threshold.glob === undefined ? () => true : globMatcher([threshold.glob]),
  }));

  const tools = totals.flatMap(([tool, total]) => {
    const matching = thresholds.filter(({ matches }) => matches(tool));
    const threshold = matching.findLast(({ glob }) => glob !== undefined) ?? matching.at(-1);
    return (threshold && check(tool, total, threshold, isJudged(total, minSamples), confident)) ?? [];
  });
  const unmatched = thresholds.filter(({ matches }) => !judged.some(matches)).map(({ glob }) => glob ?? "*");
  const failed = tools.some(({ status }) => status === "fail");
  return { status: failed ? "fail" : unmatched.length > 0 ? "undecided" : "pass", confident, tools, unmatched };
}

function check(
  tool: string,
  total: ToolTotal,
  { numerator, denominator }: Threshold,
  judged: boolean,
  confident: boolean,
): GateCheck | undefined {
  const { firstTries, successes } = total;
  const below = BigInt(successes) * denominator < numerator * BigInt(firstTries);
  if (!judged && !below) return undefined;
  const threshold = Number(numerator) / Number(denominator);
  const interval = wilson(total, total.designEffect);
  const ifBelow = !judged ? "few" : confident && interval[1] >= threshold ? "noise" : "fail";
  return {
    tool,
    firstTries,
    successes,
    rate: successes / firstTries,
    interval,
    threshold,
    status: below ? ifBelow : "pass",
  };
}
