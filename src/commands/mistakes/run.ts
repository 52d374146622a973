import type { OnCall } from "../../core/classifier.js";
import type { Options } from "../../core/options/table.js";
import { toReport } from "../../report/report.js";
import { addToTally, emptyTally } from "../../report/tally.js";
import type { Report } from "../../report/types.js";
import { warningText } from "../../report/warning-text.js";
import type { LogInput } from "../../scan/input.js";
import { forEachCall } from "../../scan/scan.js";
import { MistakesCollector } from "./collect.js";
import { listMistakes } from "./result.js";
import type { MistakeList } from "./types.js";

// Reads the logs and lists what keeps going wrong.

export async function findMistakes(input: LogInput, options: Options): Promise<{ list: MistakeList; report: Report }> {
  const tally = emptyTally();
  const collector = new MistakesCollector(options);
  const onCall: OnCall = (call, role) => {
    addToTally(tally, call, role, options);
    collector.add(call, role);
  };
  const summary = await forEachCall(input, options, onCall, { needs: collector.needs });
  const report = toReport(tally, summary, options);

  const warnings = [...report.warnings];
  if (collector.forgotten > 0)
    warnings.push(warningText({ kind: "findingsCapped", count: collector.forgotten, about: [] }));
  return { list: listMistakes(collector, options, warnings), report };
}
