import { type CommandContext, viewOptions, withInput } from "../shared/context.js";
import { type ExitCode, exitCode } from "../shared/host.js";
import { printResult, sayWhyEmpty } from "../shared/print.js";
import { suggestCsv } from "./csv.js";
import { findSuggestions } from "./run.js";
import { suggestPage } from "./view.js";

// first-try suggest [PATH...]

export async function suggest(context: CommandContext, paths: string[]): Promise<ExitCode> {
  const { options } = context;
  const result = await withInput(context, paths, (input) => findSuggestions(input, options));
  await printResult(context, result, (masked) => ({
    json: masked.list,
    csv: () => suggestCsv(masked.list.suggestions.slice(0, options.top), masked.list.tools),
    page: () => suggestPage(masked, viewOptions(context, paths)),
    warnings: masked.list.warnings,
  }));
  const hasData = result.report.totals.firstTries > 0;
  if (!hasData) await sayWhyEmpty(context, result.report);
  return exitCode(null, hasData);
}
