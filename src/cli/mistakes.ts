// first-try mistakes [PATH...]

import { mistakesSheet } from "../present/mistakes-sheet.js";
import { whyEmpty } from "../present/notes.js";
import { findMistakes } from "../run/mistakes.js";
import type { Context } from "./context.js";
import { reading, show } from "./context.js";
import type { ExitCode } from "./host.js";
import { exitCode } from "./host.js";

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
