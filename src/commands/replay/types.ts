// What `replay --json` prints. Programs rely on it, so a key may be added here, but never changed.
import { sum } from "../../core/counts.js";

export interface Rejection {
  pattern: string;
  field: string;
  count: number;
  /** How many of these calls worked under the old schema. */
  broken: number;
  /** How many more calls would be fixed if the schema accepted this. */
  wouldFix: number;
  values: { value: unknown; count: number; wouldFix: number }[];
  /** For a missing key, the keys that were sent in its place. */
  instead: { key: string; count: number; wouldFix: number }[];
}

export interface ToolForecast {
  tool: string;
  firstTries: number;
  successes: number;
  fixed: number;
  broken: number;
  predicted: number;
  unchecked: number;
  rejected: Rejection[];
  undeclared: { key: string; count: number }[];
  /** Keys that successful calls sent and the old schema declared, but that the new one lacks. */
  dropped: { key: string; count: number }[];
  /** Retries that worked, but that the new schema rejects. */
  brokenRetries: number;
}

export interface Forecast {
  version: 1;
  tools: ToolForecast[];
  neverCalled: string[];
  notInSchema: { tool: string; calls: number; succeeded: boolean; invented: boolean }[];
  /** `unchecked` lists the tools of which fewer than half of the first tries could be checked. */
  gate: { status: "pass" | "fail" | "undecided"; blind: boolean; unchecked: string[] } | null;
  warnings: string[];
}

/** Whether a call that worked would now fail, or would lose an argument. */
export function breaks({ broken, brokenRetries, dropped }: ToolForecast): boolean {
  return broken + brokenRetries + dropped.length > 0;
}

export function checkedIn(tools: ToolForecast[]): number {
  return sum(tools.map(({ firstTries, unchecked }) => firstTries - unchecked));
}
