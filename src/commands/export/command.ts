// first-try export [PATH...]

import { toJson } from "../../render/escape.js";
import { exclusions, whyEmpty } from "../../report/notes.js";
import { type CommandContext, withInput } from "../shared/context.js";
import { EXIT, type ExitCode, exitCode } from "../shared/host.js";
import { exportCalls } from "./run.js";

const LINES_PER_WRITE = 1000;

class ReaderGone extends Error {}

export async function exportLines(context: CommandContext, paths: string[]): Promise<ExitCode> {
  const { options, output } = context;
  const write = async (lines: object[]): Promise<void> => {
    for (let at = 0; at < lines.length; at += LINES_PER_WRITE) {
      const texts = lines.slice(at, at + LINES_PER_WRITE).map((line) => toJson(line));
      await output.print(texts.join(""));
    }
    // In `export | head`, we can stop reading once `head` has gone, unless --strict could still change the exit code.
    if (output.closed && !options.strict) throw new ReaderGone();
  };
  try {
    const report = await withInput(context, paths, (input) => exportCalls(input, options, write));
    const unwritten = exclusions(report, "noRetry");
    const hasData = report.totals.firstTries > 0;
    await output.warn([
      ...report.warnings,
      ...(unwritten.length > 0 ? [`not written, since they count in no row: ${unwritten.join(", ")}.`] : []),
      ...(hasData ? [] : [whyEmpty(report)]),
    ]);
    return exitCode(null, hasData);
  } catch (error) {
    if (error instanceof ReaderGone) return EXIT.done;
    throw error;
  }
}
