// Checks the logged calls against new schemas, and forecasts what would change.

import type { OnCall } from "../../core/classifier.js";
import type { Options } from "../../core/options/table.js";
import { UserError } from "../../core/user-error.js";
import { listedToolsIn } from "../../read/summary.js";
import { toReport } from "../../report/report.js";
import { addToTally, emptyTally } from "../../report/tally.js";
import type { Report } from "../../report/types.js";
import type { LogInput } from "../../scan/input.js";
import { forEachCall } from "../../scan/scan.js";
import { givenSchemas } from "../shared/schema-file.js";
import { type NewSchemas, ReplayCollector } from "./collect.js";
import { forecastOf } from "./result.js";
import { compileSchema, whyNotCompiled } from "./schema/schema.js";
import type { Forecast } from "./types.js";
import { replayWarnings } from "./warnings.js";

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
  const file = await givenSchemas(input, options.schema, list);

  const tally = emptyTally();
  const replay = new ReplayCollector(file && compileAll(file.schemas), options);
  const onCall: OnCall = (call, role) => {
    addToTally(tally, call, role, options);
    replay.add(call, role);
  };
  const summary = await forEachCall(input, options, onCall, { needs: replay.needs });
  const inLog = listedToolsIn(summary);
  if (!file && inLog.size === 0) {
    throw new UserError(
      "the log lists no schemas, so there is nothing to check its calls against.",
      'Add --schema FILE, with an MCP tools/list result or an OpenAI or Anthropic "tools" list.',
    );
  }
  const report = toReport(tally, summary, options);
  const forecast = forecastOf(replay, inLog, report, options);
  forecast.warnings = [...forecast.warnings, ...replayWarnings(forecast, replay, file?.isPartial ?? false)];
  return { forecast, report };
}

function compileAll(listed: Map<string, unknown>): NewSchemas {
  const schemas: NewSchemas = new Map();
  for (const [tool, schema] of listed) {
    try {
      schemas.set(tool, compileSchema(schema));
    } catch (error) {
      schemas.set(tool, whyNotCompiled(error));
    }
  }
  return schemas;
}
