// What `replay --json` prints. Keys may be added, never changed.
import { sum } from "../../core/counts.js";

export interface Rejection {
  pattern: string;
  field: string;
  count: number;
  /** Of these calls, those that worked. */
  broken: number;
  /** How many more calls would be fixed if the schema accepted this. */
  wouldFix: number;
  values: { value: unknown; count: number; wouldFix: number }[];
  /** For a missing key: the keys that were sent in its place. */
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
  /** Keys that calls which worked sent, that the old schema declared, and that the new one lacks. */
  dropped: { key: string; count: number }[];
  /** Retries that worked, and that the schema rejects. */
  brokenRetries: number;
}

export interface Forecast {
  version: 1;
  tools: ToolForecast[];
  neverCalled: string[];
  notInSchema: { tool: string; calls: number; succeeded: boolean; invented: boolean }[];
  gate: { status: "pass" | "fail" | "undecided"; blind: boolean } | null;
  warnings: string[];
}

/** Whether a call that worked would not, or would lose an argument. */
export function breaks({ broken, brokenRetries, dropped }: ToolForecast): boolean {
  return broken + brokenRetries + dropped.length > 0;
}

export function checkedIn(tools: ToolForecast[]): number {
  return sum(tools.map(({ firstTries, unchecked }) => firstTries - unchecked));
}
