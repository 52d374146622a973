import { CallClassifier } from "../../core/classifier.js";
import { readOptionsOf } from "../../core/options/read-options.js";
import type { Options } from "../../core/options/table.js";
import { fileBytes } from "../../read/input/bytes.js";
import { type LogRead, readLog } from "../../read/read.js";
import { addToTally, emptyTally, type Tally } from "../../report/tally.js";
import { diagnoseEachCall } from "../diagnose-calls.js";

// A job for a thread: count one range of a large native file.

/** The range holds whole lines. It runs from byte `start` up to, but not including, byte `end`. */
export interface RangeJob {
  path: string;
  start: number;
  end: number;
  options: Options;
}

/** Its line numbers count from the start of the range. */
export interface CountedRange extends LogRead {
  tally: Tally;
}

export async function countRange({ path, start, end, options }: RangeJob): Promise<CountedRange> {
  const tally = emptyTally();
  const classifier = new CallClassifier(options, (call, role) => addToTally(tally, call, role, options));
  const readOptions = readOptionsOf(options);
  const sink = { add: diagnoseEachCall(readOptions, classifier.add) };
  return { ...(await readLog(path, fileBytes(path, start, end), readOptions, sink)), tally };
}
