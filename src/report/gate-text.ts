// Puts the verdict of `--min-rate` into words.

import { sum } from "../core/counts.js";
import { exactPercent, fraction, likelyRange, percent } from "../render/figures.js";
import { formatCount, listSome, plural, shellQuote } from "../text/words.js";
import { lostTooMany, notRead } from "./gate.js";
import { failedCalls } from "./tool-totals.js";
import type { Gate, GateCheck, Report } from "./types.js";

function shortfall(check: GateCheck, { tools }: Report): string {
  const { tool, rate, threshold, interval } = check;
  if ((check.dead && check.status === "fail") || rate === null || interval === null) {
    const rows = tools.filter((row) => row.tool === tool);
    const calls = sum(rows.map((row) => row.firstTries + row.retries));
    return `${tool} is dead: ${formatCount(sum(rows.map(failedCalls)))} of its ${plural(calls, "call")} failed, retries included (first tries: ${fraction(check)}; threshold ${exactPercent(threshold)})`;
  }
  const margin = (threshold - rate) * 100;
  const noise = interval[1] >= threshold ? `, which could be chance (likely ${likelyRange(interval)})` : "";
  const by = margin < 0.05 ? "under 0.1" : margin.toFixed(1);
  return `${tool} is at ${percent(rate)} (${fraction(check)}), ${by} points below ${exactPercent(threshold)}${noise}`;
}

/** Says what part of the log a gate could not see. */
export function unreadLines(report: Report, side = ""): string[] {
  const { totals, withoutOk, failedWithoutRetry } = report;
  const lines = [
    report.damaged > 0 &&
      `${plural(report.damaged, "log is", "logs are")} damaged, and what was lost could hide a failing tool.`,
    report.uncounted.length > 0 &&
      `The calls in ${listSome(report.uncounted)} were not counted. To settle this, name the files to read instead of their folder.`,
    lostTooMany(report) &&
      `${plural(notRead(report), "record")} could not be read, beside ${plural(totals.calls, "call")}. Over 5% could hide a failing tool.`,
    withoutOk > 0 &&
      `${plural(withoutOk, "line")} without "ok" ${withoutOk === 1 ? "was" : "were"} left out. If they are start events, see --map id=PATH.`,
    failedWithoutRetry > 0 &&
      `${plural(failedWithoutRetry, "failed call")} without "retry" ${failedWithoutRetry === 1 ? "was" : "were"} left out. See --retries after-failure.`,
  ];
  return lines.flatMap((line) => (line ? [`  ${side}${line}`] : []));
}

/** Says what is in doubt about these tools, and how to settle it. */
export function doubtLines({ doubtful }: Report, tools: string[]): string[] {
  return doubtful
    .filter(({ tool }) => tools.includes(tool))
    .flatMap(({ tool, noResult, okWithError, withoutRetry, withoutTime }) => {
      const doubts = [
        noResult > 0 &&
          `${plural(noResult, "call")} that never got a result. Find out why, or let the run finish before you check it.`,
        okWithError > 0 &&
          `${plural(okWithError, "line")} with "ok": true and also an error. Log "ok": false for a failure, and no error for a success.`,
        withoutRetry > 0 &&
          `${plural(withoutRetry, "failure")} without "retry", which no success lacks. Log it on the error path too, or add --retries after-failure.`,
        withoutTime > 0 &&
          `${plural(withoutTime, "failure")} without a time, which no success lacks. Log the time on the error path too.`,
      ];
      return doubts.flatMap((doubt) => (doubt ? `  ${tool} has ${doubt}` : []));
    });
}

function whyUndecided({ blind, doubtful }: Gate): string {
  if (doubtful.length > 0) return `${listSome(doubtful)} would fail if the calls that are in doubt had failed`;
  return blind ? "the log was not read whole" : "not enough data";
}

export function gateLines(report: Report): string[] {
  const { gate, rule } = report;
  if (!gate) return [];
  const having = (status: GateCheck["status"]): GateCheck[] => gate.tools.filter((check) => check.status === status);
  const [failed, few] = [having("fail"), having("few")];
  const checked = plural(gate.tools.length - few.length, "tool");
  const headline = {
    pass: `gate passed: it checked ${checked}, and none is ${gate.confident ? "clearly " : ""}below its threshold.`,
    fail: `gate failed: it checked ${checked}, and ${failed.length} ${failed.length === 1 ? "is" : "are"} below the threshold.`,
    undecided: `gate undecided: ${whyUndecided(gate)}.`,
  }[gate.status];
  const need = `A tool needs ${rule.minSamples} first tries or failed calls: log more, or lower --min-samples.`;
  const noisy = failed.some(({ interval, threshold, dead }) => !dead && interval && interval[1] >= threshold);
  return [
    headline,
    ...failed.map((check) => `  ${shortfall(check, report)}.`),
    ...having("noise").map((check) => `  ${shortfall(check, report)}, so it passes.`),
    ...(noisy ? ["  With --confident, a shortfall that could be chance does not fail."] : []),
    ...(few.length > 0
      ? [
          `  Below the threshold, with too few calls to tell: ${listSome(
            few.map((one) => `${one.tool} (${fraction(one)})`),
            20,
          )}.`,
        ]
      : []),
    ...doubtLines(report, gate.doubtful),
    ...(gate.doubtful.length > 0 ? [`  To exempt a tool, add: --min-rate ${shellQuote(`${gate.doubtful[0]}=0`)}`] : []),
    ...unreadLines(report),
    ...gate.unmatched.map(
      (glob) =>
        `  No tool ${glob === "*" ? "has enough calls" : `with enough calls matches "${glob}". Check the name`}. ${need}`,
    ),
  ];
}
