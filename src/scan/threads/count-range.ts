// A thread's job: a range of a native file -> its tally.

import { CallClassifier } from "../../core/classifier.js";
import type { Options } from "../../core/options/options.js";
import { readOptionsOf } from "../../core/options/read-options.js";
import { fileBytes } from "../../read/input/bytes.js";
import { type Read, readLog } from "../../read/read.js";
import type { Tally } from "../../report/tally.js";
import { tallying } from "../collector.js";
import { examining } from "../diagnose-calls.js";

/** Whole lines: the bytes from `start` up to, but not including, `end`. */
export interface RangeJob {
  path: string;
  start: number;
  end: number;
  options: Options;
}

/** Line numbers count from the start of the range. */
export interface CountedRange extends Read {
  tally: Tally;
}

export async function countRange({ path, start, end, options }: RangeJob): Promise<CountedRange> {
  const { tally, add } = tallying(options);
  const roles = new CallClassifier(options, add);
  const readOptions = readOptionsOf(options);
  const read = await readLog(path, fileBytes(path, start, end), readOptions, {
    take: examining(readOptions, roles.take),
  });
  return { ...read, tally };
}
