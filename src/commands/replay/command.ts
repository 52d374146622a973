// first-try replay [PATH...] --schema FILE

import type { Options } from "../../core/options/table.js";
import { UserError } from "../../core/user-error.js";
import type { LogInput } from "../../scan/input.js";
import { shellQuote } from "../../text/words.js";
import { type CommandContext, viewOptions, withInput } from "../shared/context.js";
import { type ExitCode, exitCode } from "../shared/host.js";
import { printResult, sayWhyEmpty } from "../shared/print.js";
import { readSchemaFile } from "../shared/schema-file.js";
import { replayCsv } from "./csv.js";
import { replayGateLines } from "./gate-text.js";
import { replayLogs } from "./run.js";
import { checkedIn } from "./types.js";
import { replayPage } from "./view.js";

export async function replay(context: CommandContext, paths: string[]): Promise<ExitCode> {
  const { options, output } = context;
  const found = await withInput(context, paths, (input) =>
    replayLogs(input, options).catch((error) => suggestSchemaFlag(error, input, options)),
  );
  await printResult(context, found, ({ forecast, report }) => ({
    json: forecast,
    csv: () => replayCsv(forecast.tools.slice(0, options.top)),
    page: () => replayPage(forecast, report, viewOptions(context, paths)),
    warnings: forecast.warnings,
    verdict: replayGateLines(forecast, report),
  }));
  const { forecast, report } = found;
  const hasData = report.totals.firstTries > 0;
  if (!hasData) await sayWhyEmpty(context, report);
  else if (checkedIn(forecast.tools) === 0) await output.warn([NOTHING_CHECKED]);
  return exitCode(forecast.gate, hasData);
}

const NOTHING_CHECKED =
  'no call could be checked: none has both a schema and its arguments. A native line keeps them under "args".';

/** If a "log" that we could not read is a list of tools, the user has probably left out `--schema`. */
async function suggestSchemaFlag(error: unknown, input: LogInput, { schema }: Options): Promise<never> {
  const rejected = input.paths.find((path) => error instanceof UserError && error.lines[0]?.startsWith(`${path}: `));
  const isList = schema === undefined && rejected && (await readSchemaFile(rejected, input).catch(() => undefined));
  if (!isList) throw error;
  const logs = input.paths.filter((path) => path !== rejected).map(shellQuote);
  throw new UserError(
    `${rejected} is a list of tools, not a log.`,
    `Try: first-try replay ${logs.join(" ") || "LOG"} --schema ${shellQuote(rejected)}`,
  );
}
