// first-try [PATH...]

import { STDIN } from "../../read/input/paths.js";
import { whyEmpty } from "../../report/notes.js";
import { failedCalls } from "../../report/tool-totals.js";
import type { Report } from "../../report/types.js";
import { shellQuote } from "../../text/words.js";
import { findingView, worthListing } from "../mistakes/view.js";
import { type CommandContext, printResult, withInput } from "../shared/context.js";
import { type ExitCode, exitCode } from "../shared/host.js";
import { tableCsv } from "./csv.js";
import { analyzeLogs } from "./run.js";
import { tablePage } from "./view.js";

const MISTAKES_SHOWN = 3;

/** `carried` holds the flags that a suggested command must repeat in order to count the same calls. */
export async function table(context: CommandContext, paths: string[], carried: string[]): Promise<ExitCode> {
  const { options, format, host } = context;
  // In a pipe, each tool is named on exactly one line, so that `grep` works. Only a person's view lists mistakes.
  const isForPerson = format === "html" || (format === "table" && host.stdout.isTTY);
  const found = await withInput(context, paths, async (input) =>
    isForPerson
      ? (await import("./fix-first.js")).analyzeWithMistakes(input, options)
      : { report: await analyzeLogs(input, options), mistakes: [], replayable: [] },
  );
  const logs = paths.length > 3 || paths.includes(STDIN) ? ["PATH..."] : paths;
  const commandLine = (words: string[]): string =>
    ["first-try", ...words, ...logs, ...carried].map(shellQuote).join(" ");
  await printResult(context, found, ({ report, mistakes, replayable }) => ({
    json: report,
    csv: () => tableCsv(report.tools.slice(0, options.top)),
    page: {
      ...tablePage(report, options),
      findings: {
        title: "Fix first",
        brief: true,
        items: worthListing(mistakes ?? [])
          .slice(0, MISTAKES_SHOWN)
          .map(findingView),
      },
      next: nextSteps(report, mistakes?.length !== 0, options.toolFrom || options.programs ? [] : replayable).map(
        commandLine,
      ),
    },
  }));
  const hasData = found.report.totals.firstTries > 0;
  if (!hasData) await context.output.warn([whyEmpty(found.report)]);
  return exitCode(found.report.gate, hasData);
}

/**
 * The commands to suggest. We suggest `explain` for a tool with a schema fault if there is one, and otherwise for the
 * tool that wasted the most calls.
 */
function nextSteps({ tools }: Report, hasMistakes: boolean, replayable: string[]): string[][] {
  const [worst] = tools
    // A name that starts with a dash would be read as an option.
    .filter(({ tool, causes }) => causes.length > 0 && !tool.startsWith("-"))
    .sort((a, b) => Number(b.verdict === "schema") - Number(a.verdict === "schema") || failedCalls(b) - failedCalls(a));
  const steps: string[][] = [];
  if (worst && (worst.verdict === "schema" || !hasMistakes)) steps.push(["explain", worst.tool]);
  if (tools.some(({ tool, verdict }) => verdict === "schema" && replayable.includes(tool))) {
    steps.push(["replay", "--schema", "NEW_TOOLS.json"]);
  }
  if (hasMistakes) steps.push(["mistakes"]);
  return steps;
}
