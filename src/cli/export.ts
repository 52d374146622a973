// first-try export [PATH...]
import { exclusions, whyEmpty } from "../report/notes.js";
import { toJson } from "../report/safe.js";
import { exportCalls, type Outlet } from "../run/export.js";
import { type Context, reading } from "./context.js";
import { EXIT, type ExitCode, exitCode } from "./host.js";

const LINES_A_WRITE = 1000;

class ReaderGone extends Error {}

export async function exportLines(context: Context, paths: string[]): Promise<ExitCode> {
  const { options, output } = context;
  let held: object[] = [];
  const flush = async (): Promise<void> => {
    const records = held;
    held = [];
    for (let at = 0; at < records.length; at += LINES_A_WRITE) {
      await output.print(
        records
          .slice(at, at + LINES_A_WRITE)
          .map((record) => toJson(record))
          .join(""),
      );
    }
  };
  const outlet: Outlet = {
    write: (record) => held.push(record),
    async ready() {
      await flush();
      // `export | head` need not read the rest, unless --strict could still change the exit code.
      if (output.closed && !options.strict) throw new ReaderGone();
    },
  };
  try {
    const report = await reading(context, paths, (input) => exportCalls(input, options, outlet));
    await flush();
    const unwritten = exclusions(report, "noRetry");
    const hasData = report.totals.firstTries > 0;
    await output.say([
      ...report.warnings,
      ...(unwritten.length > 0 ? [`not written, since they count in no row: ${unwritten.join(", ")}.`] : []),
      ...(hasData ? [] : [whyEmpty(report, options)]),
    ]);
    return exitCode(null, hasData);
  } catch (error) {
    if (error instanceof ReaderGone) return EXIT.done;
    throw error;
  }
}
