// Logs and saved reports -> the two reports of a comparison.
import { describeOption, differs } from "../analyze/compare.js";
import { type Report, type Rule, VERSION } from "../analyze/report.js";
import { reportSchema } from "../analyze/report-schema.js";
import { add, emptyTally } from "../analyze/tally.js";
import { ruleOf, toReport } from "../analyze/to-report.js";
import { type Options, parseOptions } from "../options.js";
import { UserError } from "../user-error.js";
import { analyzeLogs } from "./analyze.js";
import { type Input, SavedReport, scan } from "./scan.js";

/** Checks a report from outside, and fills in the keys that an earlier release did not write. */
export function readReport(value: unknown, name: string): Report {
  const { data, error } = reportSchema.safeParse(value);
  const impossible = data?.tools.find((row) => row.successes > row.firstTries);
  if (data && !impossible) return data;
  const where = error?.issues[0]?.path.join(".") ?? "successes";
  if (where === "version") {
    throw new UserError(
      `${name}: this release reads reports of version ${VERSION} only.`,
      "Upgrade first-try, or save the report again.",
    );
  }
  throw new UserError(
    `${name}: not a whole report${where && ` ("${where}" is missing or wrong)`}.`,
    "Save it again: first-try --json LOG > FILE",
  );
}

/** One side: a log, a folder or a saved report. */
export async function loadSide(path: string, input: Input, options: Options): Promise<Report> {
  try {
    return await analyzeLogs({ ...input, paths: [path] }, options);
  } catch (error) {
    if (!(error instanceof SavedReport)) throw error;
    const report = readReport(error.value, path);
    requireSavedWith(ruleOf(options), report.rule, path);
    return report;
  }
}

/** A saved report cannot be counted again, so an option that would change its counts is refused, not ignored. */
function requireSavedWith(asked: Rule, saved: Rule, path: string): void {
  const defaults = ruleOf(parseOptions({}));
  const counting = ["retries", "lenient", "since", "until", "errorPattern", "toolFrom"] as const;
  const option = counting.find((name) => differs(asked, defaults, name) && differs(asked, saved, name));
  if (!option) return;
  throw new UserError(
    `${path} was saved ${describeOption(saved, option)}, and cannot be counted again ${describeOption(asked, option)}.`,
    "Drop the option, or save the report again with it.",
  );
}

/** One log that spans the change, in one pass. A call at exactly `at` is after it. */
export async function splitAt(at: number, input: Input, options: Options): Promise<[Report, Report]> {
  const [before, after] = [emptyTally(), emptyTally()];
  const ledger = await scan(input, {
    options,
    consume(call, role) {
      if (call.time !== undefined) add(call.time < at ? before : after, call, role, options);
      else if (role !== "repeat") add(before, call, "filtered", options);
    },
  });
  // What was wrong with the files is said once.
  const quiet = { sources: [], passedOver: [], readTwice: [] };
  const first = toReport(before, ledger, options);
  return [first, { ...toReport(after, quiet, options), sources: first.sources }];
}
