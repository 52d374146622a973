// Logs and schemas -> the forecast.

import type { Options } from "../../core/options/options.js";
import { UserError } from "../../core/user-error.js";
import type { Report } from "../../report/schema.js";
import { tallying, together } from "../../scan/collector.js";
import { type LogInput, scan } from "../../scan/scan.js";
import { finish } from "../table/run.js";
import { ReplayCollector } from "./collect.js";
import { forecastOf } from "./result.js";
import { readSchemaFile, schemasIn } from "./schema-file.js";
import type { Forecast } from "./types.js";
import { replayWarnings } from "./warnings.js";

/** `list` stands in for `--schema`, where the caller holds the tools already. */
export async function replayLogs(
  input: LogInput,
  options: Options,
  list?: unknown,
): Promise<{ forecast: Forecast; report: Report }> {
  if (options.programs || options.toolFrom !== undefined) {
    throw new UserError(
      "replay checks each call under its logged name, so it takes neither --programs nor --tool-from.",
    );
  }
  const file =
    list !== undefined
      ? schemasIn([list], "schema")
      : options.schema === undefined
        ? undefined
        : await readSchemaFile(options.schema, input);
  const [counter, replay] = [tallying(options), new ReplayCollector(file?.schemas, options)];
  const summary = await scan(input, options, together(counter, replay));
  const inLog = new Set(summary.files.flatMap(({ listedTools }) => [...listedTools]));
  if (!file && inLog.size === 0) {
    throw new UserError(
      "the log lists no schemas, so there is nothing to check its calls against.",
      'Add --schema FILE, with an MCP tools/list result or an OpenAI or Anthropic "tools" list.',
    );
  }
  const report = finish(counter.tally, summary, options);
  const forecast = forecastOf(replay, inLog, report, options);
  forecast.warnings = [...forecast.warnings, ...replayWarnings(forecast, replay, file?.isPartial ?? false)];
  return { forecast, report };
}
