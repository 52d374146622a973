// Logs -> the report.

import type { Options } from "../../core/options/options.js";
import type { Ledger } from "../../read/summary.js";
import type { FollowUpOf } from "../../report/report.js";
import { toReport } from "../../report/report.js";
import type { Report } from "../../report/schema.js";
import type { Tally } from "../../report/tally.js";
import { inWords } from "../../report/warning-text.js";
import { warningsOf } from "../../report/warnings.js";
import { tallying } from "../../scan/collector.js";
import type { Input } from "../../scan/scan.js";
import { scan } from "../../scan/scan.js";

export async function analyzeLogs(input: Input, options: Options): Promise<Report> {
  const collector = tallying(options);
  const ledger = await scan(input, options, collector);
  return finish(collector.tally, ledger, options);
}

/** The report, with its warnings put into words. */
export function finish(tally: Tally, ledger: Ledger, options: Options, follow?: FollowUpOf): Report {
  return toReport(tally, ledger, options, warningsOf(tally, ledger, options).map(inWords), follow);
}
