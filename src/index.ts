// The library. It never prints or exits: where the command exits 2, it throws.
import { type Comparison, compare as compareReports } from "./analyze/compare.js";
import { gate as gateReport } from "./analyze/gate.js";
import type { Blame } from "./model/call.js";
import type { AnalyzeOptions, GateOptions } from "./model/options.js";
import { parseLibraryOptions } from "./model/options.js";
import type { Gate, Report } from "./model/report.js";
import { withoutSecrets } from "./present/secrets.js";
import { analyzeLogs } from "./run/analyze.js";
import { readReport } from "./run/compare.js";

export type { AnalyzeOptions, Comparison, Gate, GateOptions, Report };

/** One call, as a line of a native log holds it. Other keys are labels. */
export interface NativeRecord {
  tool: string;
  ok: boolean;
  /** 0 for a first try, above 0 for a retry. */
  retry?: number | null;
  args_ok?: boolean | null;
  err?: unknown;
  args?: unknown;
  useful?: boolean | null;
  blame?: Blame | null;
  hidden?: boolean | null;
  turn?: number | string | null;
  conversation?: string | number | null;
  ts?: string | number | Date | null;
  model?: string | null;
}

/** A record, with or without labels. An interface of the caller's would not fit the second form alone. */
type LabelledRecord = NativeRecord | (NativeRecord & Record<string, unknown>);

/** What `first-try --json` prints, for files and folders or for records that you hold. */
export async function analyze(
  input: string | readonly string[] | Iterable<LabelledRecord> | AsyncIterable<LabelledRecord>,
  options: AnalyzeOptions = {},
): Promise<Report> {
  const list: unknown = typeof input === "string" ? [input] : input;
  const source = isPaths(list) ? { paths: list } : { paths: [], records: input };
  const checked = parseLibraryOptions(options);
  return withoutSecrets(await analyzeLogs({ ...source, host: process }, checked), checked.examples === 0);
}

/** What `first-try compare --json` prints. Tools are judged by the larger `minSamples` of the two reports. */
export function compare(before: Report, after: Report): Comparison {
  const [was, now] = [readReport(before, "before"), readReport(after, "after")];
  const minSamples = Math.max(was.rule.minSamples, now.rule.minSamples);
  return compareReports(was, now, { minSamples, tool: [], failOnRegression: false });
}

/** The report's `gate` value under these thresholds. Null without one. */
export function gate(report: Report, options: GateOptions): Gate | null {
  return gateReport(readReport(report, "report"), parseLibraryOptions(options));
}

function isPaths(list: unknown): list is string[] {
  return Array.isArray(list) && list.every((item) => typeof item === "string");
}
