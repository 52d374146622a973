// first-try mistakes [PATH...]

import { whyEmpty } from "../../report/notes.js";
import { type CommandContext, printResult, withInput } from "../shared/context.js";
import { type ExitCode, exitCode } from "../shared/host.js";
import { mistakesCsv } from "./csv.js";
import { findMistakes } from "./run.js";
import { mistakesPage } from "./view.js";

export async function mistakes(context: CommandContext, paths: string[]): Promise<ExitCode> {
  const { options, output } = context;
  const { list, report } = await withInput(context, paths, (input) => findMistakes(input, options));
  await printResult(context, { list, report }, ({ list, report }) => ({
    json: list,
    csv: () => mistakesCsv(list.mistakes.slice(0, options.top)),
    page: mistakesPage(list, report, options),
  }));
  const hasData = list.totals.calls > 0;
  if (!hasData) await output.warn([whyEmpty(report)]);
  return exitCode(null, hasData);
}
