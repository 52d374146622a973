import type { Options } from "../../core/options/table.js";
import { toReport } from "../../report/report.js";
import { addToTally, emptyTally } from "../../report/tally.js";
import type { Report } from "../../report/types.js";
import type { LogInput } from "../../scan/input.js";
import { forEachCall } from "../../scan/scan.js";

// The main job: read the logs, count each call, and turn the counts into a report.

export async function analyzeLogs(input: LogInput, options: Options): Promise<Report> {
  const tally = emptyTally();
  const summary = await forEachCall(input, options, (call, role) => addToTally(tally, call, role, options), { tally });
  return toReport(tally, summary, options);
}
