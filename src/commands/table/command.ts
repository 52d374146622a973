import { gateLines } from "../../report/gate-text.js";
import { type CommandContext, viewOptions, withInput } from "../shared/context.js";
import { type ExitCode, exitCode } from "../shared/host.js";
import { printResult, sayWhyEmpty } from "../shared/print.js";
import { tableCsv } from "./csv.js";
import { pipedTable } from "./piped-view.js";
import { analyzeLogs } from "./run.js";
import type { TableResult } from "./what-to-fix.js";

// first-try [PATH...]

export async function table(context: CommandContext, paths: string[]): Promise<ExitCode> {
  const { options, format, host } = context;
  // In a pipe, each tool is named on exactly one line, so that `grep` works. Only a person is told what to fix.
  const isForPerson = format === "html" || format === "markdown" || (format === "table" && host.stdout.isTTY);
  const result = await withInput(
    context,
    paths,
    async (input): Promise<TableResult> =>
      isForPerson
        ? (await import("./what-to-fix.js")).analyzeWithFixes(input, options)
        : { report: await analyzeLogs(input, options) },
  );

  await printResult(context, result, (masked) => ({
    json: masked.report,
    csv: () => tableCsv(masked.report.tools.slice(0, options.top)),
    piped: () => pipedTable(masked.report, options),
    page: async () => (await import("./view.js")).tablePage(masked, viewOptions(context, paths)),
    warnings: masked.report.warnings,
    verdict: gateLines(masked.report),
  }));

  const hasData = result.report.totals.firstTries > 0;
  if (!hasData) await sayWhyEmpty(context, result.report);
  return exitCode(result.report.gate, hasData);
}
