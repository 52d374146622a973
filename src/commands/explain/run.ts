// Logs -> the report for one tool, with what became of each cause.

import type { Options } from "../../core/options/options.js";
import type { Report } from "../../report/schema.js";
import { type LogInput, scan } from "../../scan/scan.js";
import { finish } from "../table/run.js";
import { ExplainCollector } from "./collect.js";

export interface Explanation {
  report: Report;
  /** The tools in the log, for suggesting a name. */
  names: Set<string>;
  /** Whether the log holds this tool's arguments. */
  hasArgs: boolean;
}

export async function explainTool(tool: string, input: LogInput, options: Options): Promise<Explanation> {
  const follower = new ExplainCollector(tool, options);
  const summary = await scan(input, options, follower);
  const report = finish(follower.tally, summary, { ...options, tool: [tool] }, (cause) => follower.followUp(cause));
  return { report, names: follower.names, hasArgs: follower.hasArgs };
}
