// Splits a large native file into ranges, has them counted, and merges them in order.

import { open } from "node:fs/promises";
import { add, merge } from "../../core/merge.js";
import type { Options } from "../../core/options/options.js";
import type { Progress } from "../../read/input/bytes.js";
import type { LogFile } from "../../read/input/paths.js";
import { type FileSummary, mergeFileSummaries } from "../../read/summary.js";
import { mergesExactly, mergeTallies, type Tally } from "../../report/tally.js";
import { type CountedRange, countRange } from "./count-range.js";
import { onThreads, threadCount } from "./pool.js";

/** Fixed, so that the result does not depend on the number of cores. */
const RANGE_BYTES = 8 * 1024 * 1024;
/** A smaller file is read before a thread would have started. */
const MIN_RANGES = 3;
const SPLIT_BYTES = MIN_RANGES * RANGE_BYTES;
const PROBE_BYTES = 16 * 1024;
const WINDOW_BYTES = 256 * 1024;

/** Only tests set the size of a range or the number of threads. */
export interface Tuning {
  progress?: Progress | undefined;
  rangeBytes?: number;
  threads?: number;
}

/** Adds the file to `tally`. If the file cannot be split, adds nothing and returns nothing. */
export async function countInRanges(
  file: LogFile,
  tally: Tally,
  options: Options,
  tuning: Tuning,
): Promise<FileSummary | undefined> {
  const { progress, rangeBytes = RANGE_BYTES, threads = threadCount() } = tuning;
  // Under the other rules, whether a call is a retry depends on the calls before it. A mapped id joins records too.
  if ((options.retries !== "auto" && options.retries !== "none") || options.map.length > 0) return undefined;
  if (file.size === undefined || file.size < MIN_RANGES * rangeBytes) return undefined;
  const cuts = await lineStarts(file.path, file.size, rangeBytes);
  const [probe, ...ranges] = cuts.map((end, index) => ({ path: file.path, start: cuts[index - 1] ?? 0, end, options }));
  // The first range is short, and shows the format. Unless it is native lines, no thread is started.
  const whole = probe && (await countRange(probe));
  if (!whole || !isNativeAlone(whole) || !whole.idle) return undefined;

  for await (const part of onThreads(ranges, threads)) {
    // If the last range did not end idle, a record spans two.
    if (!part || !whole.idle || !isNativeAlone(part) || !mergesExactly(whole.tally, part.tally)) return undefined;
    append(whole, part, options);
    progress?.advance(part.source.bytes);
  }
  if (!mergesExactly(tally, whole.tally)) return undefined;
  mergeTallies(tally, whole.tally, options);
  return whole.source;
}

/** Other formats, and what looks like their calls, may refer to records in another range. */
function isNativeAlone({ source }: CountedRange): boolean {
  return source.calls > 0 && `${source.formats}` === "native" && source.unread.length === 0;
}

/** Where each range ends: at the first line start past each nominal cut. None if a line is too long to find its end. */
async function lineStarts(path: string, size: number, rangeBytes: number): Promise<number[]> {
  const handle = await open(path);
  const window = Buffer.alloc(WINDOW_BYTES);
  const cuts = new Set<number>();
  try {
    for (let at = Math.min(PROBE_BYTES, rangeBytes); at < size; at += rangeBytes) {
      const { bytesRead } = await handle.read(window, 0, Math.min(WINDOW_BYTES, size - at), at);
      const newline = window.subarray(0, bytesRead).indexOf("\n");
      if (newline >= 0) cuts.add(at + newline + 1);
      else if (bytesRead === WINDOW_BYTES) return [];
    }
  } finally {
    await handle.close();
  }
  return [...cuts.add(size)];
}

function append(whole: CountedRange, part: CountedRange, options: Options): void {
  const causes = [...part.tally.rows.values()].flatMap((row) => [...row.causes.byKey.values()]);
  for (const placed of [...causes.flatMap(({ examples }) => examples), ...part.source.problems])
    placed.line += whole.lines;
  merge(whole, part, {
    tally: (earlier, later) => mergeTallies(earlier, later, options),
    source: mergeFileSummaries,
    lines: add,
    idle: (_, later) => later,
  });
}

/** Whether a file like this is counted in ranges where that can be done, so that what depends on it need not ask how it was. */
export function isLargeNative({ bytes, formats }: FileSummary): boolean {
  return bytes >= SPLIT_BYTES && formats.includes("native");
}
