// Logs -> the report.
import type { Report } from "../analyze/report.js";
import { add, emptyTally } from "../analyze/tally.js";
import { toReport } from "../analyze/to-report.js";
import type { Options } from "../options.js";
import { fastPath } from "./fast/index.js";
import { type Input, scan } from "./scan.js";

export async function analyzeLogs(input: Input, options: Options): Promise<Report> {
  const tally = emptyTally();
  const ledger = await scan(input, {
    options,
    consume: (call, role) => add(tally, call, role, options),
    // Without this line the report is the same, only slower.
    ...fastPath(tally, options, input.progress),
  });
  return toReport(tally, ledger, options);
}
