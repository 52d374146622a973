// first-try replay [PATH...] --schema FILE

import { checkedIn } from "../analyze/replay.js";
import { STDIN } from "../input/paths.js";
import { UserError } from "../model/user-error.js";
import { whyEmpty } from "../present/notes.js";
import { replaySheet } from "../present/replay-sheet.js";
import { replayLogs } from "../run/replay.js";
import type { Context } from "./context.js";
import { reading, show } from "./context.js";
import type { ExitCode } from "./host.js";
import { exitCode } from "./host.js";

export async function replay(context: Context, paths: string[]): Promise<ExitCode> {
  const { options, output } = context;
  if (options.programs || options.toolFrom !== undefined) {
    throw new UserError(
      "replay checks each call under its logged name, so it takes neither --programs nor --tool-from.",
    );
  }
  const found = await reading(context, paths, (input) => {
    if (options.schema === STDIN && input.paths.includes(STDIN))
      throw new UserError("the log and the schemas cannot both come from stdin.");
    return replayLogs(input, options);
  });
  await show(context, found, ({ forecast, report }) => ({
    json: forecast,
    csv: ({ replayCsv }) => replayCsv(forecast.tools.slice(0, options.top)),
    sheet: replaySheet(forecast, report, options),
  }));
  const { forecast, report } = found;
  const hasData = report.totals.firstTries > 0;
  if (!hasData) await output.say([whyEmpty(report)]);
  else if (checkedIn(forecast.tools) === 0) await output.say([NOTHING_CHECKED]);
  return exitCode(forecast.gate, hasData);
}

const NOTHING_CHECKED =
  'no call could be checked: none has both a schema and its arguments. A native line keeps them under "args".';
