// Logs -> what keeps going wrong.

import type { Mistake, MistakeList } from "../analyze/mistakes.js";
import { listMistakes, mistakesAmongCauses } from "../analyze/mistakes.js";
import type { Collector } from "../count/collector.js";
import { tallying, together } from "../count/collector.js";
import { Mistakes } from "../count/mistakes.js";
import type { Options } from "../model/options.js";
import type { Report } from "../model/report.js";
import { inWords } from "../present/warnings.js";
import { finish } from "./analyze.js";
import { isLargeNative } from "./ranges/ranges.js";
import type { Input } from "./scan.js";
import { scan } from "./scan.js";

export async function findMistakes(input: Input, options: Options): Promise<{ list: MistakeList; report: Report }> {
  const [counter, found] = [tallying(options), new Mistakes(options)];
  const ledger = await scan(input, options, together(counter, found));
  const report = finish(counter.tally, ledger, options);
  const forgotten = found.forgotten > 0 ? [inWords({ kind: "topicsCapped", count: found.forgotten, about: [] })] : [];
  return { list: listMistakes(found, options, [...report.warnings, ...forgotten]), report };
}

/** Following every failure takes many times as long as counting, so the table does it for this many native lines. */
const MAX_NATIVE_CALLS = 20_000;

/** The report, and the mistakes that its table ends with. */
export async function analyzeWithMistakes(
  input: Input,
  options: Options,
): Promise<{ report: Report; mistakes: Mistake[] }> {
  const [counter, found] = [tallying(options), new Mistakes(options)];
  let nativeCalls = 0;
  const follower: Collector = {
    needs: { ...found.needs, briefLines: MAX_NATIVE_CALLS },
    add: (call, role, attempt) =>
      (call.format !== "native" || ++nativeCalls <= MAX_NATIVE_CALLS) && found.add(call, role, attempt),
  };
  // A file that is counted in ranges passes the follower by.
  const ledger = await scan(input, options, { ...together(counter, follower), tally: counter.tally });
  const report = finish(counter.tally, ledger, options);
  const isLarge = nativeCalls > MAX_NATIVE_CALLS || ledger.sources.some((source) => isLargeNative(source));
  return { report, mistakes: isLarge ? mistakesAmongCauses(report) : listMistakes(found, options, []).mistakes };
}
