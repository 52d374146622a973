// What `compare --json` prints. Keys may be added, never changed.
import type { Counts, Interval } from "../../core/counts.js";
import type { REPORT_VERSION } from "../../report/types.js";

/** In the order that they are listed. */
export const CHANGES = ["worse", "better", "unclear", "few", "added", "removed"] as const;
export type Change = (typeof CHANGES)[number];

export interface ToolChange {
  tool: string;
  before: Counts | null;
  after: Counts | null;
  /** After minus before. Like the three that follow, null unless the tool is judged on both sides. */
  delta: number | null;
  interval: Interval | null;
  p: number | null;
  adjustedP: number | null;
  change: Change;
  /** It worked before and is now dead, which is `worse` whatever p says. */
  died: boolean;
  /** Causes that are on one side only, largest first. */
  vanished: { pattern: string; count: number }[];
  appeared: { pattern: string; count: number }[];
}

export interface Comparison {
  version: typeof REPORT_VERSION;
  tools: ToolChange[];
  /** Null without `--fail-on-regression`. */
  gate: {
    status: "pass" | "fail" | "undecided";
    /** The sides of which too much was not read for the gate to pass. */
    blind: ("before" | "after")[];
    /** The tools that were judged before, and are no longer. */
    lapsed: string[];
  } | null;
  warnings: string[];
}
