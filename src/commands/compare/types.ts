// What `compare --json` prints. Programs rely on it, so a key may be added here, but never changed.
import type { Counts, Interval } from "../../core/counts.js";
import type { REPORT_VERSION } from "../../report/types.js";

/** Tools are listed in this order. */
export const CHANGES = ["worse", "better", "unclear", "few", "added", "removed"] as const;
export type Change = (typeof CHANGES)[number];

export interface ToolChange {
  tool: string;
  before: Counts | null;
  after: Counts | null;
  /**
   * The rate after minus the rate before. This and the next three are null unless the tool has enough calls on both
   * sides.
   */
  delta: number | null;
  interval: Interval | null;
  p: number | null;
  adjustedP: number | null;
  change: Change;
  /**
   * Almost every call of the tool now fails. If it worked before, that is `worse` whatever p says. A new tool stays
   * `added`.
   */
  died: boolean;
  /** The causes that only one side has, with the largest first. */
  vanished: { pattern: string; count: number }[];
  appeared: { pattern: string; count: number }[];
}

export interface Comparison {
  version: typeof REPORT_VERSION;
  tools: ToolChange[];
  /** This is null without `--fail-on-regression`. */
  gate: {
    status: "pass" | "fail" | "undecided";
    /** The sides on which too much of the log was not read for the gate to pass. */
    blind: ("before" | "after")[];
    /** The tools that had enough calls to be judged before, but no longer do. */
    lapsed: string[];
    /** The tools that would fail the gate if their doubtful calls in the later log were failed first tries. */
    doubtful: string[];
    /** An earlier release counted the baseline, so a tool that looks worse may not be. */
    oldBaseline: boolean;
  } | null;
  warnings: string[];
}

export function failsGate({ change, died }: ToolChange): boolean {
  return change === "worse" || died;
}
