// Writes the calls of any log as native lines, which give the same rows when they are read back.
import type { OnCall, Role } from "../../core/classifier.js";
import { BUILT_IN_LABELS } from "../../core/labels.js";
import type { Options } from "../../core/options/table.js";
import { toNativeLine } from "../../read/formats/native/keys.js";
import { toReport } from "../../report/report.js";
import { addToTally, emptyTally } from "../../report/tally.js";
import type { Report } from "../../report/types.js";
import type { LogInput } from "../../scan/input.js";
import { forEachCall } from "../../scan/scan.js";

/**
 * A native line cannot express the other roles, such as a denied call. The returned report says how many were left out.
 */
const WRITTEN: Role[] = ["first", "retry", "noRetry"];

export async function exportCalls(
  input: LogInput,
  options: Options,
  write: (lines: object[]) => Promise<void>,
): Promise<Report> {
  const tally = emptyTally();
  const lines: object[] = [];
  const onCall: OnCall = (call, role) => {
    addToTally(tally, call, role, options);
    if (WRITTEN.includes(role)) lines.push(toNativeLine(call, role));
  };
  const summary = await forEachCall(input, options, onCall, {
    needs: { args: "all", turns: true, labels: BUILT_IN_LABELS, keepsExtraKeys: true },
    drain: () => write(lines.splice(0)),
  });
  return toReport(tally, summary, options);
}
