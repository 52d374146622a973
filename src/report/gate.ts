// `--min-rate`: compares each tool's rate with its threshold.

import type { Options } from "../core/options/table.js";
import type { Threshold } from "../core/options/values.js";
import { wilson } from "../core/stats.js";
import { bareName } from "../core/tool-names.js";
import { globMatcher } from "../text/glob.js";
import { isDead, isJudged, type ToolTotal, totalsByTool, worstCaseTotals } from "./tool-totals.js";
import type { Gate, GateCheck, Report } from "./types.js";

/** Returns null if no threshold was given. */
export function checkGate(report: Report, { minRate, confident }: Pick<Options, "minRate" | "confident">): Gate | null {
  if (minRate.length === 0) return null;
  const { minSamples } = report.rule;
  const totals = [...totalsByTool(report.tools)];
  const thresholds = minRate.map((threshold) => {
    const matchesName = threshold.glob === undefined ? () => true : globMatcher([threshold.glob]);
    const matches = ([tool, { server }]: NamedTotal): boolean =>
      matchesName(tool) || matchesName(bareName({ tool, server }));
    return { ...threshold, matches };
  });
  const check = (named: NamedTotal): GateCheck | undefined => {
    const matching = thresholds.filter(({ matches }) => matches(named));
    // A threshold for this tool wins over the general one. Among equals, the last one wins.
    const threshold = matching.findLast(({ glob }) => glob !== undefined) ?? matching.at(-1);
    return threshold && checkTool(...named, threshold, minSamples, confident);
  };

  const tools = totals.flatMap((named) => check(named) ?? []);
  const failed = tools.filter(({ status }) => status === "fail").map(({ tool }) => tool);
  const judged = totals.filter(([, total]) => isJudged(total, minSamples));
  const unmatched = thresholds.filter(({ matches }) => !judged.some(matches)).map(({ glob }) => glob ?? "*");
  const doubtful = [...worstCaseTotals(report)]
    .filter((named) => !failed.includes(named[0]) && check(named)?.status === "fail")
    .map(([tool]) => tool);
  const blind = isPartlyUnread(report);
  const canPass = unmatched.length === 0 && doubtful.length === 0 && !blind;
  return {
    status: gateStatus(failed.length > 0, canPass),
    confident,
    blind,
    tools,
    unmatched,
    doubtful,
  };
}

type NamedTotal = [tool: string, total: ToolTotal];

export function gateStatus(hasFailed: boolean, canPass: boolean): Gate["status"] {
  if (hasFailed) return "fail";
  return canPass ? "pass" : "undecided";
}

/**
 * How many of the records that we could not read may have been calls. A line that lacks only `ok` is not among them,
 * because it may be a start event.
 */
export function notRead({ unreadable, withoutOk, unread }: Report): number {
  return unreadable - withoutOk + unread;
}

/**
 * A logger that is still running leaves one cut line. Anything more, if it is over 5% of the calls, could hide a
 * failing tool.
 */
export function lostTooMany(report: Report): boolean {
  return notRead(report) >= 2 && 20 * notRead(report) > report.totals.calls;
}

export function isPartlyUnread(report: Report): boolean {
  return report.damaged > 0 || report.uncounted.length > 0 || lostTooMany(report);
}

function checkTool(
  tool: string,
  total: ToolTotal,
  { numerator, denominator }: Threshold,
  minSamples: number,
  confident: boolean,
): GateCheck | undefined {
  const { firstTries, successes } = total;
  const judged = isJudged(total, minSamples);
  const dead = isDead(total, minSamples);
  const below = BigInt(successes) * denominator < numerator * BigInt(firstTries);
  if (!judged && !below) return undefined;
  const threshold = Number(numerator) / Number(denominator);
  const rate = firstTries > 0 ? successes / firstTries : null;
  const interval = firstTries > 0 ? wilson(total, total.designEffect) : null;

  let status: GateCheck["status"] = "fail";
  // A dead tool's few first tries may look fine, but it fails any threshold above 10%.
  if (dead && 10n * numerator > denominator) status = "fail";
  else if (!below) status = "pass";
  else if (!judged) status = "few";
  else if (confident && interval && interval[1] >= threshold) status = "noise";
  return { tool, firstTries, successes, rate, interval, dead, threshold, status };
}
