// Logs and saved reports -> the two reports of a comparison.

import type { Call } from "../../core/call.js";
import { hasLabel } from "../../core/filters.js";
import { keyAndValue } from "../../core/labels.js";
import {
  type CountingOptions,
  countingOptionsOf,
  type Options,
  optionsWithEffect,
  parseOptions,
} from "../../core/options/options.js";
import { UserError } from "../../core/user-error.js";
import { emptyReadSummary } from "../../read/summary.js";
import { REPORT_VERSION, type Report, reportSchema } from "../../report/schema.js";
import { addToTally, emptyTally } from "../../report/tally.js";
import { tallying } from "../../scan/collector.js";
import { type LogInput, scan } from "../../scan/scan.js";
import { withoutSecrets } from "../shared/mask-result.js";
import { finish } from "../table/run.js";
import { describeOption, differs } from "./result.js";

/** Checks a report from outside, and fills in the keys that an earlier release did not write. */
export function readReport(value: unknown, name: string): Report {
  const { data, error } = reportSchema.safeParse(value);
  const impossible = data?.tools.find((row) => row.successes > row.firstTries);
  if (data && !impossible) return data;
  const where = error?.issues[0]?.path.join(".") ?? "successes";
  if (where === "version") {
    throw new UserError(
      `${name}: this release reads reports of version ${REPORT_VERSION} only.`,
      "Upgrade first-try, or save the report again.",
    );
  }
  throw new UserError(
    `${name}: not a whole report${where && ` ("${where}" is missing or wrong)`}.`,
    "Save it again: first-try --json LOG > FILE",
  );
}

/** One side: a log, a folder or a saved report. */
export async function loadSide(path: string, input: LogInput, options: Options): Promise<Report> {
  const collector = tallying(options);
  const summary = await scan({ ...input, paths: [path], takesReports: true }, options, collector);
  // A saved report is masked, and a name must read the same on both sides.
  if (!summary.savedReport) return withoutSecrets(finish(collector.tally, summary, options));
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

/** Both sides from the same logs, in one pass. */
export async function splitLogs(input: LogInput, options: Options): Promise<[Report, Report]> {
  const [before, after] = [emptyTally(), emptyTally()];
  const sideOf = sideChooser(options);
  const summary = await scan(input, options, {
    add(call, role) {
      const side = sideOf(call);
      addToTally(side === "after" ? after : before, call, side || role === "repeat" ? role : "filtered", options);
    },
  });
  // What was wrong with the files holds for both sides, but is said once.
  const { warnings } = finish(after, emptyReadSummary(), options);
  return [finish(before, summary, options), { ...finish(after, summary, options), warnings }];
}
