// first-try mistakes [PATH...]

import { whyEmpty } from "../../report/notes.js";
import type { Context } from "../shared/context.js";
import { reading, show } from "../shared/context.js";
import type { ExitCode } from "../shared/host.js";
import { exitCode } from "../shared/host.js";
import { findMistakes } from "./run.js";
import { mistakesSheet } from "./view.js";

export async function mistakes(context: Context, paths: string[]): Promise<ExitCode> {
  const { options, output } = context;
  const { list, report } = await reading(context, paths, (input) => findMistakes(input, options));
  await show(context, { list, report }, ({ list, report }) => ({
    json: list,
    csv: ({ mistakesCsv }) => mistakesCsv(list.mistakes.slice(0, options.top)),
    sheet: mistakesSheet(list, report, options),
  }));
  const hasData = list.totals.calls > 0;
  if (!hasData) await output.say([whyEmpty(report)]);
  return exitCode(null, hasData);
}
