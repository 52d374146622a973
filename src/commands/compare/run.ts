// Gets the two reports that `compare` compares, from logs or from saved reports.

import type { Call } from "../../core/call.js";
import { hasLabel } from "../../core/filters.js";
import { keyAndValue } from "../../core/labels.js";
import { countingOptionsOf, optionsWithEffect, parseOptions } from "../../core/options/options.js";
import type { Options } from "../../core/options/table.js";
import type { CountingOptions } from "../../core/options/types.js";
import { UserError } from "../../core/user-error.js";
import { emptyReadSummary } from "../../read/summary.js";
import { toReport } from "../../report/report.js";
import { readReport } from "../../report/schema.js";
import { addToTally, emptyTally } from "../../report/tally.js";
import type { Report } from "../../report/types.js";
import type { LogInput } from "../../scan/input.js";
import { forEachCall } from "../../scan/scan.js";
import { withoutSecrets } from "../shared/mask-result.js";
import { describeOption, differs } from "./result.js";

/** Loads one side of the comparison, which may be a log, a folder or a saved report. */
export async function loadSide(path: string, input: LogInput, options: Options): Promise<Report> {
  const tally = emptyTally();
  const side = { ...input, paths: [path], takesReports: true };
  const summary = await forEachCall(side, options, (call, role) => addToTally(tally, call, role, options), { tally });
  // A saved report has its secrets masked. We mask a fresh one too, so that a tool has the same name on both sides.
  if (!summary.savedReport) return withoutSecrets(toReport(tally, summary, options));
  const report = withoutSecrets(readReport(summary.savedReport, path));
  requireSavedWith(withoutSecrets(countingOptionsOf(options)), report.rule, path);
  return report;
}

/** A saved report cannot be counted again, so an option that would change its counts is refused, not ignored. */
function requireSavedWith(asked: CountingOptions, saved: CountingOptions, path: string): void {
  const defaults = countingOptionsOf(parseOptions({}));
  const option = optionsWithEffect("defines", "selects").find(
    (name) => differs(asked, defaults, name) && differs(asked, saved, name),
  );
  if (!option) return;
  throw new UserError(
    `${path} was saved ${describeOption(saved, option)}, and cannot be counted again ${describeOption(asked, option)}.`,
    "Drop the option, or save the report again with it.",
  );
}

/** Which side of `--at` or `--split` a call is on, if either. A call at exactly `--at` is after it. */
function sideChooser({ at, split }: Options): (call: Call) => "before" | "after" | undefined {
  if (at !== undefined) return ({ time }) => (time === undefined ? undefined : time < at ? "before" : "after");
  const [key, values] = keyAndValue(split ?? "");
  const [isBefore, isAfter] = values.split(",").map((value) => hasLabel(key, value));
  return (call) => (isBefore?.(call) ? "before" : isAfter?.(call) ? "after" : undefined);
}

/** Counts both sides in one pass over the same logs. */
export async function splitLogs(input: LogInput, options: Options): Promise<[Report, Report]> {
  const [before, after] = [emptyTally(), emptyTally()];
  const sideOf = sideChooser(options);
  const summary = await forEachCall(input, options, (call, role) => {
    const side = sideOf(call);
    // A call that is on neither side is left out of the later one, where the gate looks for doubtful calls.
    addToTally(side === "before" ? before : after, call, side || role === "repeat" ? role : "filtered", options);
  });
  // The warnings about the files are true of both sides, but only the first side gives them.
  const { warnings } = toReport(after, emptyReadSummary(), options);
  return [toReport(before, summary, options), { ...toReport(after, summary, options), warnings }];
}
