// A gate's verdict, in words.

import type { ComparedReports } from "../commands/compare/result.js";
import type { Comparison } from "../commands/compare/types.js";
import { breaks, type Forecast } from "../commands/replay/types.js";
import { sum } from "../core/counts.js";
import { exactPercent, fraction, percent, points, pValue, range } from "../render/figures.js";
import { formatCount, listSome, plural } from "../text/words.js";
import { lostTooMany, notRead } from "./gate.js";
import { failedCalls } from "./tool-totals.js";
import type { GateCheck, Report } from "./types.js";

function shortfall(check: GateCheck, { tools }: Report): string {
  const { tool, rate, threshold, interval } = check;
  if ((check.dead && check.status === "fail") || rate === null || interval === null) {
    const rows = tools.filter((row) => row.tool === tool);
    const calls = sum(rows.map((row) => row.firstTries + row.retries));
    return `${tool} is dead: ${formatCount(sum(rows.map(failedCalls)))} of its ${plural(calls, "call")} failed, retries included (first tries: ${fraction(check)}; threshold ${exactPercent(threshold)})`;
  }
  const margin = (threshold - rate) * 100;
  const noise = interval[1] >= threshold ? `, within noise (95% interval ${range(interval)})` : "";
  const by = margin < 0.05 ? "under 0.1" : margin.toFixed(1);
  return `${tool} is at ${percent(rate)} (${fraction(check)}), ${by} points below ${exactPercent(threshold)}${noise}`;
}

/** What a gate could not see. */
function unreadLines(report: Report, side = ""): string[] {
  const { totals, withoutOk, failedWithoutRetry } = report;
  const lines = [
    report.damaged > 0 &&
      `${plural(report.damaged, "log is", "logs are")} damaged, and what was lost could hide a failing tool.`,
    lostTooMany(report) &&
      `${plural(notRead(report), "record")} could not be read, beside ${plural(totals.calls, "call")}. Over 5% could hide a failing tool.`,
    withoutOk > 0 &&
      `${plural(withoutOk, "line")} without "ok" ${withoutOk === 1 ? "was" : "were"} not judged. If they are start events, see --map id=PATH.`,
    failedWithoutRetry > 0 &&
      `${plural(failedWithoutRetry, "failed call")} without "retry" ${failedWithoutRetry === 1 ? "was" : "were"} left out. See --retries after-failure.`,
  ];
  return lines.flatMap((line) => (line ? [`  ${side}${line}`] : []));
}

export function gateLines(report: Report): string[] {
  const { gate, rule } = report;
  if (!gate) return [];
  const having = (status: GateCheck["status"]): GateCheck[] => gate.tools.filter((check) => check.status === status);
  const [failed, few] = [having("fail"), having("few")];
  const judged = plural(gate.tools.length - few.length, "judged tool");
  const headline = {
    pass: `gate passed: ${judged}, none ${gate.confident ? "clearly " : ""}below its threshold.`,
    fail: `gate failed for ${failed.length} of ${judged}.`,
    undecided: `gate undecided: ${gate.blind ? "the log was not read whole" : "not enough data"}.`,
  }[gate.status];
  const need = `A tool needs ${rule.minSamples} first tries or failed calls: log more, or lower --min-samples.`;
  const noisy = failed.some(({ interval, threshold, dead }) => !dead && interval && interval[1] >= threshold);
  return [
    headline,
    ...failed.map((check) => `  ${shortfall(check, report)}.`),
    ...having("noise").map((check) => `  ${shortfall(check, report)}, so it passes.`),
    ...(noisy ? ["  With --confident, a shortfall within noise does not fail."] : []),
    ...(few.length > 0
      ? [
          `  Below the threshold, with too few calls to judge: ${listSome(
            few.map((one) => `${one.tool} (${fraction(one)})`),
            20,
          )}.`,
        ]
      : []),
    ...unreadLines(report),
    ...gate.unmatched.map(
      (glob) => `  No tool to judge${glob === "*" ? "" : ` matches "${glob}". Check the name`}. ${need}`,
    ),
  ];
}

export function regressionLines(
  { gate, tools }: Comparison,
  { before, after }: ComparedReports,
  minSamples: number,
): string[] {
  if (!gate) return [];
  const judged = plural(tools.filter(({ p, died }) => p !== null || died).length, "judged tool");
  const worse = tools.filter(({ change }) => change === "worse");
  const why =
    gate.blind.length > 0
      ? "a log was not read whole."
      : `no tool has ${minSamples} first tries or failed calls on both sides. Log more, or lower --min-samples.`;
  const headline = {
    pass: `gate passed: ${judged}, none worse.`,
    fail: `gate failed: worse for ${worse.length} of ${judged}.`,
    undecided: `gate undecided: ${why}`,
  }[gate.status];
  return [
    headline,
    ...worse.map(({ tool, delta, adjustedP, died }) =>
      died
        ? `  ${tool} is now dead: at most one in ten of its calls succeeded, retries included.`
        : `  ${tool} moved by ${points(delta ?? 0)} points (adjusted p ${pValue(adjustedP ?? 1)}).`,
    ),
    ...(gate.lapsed.length > 0
      ? [`  Judged before, but now absent or with too few calls: ${listSome(gate.lapsed, 20)}.`]
      : []),
    ...unreadLines(before, "Before: "),
    ...unreadLines(after, "After: "),
  ];
}

export function replayGateLines({ gate, tools, notInSchema }: Forecast, report: Report): string[] {
  if (!gate) return [];
  const headline = {
    pass: "gate passed: the schemas accept every checked call that worked.",
    fail: "gate failed: calls that worked would not.",
    undecided: `gate undecided: ${gate.blind ? "the log was not read whole" : "under half of the first tries could be checked"}.`,
  }[gate.status];
  return [
    headline,
    ...tools.filter(breaks).map(({ tool, broken, brokenRetries, dropped }) => {
      const losses = [
        broken > 0 && `${plural(broken, "call")} broken`,
        brokenRetries > 0 && `${plural(brokenRetries, "retry", "retries")} broken`,
        dropped.length > 0 && `${listSome(dropped.map(({ key }) => key))} dropped`,
      ];
      return `  ${tool}: ${losses.filter(Boolean).join("; ")}.`;
    }),
    ...notInSchema.flatMap(({ tool, succeeded }) =>
      succeeded ? [`  ${tool} worked, and is not in the schemas.`] : [],
    ),
    ...unreadLines(report),
  ];
}
