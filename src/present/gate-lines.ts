// A gate's verdict, in words.
import type { Comparison } from "../analyze/compare.js";
import type { GateCheck, Report } from "../model/report.js";
import { plural, someOf } from "../text/words.js";
import { exactPercent, fraction, percent, points, pValue, range } from "./figures.js";

function shortfall(check: GateCheck): string {
  const { tool, rate, threshold, interval } = check;
  const margin = (threshold - rate) * 100;
  const noise = interval[1] >= threshold ? `, within noise (95% interval ${range(interval)})` : "";
  const by = margin < 0.05 ? "under 0.1" : margin.toFixed(1);
  return `${tool} is at ${percent(rate)} (${fraction(check)}), ${by} points below ${exactPercent(threshold)}${noise}`;
}

export function gateLines({ gate, rule }: Report): string[] {
  if (!gate) return [];
  const having = (status: GateCheck["status"]): GateCheck[] => gate.tools.filter((check) => check.status === status);
  const [failed, few] = [having("fail"), having("few")];
  const judged = plural(gate.tools.length - few.length, "judged tool");
  const headline = {
    pass: `gate passed: ${judged}, none ${gate.confident ? "clearly " : ""}below its threshold.`,
    fail: `gate failed for ${failed.length} of ${judged}.`,
    undecided: "gate undecided: not enough data.",
  }[gate.status];
  const need = `A tool needs ${rule.minSamples} first tries or failed calls: log more, or lower --min-samples.`;
  const noisy = failed.some(({ interval, threshold }) => interval[1] >= threshold);
  return [
    headline,
    ...failed.map((check) => `  ${shortfall(check)}.`),
    ...having("noise").map((check) => `  ${shortfall(check)}, so it passes.`),
    ...(noisy ? ["  With --confident, a shortfall within noise does not fail."] : []),
    ...(few.length > 0
      ? [
          `  Below the threshold, with too few calls to judge: ${someOf(
            few.map((one) => `${one.tool} (${fraction(one)})`),
            20,
          )}.`,
        ]
      : []),
    ...gate.unmatched.map(
      (glob) => `  No tool to judge${glob === "*" ? "" : ` matches "${glob}". Check the name`}. ${need}`,
    ),
  ];
}

export function regressionLines({ gate, tools }: Comparison, minSamples: number): string[] {
  if (!gate) return [];
  const judged = plural(tools.filter(({ p }) => p !== null).length, "judged tool");
  const worse = tools.filter(({ change }) => change === "worse");
  if (gate.status === "pass") return [`gate passed: ${judged}, none worse.`];
  if (gate.status === "undecided") {
    return [
      `gate undecided: no tool has ${minSamples} first tries or failed calls on both sides. Log more, or lower --min-samples.`,
    ];
  }
  return [
    `gate failed: worse for ${worse.length} of ${judged}.`,
    ...worse.map(
      ({ tool, delta, adjustedP }) =>
        `  ${tool} moved by ${points(delta ?? 0)} points (adjusted p ${pValue(adjustedP ?? 1)}).`,
    ),
  ];
}
