import { points } from "../../render/figures.js";
import { doubtLines, unreadLines } from "../../report/gate-text.js";
import { listSome, plural } from "../../text/words.js";
import type { ComparedReports } from "./result.js";
import { type Comparison, failsGate } from "./types.js";

// Puts the verdict of `compare --fail-on-regression` into words.

export function regressionLines(
  { gate, tools }: Comparison,
  { before, after }: ComparedReports,
  minSamples: number,
): string[] {
  if (!gate) return [];
  const checked = plural(tools.filter(({ p, died }) => p !== null || died).length, "tool");
  const worse = tools.filter(failsGate);
  let why = `no tool has ${minSamples} first tries or failed calls on both sides. Log more, or lower --min-samples.`;
  if (gate.blind.length > 0) why = "a log was not read whole.";
  if (gate.doubtful.length > 0)
    why = `${listSome(gate.doubtful)} would be worse if the calls that are in doubt had failed.`;
  if (gate.oldBaseline && worse.length > 0)
    why = "an earlier release counted the baseline by other rules. Save a new baseline, and compare again.";
  const headline = {
    pass: `gate passed: it checked ${checked}, and none got worse.`,
    fail: `gate failed: it checked ${checked}, and ${worse.length} got worse.`,
    undecided: `gate undecided: ${why}`,
  }[gate.status];
  return [
    headline,
    ...worse.map(({ tool, delta, died }) =>
      died
        ? `  ${tool} is dead: next to none of its calls succeed.`
        : `  ${tool} moved by ${points(delta ?? 0)} points, which is more than chance could explain.`,
    ),
    ...(gate.lapsed.length > 0
      ? [`  These had enough calls before, but no longer do: ${listSome(gate.lapsed, 20)}.`]
      : []),
    ...doubtLines(after, gate.doubtful),
    ...unreadLines(before, "Before: "),
    ...unreadLines(after, "After: "),
  ];
}
