// Builds the report for one tool, and adds what became of the failures of each cause.

import type { Options } from "../../core/options/table.js";
import { toReport } from "../../report/report.js";
import type { Report } from "../../report/types.js";
import type { LogInput } from "../../scan/input.js";
import { forEachCall } from "../../scan/scan.js";
import { ExplainCollector } from "./collect.js";

export interface Explanation {
  report: Report;
  /** The tools in the log, for suggesting a name. */
  names: Set<string>;
  /** Whether the log holds this tool's arguments. */
  hasArgs: boolean;
}

export async function explainTool(tool: string, input: LogInput, options: Options): Promise<Explanation> {
  const collector = new ExplainCollector(tool, options);
  const summary = await forEachCall(input, options, collector.add, { needs: collector.needs });
  const report = toReport(collector.tally, summary, { ...options, tool: [tool] }, (cause) => collector.followUp(cause));
  return { report, names: collector.names, hasArgs: collector.hasArgs };
}
