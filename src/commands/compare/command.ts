// first-try compare BEFORE AFTER, and first-try compare --at TIME [PATH...]

import { keyAndValue } from "../../core/labels.js";
import type { Options } from "../../core/options/table.js";
import { UserError } from "../../core/user-error.js";
import { STDIN } from "../../read/input/paths.js";
import { whyEmpty } from "../../report/notes.js";
import type { Report } from "../../report/types.js";
import { isSecretName } from "../../text/credentials.js";
import { type CommandContext, viewOptions, withInput } from "../shared/context.js";
import { type ExitCode, exitCode } from "../shared/host.js";
import { printResult } from "../shared/print.js";
import { compareCsv } from "./csv.js";
import { regressionLines } from "./gate-text.js";
import { compareReports, withSameNames } from "./result.js";
import { loadSide, splitLogs } from "./run.js";
import { comparePage } from "./view.js";

export async function compare(context: CommandContext, paths: string[]): Promise<ExitCode> {
  const { options } = context;
  const [before, after] = withSameNames(...(await readSides(context, paths)));
  const named = [
    ["before", before],
    ["after", after],
  ] as const;
  const result = compareReports(before, after, options);
  await printResult(context, { result, before, after }, ({ result, ...sides }) => ({
    json: result,
    csv: () => compareCsv(result.tools.slice(0, options.top)),
    page: () => comparePage(result, sides, viewOptions(context, paths)),
    warnings: result.warnings,
    verdict: regressionLines(result, sides, options.minSamples),
  }));

  const empty = named.filter(([, report]) => report.totals.firstTries === 0);
  await context.output.warn(empty.map(([side, report]) => `${side}: ${whySideIsEmpty(side, report, options)}`));
  return exitCode(result.gate, empty.length === 0 && result.tools.length > 0);
}

function whySideIsEmpty(side: "before" | "after", report: Report, options: Options): string {
  const { at, split } = options;
  if (report.excluded.noRetry > 0 || (at === undefined && !split)) return whyEmpty(report);
  if (!split) return "no first tries on this side of --at. Check that the log has times, and spans it.";
  const [key, values] = keyAndValue(split);
  const value = isSecretName(key) ? "<secret>" : values.split(",")[side === "before" ? 0 : 1];
  return `no first tries with ${key}=${value}. To see the values: first-try --by ${key} LOG`;
}

function readSides(context: CommandContext, paths: string[]): Promise<[Report, Report]> {
  const { options } = context;
  const { at, split } = options;
  if (options.by)
    throw new UserError(
      "compare cannot be grouped with --by.",
      `For a trend, use the table: first-try --by ${options.by} LOG`,
    );
  if (at !== undefined && split) throw new UserError("--at and --split each make the two sides. Give one.");
  if (at !== undefined || split) return withInput(context, paths, (input) => splitLogs(input, options));
  const [before, after, extra] = paths;
  if (before === undefined || after === undefined || extra !== undefined || options.local) {
    throw new UserError(
      `compare needs two sides, and got ${options.local ? "--local" : paths.length}.`,
      "Give a log, a folder or a saved report for each: first-try compare BEFORE AFTER",
      "Or split logs at the time of the change: first-try compare --at 2026-11-23 LOG",
      "Or by a label: first-try compare --split model=old,new LOG",
    );
  }
  if (before === STDIN && after === STDIN)
    throw new UserError("stdin can be only one side.", "Give the other as a file.");
  return withInput(context, paths, async (input) => [
    await loadSide(before, input, options),
    await loadSide(after, input, options),
  ]);
}
