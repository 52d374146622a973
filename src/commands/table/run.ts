// Logs -> the report.

import type { Options } from "../../core/options/options.js";
import type { ReadSummary } from "../../read/summary.js";
import { type FollowUpOf, toReport } from "../../report/report.js";
import type { Report } from "../../report/schema.js";
import type { Tally } from "../../report/tally.js";
import { warningText } from "../../report/warning-text.js";
import { warningsOf } from "../../report/warnings.js";
import { tallying } from "../../scan/collector.js";
import { type LogInput, scan } from "../../scan/scan.js";

export async function analyzeLogs(input: LogInput, options: Options): Promise<Report> {
  const collector = tallying(options);
  const summary = await scan(input, options, collector);
  return finish(collector.tally, summary, options);
}

/** The report, with its warnings put into words. */
export function finish(tally: Tally, summary: ReadSummary, options: Options, follow?: FollowUpOf): Report {
  return toReport(tally, summary, options, warningsOf(tally, summary, options).map(warningText), follow);
}
