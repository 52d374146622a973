// Logs -> native records that give the same rows when read back.
import type { Role } from "../../core/call.js";
import { BUILT_IN_LABELS } from "../../core/labels.js";
import type { Options } from "../../core/options/options.js";
import { toNativeLine } from "../../read/formats/native/keys.js";
import type { Report } from "../../report/schema.js";
import { tallying } from "../../scan/collector.js";
import { type LogInput, scan } from "../../scan/scan.js";
import { finish } from "../table/run.js";

/** A native line has no word for the other exclusions. The report that is returned counts them. */
const WRITTEN: Role[] = ["first", "retry", "noRetry"];

export async function exportCalls(
  input: LogInput,
  options: Options,
  write: (lines: object[]) => Promise<void>,
): Promise<Report> {
  const counter = tallying(options);
  const lines: object[] = [];
  const drain = (): Promise<void> => write(lines.splice(0));
  const summary = await scan(input, options, {
    needs: { args: "all", turns: true, labels: BUILT_IN_LABELS, keepsExtraKeys: true },
    add(call, role, attempt) {
      counter.add(call, role, attempt);
      if (WRITTEN.includes(role)) lines.push(toNativeLine(call, role));
    },
    drain,
  });
  return finish(counter.tally, summary, options);
}
