// Logs -> the report.

import type { FollowUpOf } from "../analyze/to-report.js";
import { toReport } from "../analyze/to-report.js";
import { warningsOf } from "../analyze/warnings.js";
import { tallying } from "../count/collector.js";
import type { Tally } from "../count/tally.js";
import type { Options } from "../model/options.js";
import type { Report } from "../model/report.js";
import type { Ledger } from "../model/source.js";
import { inWords } from "../present/warnings.js";
import type { Input } from "./scan.js";
import { scan } from "./scan.js";

export async function analyzeLogs(input: Input, options: Options): Promise<Report> {
  const collector = tallying(options);
  const ledger = await scan(input, options, collector);
  return finish(collector.tally, ledger, options);
}

/** The report, with its warnings put into words. */
export function finish(tally: Tally, ledger: Ledger, options: Options, follow?: FollowUpOf): Report {
  return toReport(tally, ledger, options, warningsOf(tally, ledger, options).map(inWords), follow);
}
