import type { OnCall } from "../../core/classifier.js";
import { bothNeeds } from "../../core/options/read-options.js";
import type { Options } from "../../core/options/table.js";
import { listedToolsIn } from "../../read/summary.js";
import { toReport } from "../../report/report.js";
import { addToTally, emptyTally } from "../../report/tally.js";
import type { Report } from "../../report/types.js";
import type { LogInput } from "../../scan/input.js";
import { forEachCall } from "../../scan/scan.js";
import { isLargeNative } from "../../scan/threads/split-file.js";
import { MistakesCollector } from "../mistakes/collect.js";
import { listMistakes } from "../mistakes/result.js";
import type { MistakeList } from "../mistakes/types.js";
import { SuggestCollector } from "../suggest/collect.js";
import { listSuggestions } from "../suggest/result.js";
import type { SuggestionList } from "../suggest/types.js";

// For a person, the table ends with what to fix first. This finds that in the same pass that counts the calls.

/** Looking for fixes is many times slower than counting, so we give up on a native log with more calls than this. */
const MAX_NATIVE_CALLS = 100_000;

/** The lists are absent if nobody will read them, or if the log is too large to look for them. */
export interface TableResult {
  report: Report;
  suggestionList?: SuggestionList;
  mistakeList?: MistakeList;
}

export async function analyzeWithFixes(input: LogInput, options: Options): Promise<TableResult> {
  const tally = emptyTally();
  const mistakes = new MistakesCollector(options);
  const suggestions = new SuggestCollector(options);
  let nativeCalls = 0;
  const onCall: OnCall = (call, role) => {
    addToTally(tally, call, role, options);
    if (call.format === "native" && ++nativeCalls > MAX_NATIVE_CALLS) return;
    mistakes.add(call, role);
    suggestions.add(call, role);
  };
  // Passing the tally lets threads count a large native file, whose calls then never reach the collectors.
  const summary = await forEachCall(input, options, onCall, {
    needs: bothNeeds(mistakes.needs, suggestions.needs),
    tally,
  });
  const report = toReport(tally, summary, options);
  if (nativeCalls > MAX_NATIVE_CALLS || summary.files.some(isLargeNative)) return { report };
  return {
    report,
    suggestionList: listSuggestions(suggestions, listedToolsIn(summary), options, []),
    mistakeList: listMistakes(mistakes, options, []),
  };
}
