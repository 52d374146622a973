import type { OnCall } from "../../core/classifier.js";
import { sum } from "../../core/counts.js";
import type { Options } from "../../core/options/table.js";
import { listedToolsIn } from "../../read/summary.js";
import { toReport } from "../../report/report.js";
import { addToTally, emptyTally } from "../../report/tally.js";
import type { Report } from "../../report/types.js";
import type { LogInput } from "../../scan/input.js";
import { forEachCall } from "../../scan/scan.js";
import { givenSchemas } from "../shared/schema-file.js";
import { SuggestCollector } from "./collect.js";
import { listSuggestions } from "./result.js";
import type { SuggestionList } from "./types.js";

// Reads the logs and finds what a tool's owner could change.

export interface SuggestResult {
  list: SuggestionList;
  report: Report;
  /** What the log holds of the tools that their owner can change. It tells a reader why there is no suggestion. */
  examined: { tools: number; failures: number; hasArgs: boolean };
}

/** A caller of the library that already has the list of tools passes it as `toolList`, in place of `--schema`. */
export async function findSuggestions(input: LogInput, options: Options, toolList?: unknown): Promise<SuggestResult> {
  const file = await givenSchemas(input, options.schema, toolList);
  const tally = emptyTally();
  const collector = new SuggestCollector(options, file?.schemas);
  const onCall: OnCall = (call, role) => {
    addToTally(tally, call, role, options);
    collector.add(call, role);
  };
  const summary = await forEachCall(input, options, onCall, { needs: collector.needs });
  const report = toReport(tally, summary, options);
  const tools = [...collector.tools.values()];
  const examined = {
    tools: tools.length,
    failures: sum(tools.map(({ failures }) => failures.length)),
    hasArgs: tools.some(({ worked, failures }) => worked.calls > 0 || failures.some(({ args }) => args)),
  };
  const listed = file?.schemas.keys() ?? listedToolsIn(summary);
  return { list: listSuggestions(collector, listed, options, report.warnings), report, examined };
}
