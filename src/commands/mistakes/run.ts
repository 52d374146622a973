// Logs -> what keeps going wrong.

import type { Options } from "../../core/options/options.js";
import type { Report } from "../../report/schema.js";
import { warningText } from "../../report/warning-text.js";
import { type Collector, tallying, together } from "../../scan/collector.js";
import { type LogInput, scan } from "../../scan/scan.js";
import { isLargeNative } from "../../scan/threads/split-file.js";
import { finish } from "../table/run.js";
import { MistakesCollector } from "./collect.js";
import { listMistakes } from "./result.js";
import type { Mistake, MistakeList } from "./types.js";

export async function findMistakes(input: LogInput, options: Options): Promise<{ list: MistakeList; report: Report }> {
  const [counter, found] = [tallying(options), new MistakesCollector(options)];
  const summary = await scan(input, options, together(counter, found));
  const report = finish(counter.tally, summary, options);
  const forgotten =
    found.forgotten > 0 ? [warningText({ kind: "findingsCapped", count: found.forgotten, about: [] })] : [];
  return { list: listMistakes(found, options, [...report.warnings, ...forgotten]), report };
}

/** Following every failure takes many times as long as counting, so past this many native lines the table lists no mistakes. */
const MAX_NATIVE_CALLS = 100_000;

/** The report, the mistakes that its table ends with (null if the log is too large), and the tools whose rejected arguments are in the log. */
export async function analyzeWithMistakes(
  input: LogInput,
  options: Options,
): Promise<{ report: Report; mistakes: Mistake[] | null; replayable: string[] }> {
  const [counter, found] = [tallying(options), new MistakesCollector(options)];
  const replayable = new Set<string>();
  let nativeCalls = 0;
  const follower: Collector = {
    needs: found.needs,
    add(call, role, attempt) {
      if (call.args !== undefined && call.result.outcome === "args") replayable.add(call.tool);
      if (call.format !== "native" || ++nativeCalls <= MAX_NATIVE_CALLS) found.add(call, role, attempt);
    },
  };
  // A file that is counted in ranges passes the follower by.
  const summary = await scan(input, options, { ...together(counter, follower), tally: counter.tally });
  const report = finish(counter.tally, summary, options);
  const isLarge = nativeCalls > MAX_NATIVE_CALLS || summary.files.some((source) => isLargeNative(source));
  const mistakes = isLarge ? null : listMistakes(found, options, []).mistakes;
  return { report, mistakes, replayable: [...replayable] };
}
