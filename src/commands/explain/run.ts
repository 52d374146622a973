import type { OnCall } from "../../core/classifier.js";
import { bothNeeds } from "../../core/options/read-options.js";
import type { Options } from "../../core/options/table.js";
import { listedToolsIn } from "../../read/summary.js";
import type { CauseCount } from "../../report/cause-counts.js";
import { toReport } from "../../report/report.js";
import type { FollowUp, Report } from "../../report/types.js";
import type { LogInput } from "../../scan/input.js";
import { forEachCall } from "../../scan/scan.js";
import { MistakesCollector } from "../mistakes/collect.js";
import { listMistakes } from "../mistakes/result.js";
import type { Mistake } from "../mistakes/types.js";
import { SuggestCollector } from "../suggest/collect.js";
import { proveSuggestions } from "../suggest/result.js";
import { ExplainCollector } from "./collect.js";

// Builds the report for one tool, and adds what became of the failures of each cause.

export interface Explanation {
  report: Report;
  /** The tools in the log, and those of them that run commands. They let us suggest a name. */
  names: Set<string>;
  shellNames: Set<string>;
  /** Whether the log holds this tool's arguments. */
  hasArgs: boolean;
  /** For a shell tool, what keeps going wrong in it. That says more than the causes of its failures do. */
  mistakes: Mistake[];
}

export async function explainTool(tool: string, input: LogInput, options: Options): Promise<Explanation> {
  const collector = new ExplainCollector(tool, options);
  const suggestions = new SuggestCollector(options);
  const mistakes = new MistakesCollector(options);
  const onCall: OnCall = (call, role) => {
    collector.add(call, role);
    suggestions.add(call, role);
    if (call.command || call.isBuiltIn) mistakes.add(call, role);
  };
  const summary = await forEachCall(input, options, onCall, {
    needs: bothNeeds(collector.needs, bothNeeds(suggestions.needs, mistakes.needs)),
  });

  const proved = proveSuggestions(suggestions, listedToolsIn(summary), options).filter(
    ({ suggestion }) => suggestion.tool === tool || suggestion.tool.endsWith(`__${tool}`),
  );
  const followUp = (entry: CauseCount): FollowUp => ({
    ...collector.followUp(entry),
    suggestions: proved
      .filter(({ failures }) => failures.some(({ diagnosis }) => diagnosis.cause?.key === entry.cause.key))
      .map(({ suggestion }) => suggestion.text),
  });
  const { names, shellNames, hasArgs } = collector;
  return {
    report: toReport(collector.tally, summary, { ...options, tool: [tool] }, followUp),
    names,
    shellNames,
    hasArgs,
    mistakes: shellNames.has(tool)
      ? listMistakes(mistakes, options, []).mistakes.filter(({ tools }) => tools.includes(tool))
      : [],
  };
}
