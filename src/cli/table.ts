// first-try [PATH...]

import { STDIN } from "../input/paths.js";
import type { Report } from "../model/report.js";
import { failedCalls } from "../model/report.js";
import { whyEmpty } from "../present/notes.js";
import { tableSheet } from "../present/table-sheet.js";
import { analyzeLogs } from "../run/analyze.js";
import { shellWord } from "../text/words.js";
import { type Context, reading, show } from "./context.js";
import { type ExitCode, exitCode } from "./host.js";

/** `counting` is the options, as typed, that `explain` needs in order to count the same calls. */
export async function table(context: Context, paths: string[], counting: string[]): Promise<ExitCode> {
  const { options } = context;
  const report = await reading(context, paths, (input) => analyzeLogs(input, options));
  const hasData = report.totals.firstTries > 0;
  const sheet = { ...tableSheet(report, options), next: nextStep(report, paths, counting) };
  await show(context, { json: report, csv: ({ tableCsv }) => tableCsv(report.tools.slice(0, options.top)), sheet });
  if (!hasData) await context.output.say([whyEmpty(report)]);
  return exitCode(report.gate, hasData);
}

/** Explains the tool with the clearest lead: a schema fault if there is one, and then the most calls wasted. */
function nextStep({ tools }: Report, paths: string[], counting: string[]): string | undefined {
  const [worst] = tools
    .filter(({ causes }) => causes.length > 0)
    .sort((a, b) => Number(b.verdict === "schema") - Number(a.verdict === "schema") || failedCalls(b) - failedCalls(a));
  if (!worst) return undefined;
  const logs = paths.length > 3 || paths.includes(STDIN) ? ["PATH..."] : paths;
  return ["first-try", "explain", worst.tool, ...logs, ...counting].map(shellWord).join(" ");
}
