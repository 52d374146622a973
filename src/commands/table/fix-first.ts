import type { OnCall } from "../../core/classifier.js";
import type { Options } from "../../core/options/table.js";
import { toReport } from "../../report/report.js";
import { addToTally, emptyTally } from "../../report/tally.js";
import type { Report } from "../../report/types.js";
import type { LogInput } from "../../scan/input.js";
import { forEachCall } from "../../scan/scan.js";
import { isLargeNative } from "../../scan/threads/split-file.js";
import { MistakesCollector } from "../mistakes/collect.js";
import { listMistakes } from "../mistakes/result.js";
import type { Mistake } from "../mistakes/types.js";

// In a terminal, the table ends with the mistakes to fix first. This finds them in the same pass that counts the
// calls.

/**
 * Following failures to their fixes is many times slower than counting, so we give up on a native log with more calls
 * than this.
 */
const MAX_NATIVE_CALLS = 100_000;

export interface ReportWithMistakes {
  report: Report;
  /** This is null if the log is too large to look for them. */
  mistakes: Mistake[] | null;
  /** The tools whose rejected arguments are in the log, so that `replay` could check them. */
  replayable: string[];
}

export async function analyzeWithMistakes(input: LogInput, options: Options): Promise<ReportWithMistakes> {
  const tally = emptyTally();
  const collector = new MistakesCollector(options);
  const replayable = new Set<string>();
  let nativeCalls = 0;
  const onCall: OnCall = (call, role) => {
    addToTally(tally, call, role, options);
    if (call.args !== undefined && call.result.outcome === "args") replayable.add(call.tool);
    if (call.format === "native") nativeCalls++;
    if (call.format !== "native" || nativeCalls <= MAX_NATIVE_CALLS) collector.add(call, role);
  };
  // Passing the tally lets threads count a large native file, whose calls then never reach the collector.
  const summary = await forEachCall(input, options, onCall, { needs: collector.needs, tally });

  const isTooLarge = nativeCalls > MAX_NATIVE_CALLS || summary.files.some(isLargeNative);
  const mistakes = isTooLarge ? null : listMistakes(collector, options, []).mistakes;
  return { report: toReport(tally, summary, options), mistakes, replayable: [...replayable] };
}
