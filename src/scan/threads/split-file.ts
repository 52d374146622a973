// Counts a large native file on several threads. The file is split into ranges, and their tallies are merged in order.

import { closeSync, openSync, readSync } from "node:fs";
import { add, merge } from "../../core/merge.js";
import type { Options } from "../../core/options/table.js";
import type { LogFile } from "../../read/input/paths.js";
import { type FileSummary, mergeFileSummaries } from "../../read/summary.js";
import { mergesExactly, mergeTallies } from "../../report/merge-tallies.js";
import type { Tally } from "../../report/tally.js";
import type { LogInput } from "../input.js";
import { type CountedRange, countRange } from "./count-range.js";
import { onThreads, threadCount } from "./pool.js";

/** The size is fixed so that the result does not depend on the number of cores. */
const RANGE_BYTES = 8 * 1024 * 1024;
/** A smaller file can be read in the time that it takes to start a thread. */
const MIN_RANGES = 3;
const SPLIT_BYTES = MIN_RANGES * RANGE_BYTES;
/** The first range is this short. We count it on this thread to learn the file's format. */
const PROBE_BYTES = 16 * 1024;
/** How far past a cut we look for the end of a line. */
const WINDOW_BYTES = 256 * 1024;

/** Adds the file's calls to `tally`. If the file cannot be split, this adds nothing and returns undefined. */
export async function countInRanges(
  file: LogFile,
  tally: Tally,
  options: Options,
  input: LogInput,
): Promise<FileSummary | undefined> {
  const { progress, rangeBytes = RANGE_BYTES, threads = threadCount() } = input;
  // Under the other retry rules, a call's role depends on the calls before it. And `--map id=…` may join two records.
  if ((options.retries !== "auto" && options.retries !== "none") || options.map.length > 0) return undefined;
  if (file.size === undefined || file.size < MIN_RANGES * rangeBytes) return undefined;
  const cuts = lineStarts(file.path, file.size, rangeBytes);
  const [probe, ...ranges] = cuts.map((end, index) => ({ path: file.path, start: cuts[index - 1] ?? 0, end, options }));
  const whole = probe && (await countRange(probe));
  if (!whole || !isNativeAlone(whole) || !whole.endsBetweenRecords) return undefined;

  for await (const part of onThreads(ranges, threads)) {
    // If the range before this one ended in the middle of a record, that record spans both and has been lost.
    if (!part || !whole.endsBetweenRecords || !isNativeAlone(part) || !mergesExactly(whole.tally, part.tally))
      return undefined;
    append(whole, part, options);
    progress?.advance(part.summary.bytes);
  }
  if (!mergesExactly(tally, whole.tally)) return undefined;
  mergeTallies(tally, whole.tally, options);
  return whole.summary;
}

/**
 * In any other format, a record may refer to one in another range. The same goes for records that only look like calls.
 */
function isNativeAlone({ summary }: CountedRange): boolean {
  return summary.calls > 0 && `${summary.formats}` === "native" && summary.unread.length === 0;
}

/**
 * Returns where each range ends, which is always at the start of a line. Returns nothing if a line is too long to find
 * its end.
 */
function lineStarts(path: string, size: number, rangeBytes: number): number[] {
  const file = openSync(path, "r");
  const window = Buffer.alloc(WINDOW_BYTES);
  const cuts = new Set<number>();
  try {
    for (let at = Math.min(PROBE_BYTES, rangeBytes); at < size; at += rangeBytes) {
      const bytesRead = readSync(file, window, 0, Math.min(WINDOW_BYTES, size - at), at);
      const newline = window.subarray(0, bytesRead).indexOf("\n");
      if (newline >= 0) cuts.add(at + newline + 1);
      else if (bytesRead === WINDOW_BYTES) return [];
    }
  } finally {
    closeSync(file);
  }
  return [...cuts.add(size)];
}

function append(whole: CountedRange, part: CountedRange, options: Options): void {
  const causes = [...part.tally.rows.values()].flatMap((row) => [...row.causes.byKey.values()]);
  for (const item of [...causes.flatMap(({ examples }) => examples), ...part.summary.problems]) {
    item.line += whole.lines;
  }
  merge(whole, part, {
    tally: (earlier, later) => mergeTallies(earlier, later, options),
    summary: mergeFileSummaries,
    lines: add,
    endsBetweenRecords: (_, later) => later,
  });
}

/**
 * Whether the file is of the kind that may be counted in ranges. It does not ask whether it really was, so the answer
 * is the same on every machine.
 */
export function isLargeNative({ bytes, formats }: FileSummary): boolean {
  return bytes >= SPLIT_BYTES && formats.includes("native");
}
