// Logs -> the report for one tool, with what became of each cause.
import { Follower } from "../analyze/follow.js";
import type { Report } from "../analyze/report.js";
import { add, emptyTally, MAX_ROWS } from "../analyze/tally.js";
import { toReport } from "../analyze/to-report.js";
import { own } from "../excerpt.js";
import type { Options } from "../options.js";
import { type Input, scan } from "./scan.js";

export interface Explanation {
  report: Report;
  /** The tools in the log, for suggesting a name. */
  names: Set<string>;
  /** Whether the log holds this tool's arguments. */
  hasArgs: boolean;
}

export async function explainTool(tool: string, input: Input, options: Options): Promise<Explanation> {
  const tally = emptyTally();
  const follower = new Follower(tally, options);
  const names = new Set<string>();
  let hasArgs = false;
  const ledger = await scan(input, {
    options,
    keepArgs: (name) => name === tool,
    consume(call, role, attempt) {
      if (!names.has(call.tool) && (names.size < MAX_ROWS || call.tool === tool)) names.add(own(call.tool));
      add(tally, call, call.tool === tool || role === "repeat" ? role : "filtered", options);
      if (call.tool !== tool) return;
      hasArgs ||= call.args !== undefined && call.args !== null;
      follower.take(call, role, attempt);
    },
  });
  const report = toReport(tally, ledger, { ...options, tool: [tool] }, (cause) => follower.followUp(cause));
  return { report, names, hasArgs };
}
